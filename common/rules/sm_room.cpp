#include "common/rules/sm_room.h"

#include <cuda_occupancy.h>

#include <algorithm>

namespace overlap {
namespace {

constexpr int kWarpSize = 32;

int round_up(int amount, int unit) { return (amount + unit - 1) / unit * unit; }

}  // namespace

Resources& Resources::operator+=(const Resources& other) {
  blocks += other.blocks;
  threads += other.threads;
  registers += other.registers;
  shared_bytes += other.shared_bytes;
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  return *this += {-other.blocks, -other.threads, -other.registers, -other.shared_bytes};
}

Resources sm_capacity(const Device& device) {
  return {device.blocks_per_sm, device.threads_per_sm, device.registers_per_sm,
          device.shared_bytes_per_sm};
}

Resources block_needs(const Device& device, int threads, int registers_per_thread,
                      int shared_bytes) {
  cudaOccDeviceProp properties;
  properties.computeMajor = device.major;
  properties.computeMinor = device.minor;
  int register_unit = 256;  // These stand for a GPU that is newer than the toolkit.
  int shared_unit = 128;
  cudaOccRegAllocationGranularity(&register_unit, &properties);
  cudaOccSMemAllocationGranularity(&shared_unit, &properties);

  const int warps = round_up(threads, kWarpSize) / kWarpSize;
  return {1, warps * kWarpSize, warps * round_up(registers_per_thread * kWarpSize, register_unit),
          round_up(shared_bytes + device.reserved_shared_bytes, shared_unit)};
}

int blocks_that_fit(const Resources& room, const Resources& block) {
  int count = room.blocks;
  if (block.threads > 0) count = std::min(count, room.threads / block.threads);
  if (block.registers > 0) count = std::min(count, room.registers / block.registers);
  if (block.shared_bytes > 0) count = std::min(count, room.shared_bytes / block.shared_bytes);
  return std::max(count, 0);
}

}  // namespace overlap
