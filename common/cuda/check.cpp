#include "common/cuda/check.h"

#include <fmt/format.h>

#include <cstdio>
#include <string_view>

#include "common/cuda/error.h"

namespace overlap {

std::string describe(cudaError_t status) {
  return fmt::format("{} ({})", cudaGetErrorName(status), cudaGetErrorString(status));
}

void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  const std::string_view path = file;
  throw CudaError(status, fmt::format("{}:{}: {} returned {}", path.substr(path.rfind('/') + 1),
                                      line, call, describe(status)));
}

void warn_cuda(cudaError_t status, const char* call, const char* file, int line) noexcept {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s returned %s\n", file, line, call, cudaGetErrorName(status));
}

}  // namespace overlap
