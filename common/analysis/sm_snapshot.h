// Causes that lie in what was on the SMs while a kernel waited.
#pragma once

#include <optional>

#include "common/analysis/diagnosis.h"
#include "common/analysis/operation_index.h"
#include "common/analysis/residency.h"

namespace overlap {

// How many of a kernel's blocks the whole GPU holds at once.
std::int64_t wave_of(const Device& device, const Operation& kernel);

// From block stamps, if the step has them. If not, from the least that each SM must have held,
// given the grids of the kernels that were running.
std::optional<Diagnosis> explain_lack_of_room(const Recording& recording,
                                              const OperationIndex& index, int step, Interval held);

}  // namespace overlap
