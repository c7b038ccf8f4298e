#pragma once

#include <driver_types.h>

#include <string>

namespace overlap::model {

// Ends a runtime call, which returns the status.
struct Error {
  cudaError_t status;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw Error{otherwise};
}

// The model cannot tell what a GPU would do here. Raises SIGSYS, with `what` as the name of the
// call in progress, so that the runner can report the task as inconclusive.
[[noreturn]] void cannot_run(const std::string& what);

}  // namespace overlap::model
