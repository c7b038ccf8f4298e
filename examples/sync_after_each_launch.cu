// Cause: host-sync
//
// The host waits for each job in order to catch its errors. The next job is therefore not issued
// until the GPU is idle again.
//
// Fix: launch all the jobs, and wait for them in a second loop.

#include "example.h"

constexpr int kJobs = 4;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  // Each job has its own slice and its own stream.
  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    iterate<<<1, kThreads, 0, streams[job]>>>(slice, kSteps);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(streams[job]));  // Blamed.
  }

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
