// Checked CUDA calls. Labs include this header, so it includes next to nothing.
#pragma once

#include <cuda_runtime_api.h>

namespace overlap {

// Throws a std::runtime_error that names the place, the call and the error.
void check_cuda(cudaError_t status, const char* call, const char* file, int line);

// Prints the same and carries on: destructors must not throw.
void warn_cuda(cudaError_t status, const char* call, const char* file, int line) noexcept;

}  // namespace overlap

#define CUDA_CHECK(...) ::overlap::check_cuda((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CUDA_WARN(...) ::overlap::warn_cuda((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
