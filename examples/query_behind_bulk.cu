// Cause: behind-earlier-grid
//
// A one-block query follows a grid of 20 waves. Blocks keep ending, but their room goes to the
// waiting blocks of the same grid, so the query starts only near the end.
//
// Fix: create the stream of the query with a more urgent priority.

#include "example.h"

constexpr int kBulkThreads = 1024;
constexpr int kWaves = 20;

int main() {
  warm_up(iterate);
  const int sms = device_attribute(cudaDevAttrMultiProcessorCount);
  const int blocks_per_sm = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / kBulkThreads;
  const int blocks = kWaves * sms * blocks_per_sm;
  float* bulk = device_zeros(blocks * kBulkThreads);
  float* query = device_zeros(kThreads);
  const auto streams = create_streams(2);

  // Many short blocks, far more than fit at once.
  iterate<<<blocks, kBulkThreads, 0, streams[0]>>>(bulk, kSteps / 30);
  CHECK(cudaGetLastError());

  iterate<<<1, kThreads, 0, streams[1]>>>(query, kSteps / 2);  // Blamed.
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  std::printf("both kernels done, first values %f and %f\n", read_value(bulk), read_value(query));

  destroy_streams(streams);
  CHECK(cudaFree(bulk));
  CHECK(cudaFree(query));
  return 0;
}
