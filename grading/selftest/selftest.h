// Checks the checks: every known answer must get the verdict that it deserves.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grading/selftest/answers.h"

namespace overlap {

struct SelftestOptions {
  std::vector<Lab> labs;
  std::vector<std::string> only;  // Kinds or names of answers. None means all.
  DeviceChoice device;
  int repeat = 1;
  std::uint64_t seed = 0;  // Each repeat takes the next.
  bool record = false;     // Keep the traces beside the solutions.
  bool recorded = false;   // Judge those, in place of a run.
  fs::path keep;           // Where the traces of misjudged runs go, if anywhere.
};

// Prints a line for each answer, and returns the exit status.
int selftest(const SelftestOptions& options);

}  // namespace overlap
