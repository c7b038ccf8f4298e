// Cause: shared-connection
//
// Each of 32 streams gets its whole chain before the next stream gets anything. A stage that waits
// for the stage before it holds up the other streams that use the same connection.
//
// Fix: swap the loops, so that every stream gets its first stage before any gets its second.

#include "example.h"

constexpr int kJobs = 32;
constexpr int kStages = 3;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    for (int stage = 0; stage < kStages; ++stage) {
      iterate<<<1, kThreads, 0, streams[job]>>>(slice, kSteps);  // Blamed.
      CHECK(cudaGetLastError());
    }
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
