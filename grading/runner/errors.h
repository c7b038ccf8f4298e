#pragma once

#include <stdexcept>

namespace overlap {

// A usage or set-up error: nobody's grade. The command prints it and exits with status 2.
struct SetupError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// There is no GPU at all, as opposed to one that does not work.
struct GpuAbsent : SetupError {
  using SetupError::SetupError;
};

}  // namespace overlap
