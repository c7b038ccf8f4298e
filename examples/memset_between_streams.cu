// Cause: default-stream
//
// Each job clears its slice with a plain cudaMemset. That runs in the default stream, so it waits
// for the previous job, and the next job waits for it.
//
// Fix: use cudaMemsetAsync in the stream of the job.

#include "example.h"

constexpr int kJobs = 4;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs, cudaStreamDefault);  // Blocking streams.

  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    CHECK(cudaMemset(slice, 0, kThreads * sizeof(float)));  // Blamed.
    iterate<<<1, kThreads, 0, streams[job]>>>(slice, kSteps);
    CHECK(cudaGetLastError());
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
