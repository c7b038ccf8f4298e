// The runtime's calls about the device, its kernels and its errors.
#include <array>
#include <utility>

#include "common/model/occupancy.h"
#include "common/model/runtime/call.h"
#include "common/model/runtime/registry.h"

using namespace overlap;
using namespace overlap::model;

namespace {

cudaDeviceProp properties_of(const Device& device) {
  cudaDeviceProp properties{};
  device.name.copy(properties.name, sizeof properties.name - 1);
  properties.major = device.major;
  properties.minor = device.minor;
  properties.totalGlobalMem = static_cast<size_t>(device.memory_mib) << 20;
  properties.multiProcessorCount = device.sm_count;
  properties.warpSize = 32;
  properties.maxThreadsPerBlock = properties.maxThreadsDim[0] = properties.maxThreadsDim[1] = 1024;
  properties.maxThreadsDim[2] = 64;
  properties.maxGridSize[0] = INT32_MAX;
  properties.maxGridSize[1] = properties.maxGridSize[2] = UINT16_MAX;
  properties.maxThreadsPerMultiProcessor = device.threads_per_sm;
  properties.maxBlocksPerMultiProcessor = device.blocks_per_sm;
  properties.regsPerBlock = properties.regsPerMultiprocessor = device.registers_per_sm;
  properties.sharedMemPerBlock = size_t{48} * 1024;
  properties.sharedMemPerBlockOptin = device.shared_bytes_per_block;
  properties.sharedMemPerMultiprocessor = device.shared_bytes_per_sm;
  properties.reservedSharedMemPerBlock = device.reserved_shared_bytes;
  properties.asyncEngineCount = device.copy_engines;
  properties.concurrentKernels = properties.streamPrioritiesSupported = 1;
  properties.unifiedAddressing = properties.canMapHostMemory = properties.memoryPoolsSupported = 1;
  return properties;
}

size_t attribute_of(const cudaDeviceProp& gpu, cudaDeviceAttr attribute) {
  switch (attribute) {
      // clang-format off
    case cudaDevAttrComputeCapabilityMajor: return gpu.major;
    case cudaDevAttrComputeCapabilityMinor: return gpu.minor;
    case cudaDevAttrMultiProcessorCount: return gpu.multiProcessorCount;
    case cudaDevAttrWarpSize: return gpu.warpSize;
    case cudaDevAttrMaxThreadsPerBlock: return gpu.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return gpu.maxThreadsDim[0];
    case cudaDevAttrMaxGridDimX: return gpu.maxGridSize[0];
    case cudaDevAttrMaxThreadsPerMultiProcessor: return gpu.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return gpu.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxRegistersPerBlock: return gpu.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return gpu.regsPerMultiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlock: return gpu.sharedMemPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return gpu.sharedMemPerBlockOptin;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return gpu.sharedMemPerMultiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return gpu.reservedSharedMemPerBlock;
    case cudaDevAttrAsyncEngineCount: return gpu.asyncEngineCount;
    case cudaDevAttrConcurrentKernels: return gpu.concurrentKernels;
    case cudaDevAttrStreamPrioritiesSupported: return gpu.streamPrioritiesSupported;
    case cudaDevAttrMemoryPoolsSupported: return gpu.memoryPoolsSupported;
    case cudaDevAttrKernelExecTimeout: return 0;
    case cudaDevAttrComputeMode: return cudaComputeModeDefault;
    // clang-format on
    default:
      cannot_run("cudaDeviceGetAttribute for attribute " + std::to_string(attribute));
  }
}

// Asking about a kernel loads it.
Function& loaded_function(const void* address) {
  Function& function = find_runnable_function(address);
  function.loaded = true;
  return function;
}

}  // namespace

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) { give(version, CUDART_VERSION); });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) { give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) { give(device, 0); });
}

cudaError_t cudaSetDevice(int device) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) { require(device == 0, cudaErrorInvalidDevice); });
}

// How the host waits makes no difference to modelled time.
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) {
  return PLAIN_CALL(kQuestionCost)([](Context&) {});
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(device == 0, cudaErrorInvalidDevice);
    give(prop, properties_of(context.profile.device));
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(device == 0, cudaErrorInvalidDevice);
    give(value, static_cast<int>(attribute_of(properties_of(context.profile.device), attr)));
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    if (least != nullptr) *least = context.profile.device.least_priority;
    if (greatest != nullptr) *greatest = context.profile.device.greatest_priority;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return RuntimeCall{__func__, kQuestionCost, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020}(
      [](Context& context) { context.await(context.all_work()); });
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* address) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(address));
  return find_function(address) == nullptr ? cudaErrorInvalidDeviceFunction : cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    Function& function = loaded_function(func);
    if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100);
      function.preferred_carveout = value;
    } else if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && value <= context.profile.device.shared_bytes_per_block);
      function.most_shared_bytes = value;
    } else {
      cannot_run("cudaFuncSetAttribute for attribute " + std::to_string(attr));
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache config) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    // In the order of cudaFuncCache: no preference, shared memory, cache, and equal parts.
    constexpr std::array kCarveouts{-1, 100, 0, 50};
    require(config >= 0 && config < kCarveouts.size());
    loaded_function(func).preferred_carveout = kCarveouts[config];
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    const Function& function = loaded_function(func);
    int threads = 1024;
    while (blocks_per_sm(context.profile, function, threads, 0) == 0) threads -= 32;
    give(attr, {});
    attr->maxThreadsPerBlock = threads;
    attr->numRegs = function.twin->registers;
    attr->maxDynamicSharedSizeBytes = function.most_shared_bytes;
    attr->preferredShmemCarveout = function.preferred_carveout;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* func,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    give(blocks, blocks_per_sm(context.profile, loaded_function(func), threads,
                               static_cast<int>(shared_bytes)));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* func,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, func, threads, shared_bytes,
                                                                0);
}
