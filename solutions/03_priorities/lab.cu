// Overlap lab 03: priorities. The reference solution; README.md walks through it.
#include "lab.h"

namespace {

// The greatest priority is the lowest number.
struct PriorityRange {
  int least = 0;
  int greatest = 0;
};

PriorityRange priority_range() {
  PriorityRange range;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&range.least, &range.greatest));
  return range;
}

cudaStream_t new_stream(int priority) {
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return stream;
}

// How many blocks of `work` the GPU holds at once.
int wave_of(int threads) {
  int sm_count = 0;
  int per_sm = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, work, threads, 0));
  return per_sm * sm_count;
}

}  // namespace

StreamPair make_streams() {
  const PriorityRange range = priority_range();
  return {.urgent = new_stream(range.greatest), .background = new_stream(range.least)};
}

void launch_urgent(Job urgent, cudaStream_t busy) {
  cudaStream_t express = new_stream(priority_range().greatest);
  work<<<urgent.blocks, urgent.threads, 0, express>>>(urgent);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaStreamDestroy(express));
}

void launch_bulk(Job bulk, int budget_us, cudaStream_t stream) {
  // Priority acts only when a block ends, so the longest block is the longest wait.
  const int tiles_per_block = budget_us / bulk.tile_us;
  const int blocks = (bulk.tiles + tiles_per_block - 1) / tiles_per_block;
  work<<<blocks, bulk.threads, 0, stream>>>(bulk);
  CUDA_CHECK(cudaGetLastError());
}

void start_background(Job background, cudaStream_t stream) {
  // Priority chooses among waiting blocks, so some must be waiting: launch more than fit.
  constexpr int kThreads = 512;
  constexpr int kWaves = 4;
  work<<<kWaves * wave_of(kThreads), kThreads, 0, stream>>>(background);
  CUDA_CHECK(cudaGetLastError());
}
