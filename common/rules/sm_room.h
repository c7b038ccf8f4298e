// What fits on an SM.
#pragma once

#include "common/trace/device.h"

namespace overlap {

// The most kernels that can be resident at once, on every GPU that the course supports.
inline constexpr int kResidentGridLimit = 128;

// Amounts of what an SM shares out, in the units in which it does so.
struct Resources {
  int blocks = 0;
  int threads = 0;
  int registers = 0;
  int shared_bytes = 0;

  Resources& operator+=(const Resources& other);
  Resources& operator-=(const Resources& other);
};

Resources sm_capacity(const Device& device);

// What one block takes, after the hardware's rounding.
Resources block_needs(const Device& device, int threads, int registers_per_thread,
                      int shared_bytes);

int blocks_that_fit(const Resources& room, const Resources& block);

// How much of an SM's memory a kernel wants set up as shared memory.
struct Carveout {
  int bytes = 0;
  bool fixed = false;  // By a preference that the program set, and not by the driver's choice.
};

// An SM changes its carve-out only while it is empty. Until then, a kernel has to take it or wait.
constexpr bool accepts_carveout(Carveout wanted, int sm_bytes) {
  return wanted.fixed ? sm_bytes == wanted.bytes : sm_bytes >= wanted.bytes;
}

}  // namespace overlap
