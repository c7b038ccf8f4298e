// Things about a trace that are worth saying, though nothing waited.
#pragma once

#include <string>
#include <vector>

#include "common/analysis/operation_index.h"
#include "common/analysis/recording.h"

namespace overlap {

std::vector<std::string> remarks_on(const Recording& recording, const OperationIndex& index);

}  // namespace overlap
