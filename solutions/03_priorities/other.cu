// Overlap lab 03: another correct answer, with clamping, a launch attribute and shared memory.
#include "lab.h"

constexpr int kBeyondAnyRange = 1000;  // CUDA clamps a priority to the nearer end.

StreamPair make_streams() {
  StreamPair streams{};
  CUDA_CHECK(
      cudaStreamCreateWithPriority(&streams.urgent, cudaStreamNonBlocking, -kBeyondAnyRange));
  CUDA_CHECK(cudaStreamCreateWithFlags(&streams.background, cudaStreamNonBlocking));
  return streams;
}

void launch_urgent(Job urgent, cudaStream_t busy) {
  int busy_priority = 0;
  CUDA_CHECK(cudaStreamGetPriority(busy, &busy_priority));
  cudaLaunchAttribute priority{.id = cudaLaunchAttributePriority};
  priority.val.priority = busy_priority - 1;
  const cudaLaunchConfig_t config{.gridDim = dim3(urgent.blocks),
                                  .blockDim = dim3(urgent.threads),
                                  .stream = cudaStreamPerThread,
                                  .attrs = &priority,
                                  .numAttrs = 1};
  CUDA_CHECK(cudaLaunchKernelEx(&config, work, urgent));
}

void launch_bulk(Job bulk, int /*budget_us*/, cudaStream_t stream) {
  work<<<bulk.tiles, bulk.threads, 0, stream>>>(bulk);
}

void start_background(Job background, cudaStream_t stream) {
  // Still one thread a block, but each takes an SM's shared memory, so most have to queue.
  cudaDeviceProp gpu{};
  CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
  work<<<3 * gpu.multiProcessorCount, 1, gpu.sharedMemPerBlockOptin, stream>>>(background);
}
