// Cause: stream-order
//
// Four independent jobs have a stream each, but every launch names the first stream, so the jobs
// run one after another.
//
// Fix: launch into streams[job].

#include "example.h"

constexpr int kJobs = 4;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  // Each job works on its own slice of the array.
  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    iterate<<<1, kThreads, 0, streams[0]>>>(slice, kSteps);  // Blamed.
    CHECK(cudaGetLastError());
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
