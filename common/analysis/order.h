// Questions about happens-before.
#pragma once

#include <span>
#include <vector>

#include "common/analysis/recording.h"

namespace overlap {

// One link of a chain of dependencies: `to` waits for `from`.
struct Hop {
  int from;
  int to;
  Link link;
};

// A shortest chain of dependencies from one step to another. Empty if there is none.
std::vector<Hop> path_between(const Recording& recording, int first, int second);

// Whether the program guarantees that `first` ends before `second` starts.
inline bool ordered(const Recording& recording, int first, int second) {
  return !path_between(recording, first, second).empty();
}

// The first of the student's waits that could not return before `step` had ended, or kNone.
int host_wait_behind(const Recording& recording, int step);

// The most of these steps that the program allows to run at once.
int order_width(const Recording& recording, std::span<const int> steps);

}  // namespace overlap
