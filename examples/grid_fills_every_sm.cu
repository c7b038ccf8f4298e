// Cause: no-sm-room
//
// A grid is sized for full occupancy, so its blocks take every thread of every SM. A one-block
// query in another stream has nowhere to run until they end.
//
// Fix: make the first grid smaller, so that the two fit together.

#include "example.h"

constexpr int kBulkThreads = 1024;

int main() {
  warm_up(iterate);
  const int sms = device_attribute(cudaDevAttrMultiProcessorCount);
  const int blocks_per_sm = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / kBulkThreads;
  const int blocks = sms * blocks_per_sm;
  float* bulk = device_zeros(blocks * kBulkThreads);
  float* query = device_zeros(kThreads);
  const auto streams = create_streams(2);

  // Exactly one wave of long blocks.
  iterate<<<blocks, kBulkThreads, 0, streams[0]>>>(bulk, kSteps / 3);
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
