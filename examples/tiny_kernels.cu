// Cause: launch-bound
//
// Four simulations advance by one step a launch. Each kernel ends before the host can issue the
// next, so the streams never have work at the same time.
//
// Fix: do many steps in each launch, or replay the launches as a graph.

#include "example.h"

constexpr int kJobs = 4;
constexpr int kTimeSteps = 500;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  for (int step = 0; step < kTimeSteps; ++step) {
    for (int job = 0; job < kJobs; ++job) {
      float* slice = data + job * kThreads;
      iterate<<<1, kThreads, 0, streams[job]>>>(slice, 1);  // Blamed.
      CHECK(cudaGetLastError());
    }
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
