// Cause: carveout
//
// A kernel without shared memory runs on every SM, and leaves threads and registers to spare. The
// histogram still waits: it needs shared memory, and the SMs have given that space to the L1 cache.
//
// Fix: raise cudaFuncAttributePreferredSharedMemoryCarveout on `iterate` before its launch.

#include "example.h"

constexpr int kBulkThreads = 1024;
constexpr int kSamples = 10'000;

int main() {
  warm_up(iterate);
  warm_up(histogram);
  const int blocks = device_attribute(cudaDevAttrMultiProcessorCount);
  float* bulk = device_zeros(blocks * kBulkThreads);
  float* counts = device_zeros(kThreads);
  const auto streams = create_streams(2);

  // One block for each SM.
  iterate<<<blocks, kBulkThreads, 0, streams[0]>>>(bulk, kSteps / 2);  // Blamed.
  CHECK(cudaGetLastError());

  histogram<<<1, kThreads, 0, streams[1]>>>(counts, kSamples);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  std::printf("both kernels done, first values %f and %f\n", read_value(bulk), read_value(counts));

  destroy_streams(streams);
  CHECK(cudaFree(bulk));
  CHECK(cudaFree(counts));
  return 0;
}
