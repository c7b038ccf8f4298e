// Grading on the machine that this process runs on.
#pragma once

#include "grading/grade/grade.h"
#include "grading/grade/stations.h"
#include "grading/records/store.h"

namespace overlap {

// Tries out the isolation and the devices, and notes the class's device if it has none yet. Throws
// SetupError if they will not do.
std::vector<Station> set_up_site(const Store& store, const GradeOptions& options);

}  // namespace overlap
