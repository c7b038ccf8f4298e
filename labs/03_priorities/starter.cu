// Overlap lab 03: priorities. Keep this line first: it tells the grader which lab this is.
//
// README.md teaches the ideas, and lab.h says exactly what each function must do.
#include "lab.h"

// TASK 3.1: Create streams at the two ends of this GPU's range of priorities.
// Both calls succeed, but read the priorities back and you may be surprised.
// Check: ./overlap check 03 --task 3.1
StreamPair make_streams() {
  StreamPair streams{};
  CUDA_CHECK(cudaStreamCreateWithPriority(&streams.urgent, cudaStreamNonBlocking, 2));
  CUDA_CHECK(cudaStreamCreateWithPriority(&streams.background, cudaStreamNonBlocking, 1));
  return streams;
}

// TASK 3.2: Make the urgent job overtake the work in `busy`.
// This version gives it a stream of its own, and still it runs last.
// Check: ./overlap check 03 --task 3.2
void launch_urgent(Job urgent, cudaStream_t busy) {
  cudaStream_t own;
  CUDA_CHECK(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
  work<<<urgent.blocks, urgent.threads, 0, own>>>(urgent);
  CUDA_CHECK(cudaStreamDestroy(own));
}

// TASK 3.3: Choose a grid whose blocks each last at most `budget_us`.
// This version launches one wave of blocks, which stay until all the tiles are done.
// Check: ./overlap check 03 --task 3.3
void launch_bulk(Job bulk, int budget_us, cudaStream_t stream) {
  int sm_count = 0;
  int per_sm = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, work, bulk.threads, 0));
  work<<<per_sm * sm_count, bulk.threads, 0, stream>>>(bulk);
}

// TASK 3.4: Change this demo of priorities so that priority makes a difference.
// As it stands, the urgent job starts at once whatever its priority is.
// Check: ./overlap check 03 --task 3.4
void start_background(Job background, cudaStream_t stream) {
  work<<<1, 1, 0, stream>>>(background);
}
