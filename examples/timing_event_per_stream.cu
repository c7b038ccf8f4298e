// Cause: shared-connection
//
// Each of 24 jobs marks its end with an event. The events take timestamps, so each record waits for
// its kernel and holds up the other streams that use the same connection.
//
// Fix: create the events with cudaEventDisableTiming.

#include "example.h"

constexpr int kJobs = 24;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  std::vector<cudaEvent_t> done(kJobs);
  for (cudaEvent_t& event : done) {
    CHECK(cudaEventCreate(&event));
  }

  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    iterate<<<1, kThreads, 0, streams[job]>>>(slice, kSteps);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(done[job], streams[job]));  // Blamed.
  }
  for (cudaEvent_t event : done) CHECK(cudaEventSynchronize(event));

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  for (cudaEvent_t event : done) CHECK(cudaEventDestroy(event));
  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
