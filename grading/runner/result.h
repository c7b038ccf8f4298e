// Verdicts and scores.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/checks/finding.h"
#include "common/trace/device.h"

namespace overlap {

struct TaskResult {
  std::string id;
  std::string title;
  int max = 0;
  std::string check;  // The one that decided, unless the task passed.
  Finding finding;
  std::string scenario;  // That the deciding check looked at.
  std::string output;    // What the student's code printed.

  [[nodiscard]] int points() const { return finding.holds() ? max : 0; }
};

struct LabResult {
  std::string id;
  std::string title;
  std::string compiler_messages;
  std::vector<TaskResult> tasks;

  [[nodiscard]] int score() const;
  [[nodiscard]] int max() const;  // Without the skipped tasks.
  [[nodiscard]] int count(Status status) const;
};

struct CheckReport {
  Device device;
  std::uint64_t seed = 0;
  std::vector<LabResult> labs;

  // 0: all passed. 1: something failed. 3: nothing failed, but something was not judged.
  [[nodiscard]] int exit_status() const;

  // docs/commands.md describes it.
  [[nodiscard]] std::string to_json() const;
};

}  // namespace overlap
