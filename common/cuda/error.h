#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace overlap {

// What CUDA_CHECK throws.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] cudaError_t status() const noexcept { return status_; }

 private:
  cudaError_t status_;
};

// For instance "cudaErrorInvalidValue (invalid argument)".
std::string describe(cudaError_t status);

}  // namespace overlap
