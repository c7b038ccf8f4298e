#pragma once

#include "common/kernels/job.h"

namespace overlap {

// The smallest fork and join. `left` and `right` read what `source` wrote, and `sink` reads what
// they both wrote.
struct Diamond {
  Job source;
  Job left;
  Job right;
  Job sink;
};

}  // namespace overlap
