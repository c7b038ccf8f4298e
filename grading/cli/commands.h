// The commands. Each returns the exit status, or throws SetupError.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grading/runner/worker_pool.h"

namespace overlap {

struct CheckOptions {
  std::vector<std::string> labs;
  bool solution = false;
  fs::path file;
  std::string task;
  std::uint64_t seed = 0;
  DeviceChoice device;
  bool json = false;
  fs::path traces;  // Where to keep them, if anywhere.
};

int check_command(const CheckOptions& options);

// `subject` is a lab or a task.
int hint_command(const std::string& subject);

int list_command();

}  // namespace overlap
