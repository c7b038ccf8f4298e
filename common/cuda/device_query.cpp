#include "common/cuda/device_query.h"

#include <fmt/core.h>

#include "common/cuda/check.h"
#include "common/cuda/error.h"

namespace overlap {
namespace {

constexpr int kOldestCapability = 75;

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);  // Zero if there is no driver.
  return version;
}

[[noreturn]] void throw_broken(cudaError_t status) {
  throw NoUsableGpu("the GPU cannot be used: CUDA reports " + describe(status), false);
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

void describe_gpu(Device& device) {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  device.name = properties.name;
  device.major = attribute(cudaDevAttrComputeCapabilityMajor);
  device.minor = attribute(cudaDevAttrComputeCapabilityMinor);
  if (device.major * 10 + device.minor < kOldestCapability) {
    throw NoUsableGpu(fmt::format("{} is too old: it has compute capability {}.{}, not 7.5 or more",
                                  device.name, device.major, device.minor),
                      false);
  }
  device.sm_count = attribute(cudaDevAttrMultiProcessorCount);
  device.threads_per_sm = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  device.blocks_per_sm = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  device.registers_per_sm = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  device.shared_bytes_per_sm = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  device.shared_bytes_per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  device.reserved_shared_bytes = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  device.copy_engines = attribute(cudaDevAttrAsyncEngineCount);
  device.memory_mib = static_cast<int>(properties.totalGlobalMem >> 20);
  device.exclusive = attribute(cudaDevAttrComputeMode) != cudaComputeModeDefault;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&device.least_priority, &device.greatest_priority));
}

}  // namespace

void require_gpu() {
  if (driver_version() == 0) {
    throw NoUsableGpu("no GPU: no NVIDIA driver is installed", true);
  }
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw NoUsableGpu(
        fmt::format("the NVIDIA driver is too old: it supports CUDA {}, and the toolkit is CUDA {}."
                    " Update the driver, or build with an older toolkit",
                    version_text(driver_version()), version_text(CUDART_VERSION)),
        false);
  }
  if (status == cudaErrorNoDevice) {
    throw NoUsableGpu("no GPU: the NVIDIA driver sees none (is CUDA_VISIBLE_DEVICES set?)", true);
  }
  if (status == cudaErrorStubLibrary) {
    throw NoUsableGpu("no GPU: libcuda.so.1 is the toolkit's stub, not a driver", true);
  }
  if (status != cudaSuccess) throw_broken(status);
}

Device query_device() {
  require_gpu();
  Device device{.kind = "gpu", .driver_version = driver_version(), .runtime_version = CUDART_VERSION};
  try {
    describe_gpu(device);
  } catch (const CudaError& error) {
    throw_broken(error.status());
  }
  return device;
}

}  // namespace overlap
