// Overlap lab 02: SM placement. Keep this line first: it tells the grader which lab this is.
//
// README.md teaches the ideas, and lab.h says exactly what each function must do.
#include "lab.h"

// TASK 2.1: Report the real SM, and a time that all SMs share.
// This version guesses the SM from the block's index, and reads a clock that counts cycles.
// Check: ./overlap check 02 --task 2.1
__global__ void probe(Sighting* sightings) {
  if (threadIdx.x != 0) return;
  Sighting& sighting = sightings[blockIdx.x];
  sighting.sm = blockIdx.x;
  sighting.start_ns = clock64();
  linger();
  sighting.end_ns = clock64();
}

// TASK 2.2: Predict the blocks on each SM, and the number of waves.
// This version thinks that only threads limit an SM, and that every grid fits at once.
// Check: ./overlap check 02 --task 2.2
Forecast forecast(const void* kernel, int blocks, int threads, int shared_bytes) {
  int threads_per_sm = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&threads_per_sm, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  return {.blocks_per_sm = threads_per_sm / threads, .waves = 1};
}

// TASK 2.3: Choose two grids that are resident together and leave no SM idle.
// This version gives each kernel the grid that would be best if it had the GPU to itself.
// Check: ./overlap check 02 --task 2.3
void share_the_gpu(Job light, Job heavy, cudaStream_t light_stream, cudaStream_t heavy_stream) {
  int sm_count = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
  int light_per_sm = 0;
  int heavy_per_sm = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&light_per_sm, work, light.threads, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&heavy_per_sm, work_with_many_registers,
                                                           heavy.threads, 0));
  work<<<light_per_sm * sm_count, light.threads, 0, light_stream>>>(light);
  work_with_many_registers<<<heavy_per_sm * sm_count, heavy.threads, 0, heavy_stream>>>(heavy);
}

// TASK 2.4: Let a later kernel that uses shared memory onto the same SMs.
// This grid leaves most of every SM free and uses no shared memory, yet it keeps that kernel out.
// Check: ./overlap check 02 --task 2.4
void start_resident(Job resident, cudaStream_t stream) {
  work_untuned<<<resident.blocks, resident.threads, 0, stream>>>(resident);
}
