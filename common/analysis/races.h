// Finds work that touches the same memory with nothing to order it.
#pragma once

#include <optional>

#include "common/analysis/recording.h"

namespace overlap {

struct Race {
  int first;  // Steps, in the order of issue. At least one of them writes.
  int second;
  int buffer;
  bool first_writes;
  bool second_writes;
};

// Knows the reads and writes of jobs, copies and fills, but not those of other kernels.
std::optional<Race> find_race(const Recording& recording);

}  // namespace overlap
