// Lab 02: what each task's function must do. Edit lab.cu, not this file.
//
// Launch each job exactly once. None of these functions needs to wait for the GPU.
#pragma once

#include "common/kernels/job.h"

using overlap::Job;
using overlap::work;
using overlap::work_untuned;
using overlap::work_with_many_registers;

struct Sighting {
  unsigned sm;
  unsigned long long start_ns;
  unsigned long long end_ns;
};

struct Forecast {
  int blocks_per_sm;  // The most of the kernel's blocks that one SM will hold at a time.
  int waves;          // How many turns the grid will need.
};

#ifdef __CUDACC__
// Keeps a thread busy for some tens of microseconds.
__device__ inline void linger() {
  for (const long long from = clock64(); clock64() - from < 100'000;) {
  }
}
#endif

extern "C" {

// 2.1  Each block fills sightings[blockIdx.x] with the SM that it runs on, and the GPU's global
// time before and after a call to linger(). The course launches this kernel.
OVERLAP_KERNEL void probe(Sighting* sightings);

// 2.2  Predicts how `kernel` would run, alone on the GPU, with this launch. Launches nothing.
Forecast forecast(const void* kernel, int blocks, int threads, int shared_bytes);

// 2.3  Launches `light` on `work`, and `heavy` on `work_with_many_registers`, with the jobs' own
// threads a block and grids of your choice. All blocks of both must be resident at the same time,
// no SM may be idle, and each grid must have at least one block for every two SMs. Must not wait.
void share_the_gpu(Job light, Job heavy, cudaStream_t light_stream, cudaStream_t heavy_stream);

// 2.4  Launches `resident` on `work_untuned`, with the job's own grid, so that another kernel can
// join it later. The course launches that one, with 512 threads and 32 KiB of shared memory a
// block.
void start_resident(Job resident, cudaStream_t stream);

}  // extern "C"
