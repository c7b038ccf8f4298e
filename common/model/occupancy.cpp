#include "common/model/occupancy.h"

#include <cuda_occupancy.h>

#include <algorithm>

#include "common/model/error.h"

namespace overlap::model {

int blocks_per_sm(const Profile& profile, const Function& function, int threads, int shared_bytes) {
  const Device& device = profile.device;
  cudaOccDeviceProp properties;
  properties.computeMajor = device.major;
  properties.computeMinor = device.minor;
  properties.maxThreadsPerBlock = 1024;
  properties.maxThreadsPerMultiprocessor = device.threads_per_sm;
  properties.regsPerBlock = device.registers_per_sm;
  properties.regsPerMultiprocessor = device.registers_per_sm;
  properties.warpSize = 32;
  properties.sharedMemPerBlock = std::size_t{48} * 1024;
  properties.sharedMemPerMultiprocessor = device.shared_bytes_per_sm;
  properties.numSms = device.sm_count;
  properties.sharedMemPerBlockOptin = device.shared_bytes_per_block;
  properties.reservedSharedMemPerBlock = device.reserved_shared_bytes;

  cudaOccFuncAttributes attributes;
  attributes.maxThreadsPerBlock = 1024;
  attributes.numRegs = function.twin->registers;
  attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  attributes.maxDynamicSharedSizeBytes = function.most_shared_bytes;
  attributes.numBlockBarriers = 1;

  cudaOccDeviceState state;
  state.carveoutConfig = function.preferred_carveout;
  cudaOccResult result{};
  require(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state,
                                                  threads, shared_bytes) == CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

Carveout choose_carveout(const Profile& profile, const Function& function, int threads,
                         int shared_bytes) {
  const int per_block = block_needs(profile.device, threads, 0, shared_bytes).shared_bytes;
  const bool fixed = function.preferred_carveout >= 0;
  // Left to itself, the driver makes room for as many blocks as could ever fit.
  const int wanted =
      fixed ? std::max(per_block, profile.carveouts.back() * function.preferred_carveout / 100)
            : per_block * blocks_per_sm(profile, function, threads, shared_bytes);
  const auto size = std::ranges::lower_bound(profile.carveouts, wanted);
  return {size == profile.carveouts.end() ? profile.carveouts.back() : *size, fixed};
}

}  // namespace overlap::model
