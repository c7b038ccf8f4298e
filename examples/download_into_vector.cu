// Cause: pageable-copy
//
// Each job copies its result into a std::vector. That memory is pageable, so cudaMemcpyAsync holds
// the host until the kernel and the copy are done, and the next job comes late.
//
// Fix: allocate the results with cudaMallocHost.

#include "example.h"

constexpr int kJobs = 4;
constexpr size_t kBytes = kThreads * sizeof(float);

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);
  std::vector<float> results(kJobs * kThreads);

  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    float* out = results.data() + job * kThreads;
    cudaStream_t stream = streams[job];
    iterate<<<1, kThreads, 0, stream>>>(slice, kSteps);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(out, slice, kBytes, cudaMemcpyDeviceToHost, stream));  // Blamed.
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, results[0]);

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
