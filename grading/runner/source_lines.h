#pragma once

#include <span>

#include "common/trace/trace.h"
#include "grading/runner/files.h"

namespace overlap {

// Replaces the traces' frames by source lines, from the debugging information in `binary`. Lines
// in system and CUDA headers, and those that nvcc generated, are passed over.
void resolve_lines(const fs::path& binary, std::span<Trace> traces);

}  // namespace overlap
