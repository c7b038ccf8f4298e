// The device's side of a recording: CUPTI's records of kernels, copies and fills.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/trace/trace.h"

namespace overlap {

struct Activity {
  Operation operation;
  std::uint32_t correlation = 0;  // Shared with the call that caused it.
  std::uint64_t graph_node = 0;
  std::uint32_t device = 0;
};

struct ActivityBatch {
  std::vector<Activity> activities;
  std::int64_t dropped = 0;
};

void enable_activities();

// Everything that has finished since the last time.
ActivityBatch take_activities();

}  // namespace overlap
