// The course's kernels, and the jobs that they run. Every lab includes this header.
#pragma once

#include <cstdio>

#include "common/cuda/check.h"

namespace overlap {

struct Board;

// A piece of work. Pass it to a kernel unchanged:
//
//   work<<<job.blocks, job.threads, 0, stream>>>(job);
//
// The work is cut into tiles, and block b takes tiles b, b + gridDim.x, and so on. So any grid
// gives the right result, and fewer blocks mean longer blocks. A block with no tile of its own
// still stays for one tile's time.
struct Job {
  int blocks;        // The grid to launch, unless the task is to choose one.
  int threads;       // Threads per block.
  int shared_bytes;  // Dynamic shared memory per block. Zero unless the task says otherwise.
  int tiles;
  int tile_us;  // How long a block takes over one tile.

  // For the kernel's own use.
  int id;
  Board* board;
};

// Waits for the device. Returns the most blocks that were resident at one time since the task
// began, or since the last call.
int peak_resident_blocks();

#ifdef __CUDACC__
#define OVERLAP_KERNEL __global__
#else
#define OVERLAP_KERNEL
#endif

// Runs a job, and notes when and on which SM each block ran. At most 32 registers a thread.
OVERLAP_KERNEL void work(Job job);

// The same, but with so many registers that they, not threads, limit the blocks on an SM.
OVERLAP_KERNEL void work_with_many_registers(Job job);

// The same as `work`, but nobody has set its shared-memory carve-out.
OVERLAP_KERNEL void work_untuned(Job job);

// The same as `work_untuned`, but nobody has loaded it. CUDA may do that at its first launch.
OVERLAP_KERNEL void work_unloaded(Job job);

}  // namespace overlap
