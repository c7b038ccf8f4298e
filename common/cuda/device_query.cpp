#include "common/cuda/device_query.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "common/cuda/check.h"
#include "common/cuda/error.h"

namespace overlap {
namespace {

int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);  // Zero if there is no driver.
  return version;
}

[[noreturn]] void throw_broken(cudaError_t status) {
  throw NoUsableGpu("the GPU cannot be used: CUDA reports " + describe(status), false);
}

// A GPU that the kernel has set up, but that CUDA cannot reach, is broken and not absent.
[[noreturn]] void throw_absent(const std::string& reason) {
  if (std::filesystem::exists("/dev/nvidia0")) {
    throw NoUsableGpu("there is a GPU, /dev/nvidia0, but CUDA cannot use it: " + reason, false);
  }
  throw NoUsableGpu("no GPU: " + reason, true);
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
  if (capability_of(device) < kOldestCapability) {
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
  device.drives_a_display = attribute(cudaDevAttrKernelExecTimeout) != 0;
  device.exclusive = attribute(cudaDevAttrComputeMode) != cudaComputeModeDefault;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&device.least_priority, &device.greatest_priority));
}

}  // namespace

void require_gpu() {
  if (driver_version() == 0) {
    throw_absent("no NVIDIA driver is installed");
  }
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw NoUsableGpu(
        fmt::format("the NVIDIA driver is too old: it supports CUDA {}, and the toolkit is CUDA {}."
                    " Update the driver, or build with an older toolkit",
                    cuda_version_text(driver_version()), cuda_version_text(CUDART_VERSION)),
        false);
  }
  if (status == cudaErrorNoDevice) {
    if (std::getenv("CUDA_VISIBLE_DEVICES") != nullptr) {
      throw NoUsableGpu("no GPU: CUDA_VISIBLE_DEVICES leaves none", true);
    }
    throw_absent("the NVIDIA driver sees none");
  }
  if (status == cudaErrorStubLibrary) {
    throw_absent("libcuda.so.1 is the toolkit's stub, not a driver");
  }
  if (status != cudaSuccess) throw_broken(status);
}

Device query_device() {
  require_gpu();
  const bool modelled = dlsym(RTLD_DEFAULT, "overlap_model_cannot_run") != nullptr;
  Device device{.kind = modelled ? "model" : "gpu",
                .driver_version = driver_version(),
                .runtime_version = CUDART_VERSION};
  try {
    describe_gpu(device);
  } catch (const CudaError& error) {
    throw_broken(error.status());
  }
  return device;
}

}  // namespace overlap
