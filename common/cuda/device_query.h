#pragma once

#include <stdexcept>

#include "common/trace/device.h"

namespace overlap {

struct NoUsableGpu : std::runtime_error {
  NoUsableGpu(const std::string& reason, bool is_absent)
      : std::runtime_error(reason), absent(is_absent) {}

  bool absent;  // As opposed to present but broken, or too old.
};

// Initialises CUDA without a context. Throws NoUsableGpu.
void require_gpu();

// Describes the first visible device, and creates its context. Throws NoUsableGpu.
Device query_device();

}  // namespace overlap
