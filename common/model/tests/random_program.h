// Seeded random programs, for holding the model to the hardware.
#pragma once

#include "common/model/tests/experiment.h"

namespace overlap {

// Runs 20 to 60 launches, copies, event records, waits and synchronisations in 2 to 16 streams of
// mixed kinds and priorities. Changing it makes the recorded results from a GPU useless.
Experiment run_random_program(std::uint64_t seed);

struct Outcome {
  Nanos makespan;
  int peak;
};

Outcome outcome_of(const Experiment& experiment);

}  // namespace overlap
