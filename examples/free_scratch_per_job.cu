// Cause: implicit-sync
//
// Each job allocates a scratch buffer and frees it after the launch. cudaFree waits for the device,
// so the next job is issued only when this one has ended.
//
// Fix: free the buffers after the loop, or use cudaMallocAsync and cudaFreeAsync.

#include "example.h"

constexpr int kJobs = 4;
constexpr size_t kBytes = kThreads * sizeof(float);

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  for (int job = 0; job < kJobs; ++job) {
    float* scratch = nullptr;
    CHECK(cudaMalloc(&scratch, kBytes));
    CHECK(cudaMemsetAsync(scratch, 0, kBytes, streams[job]));
    iterate<<<1, kThreads, 0, streams[job]>>>(scratch, kSteps);
    CHECK(cudaGetLastError());

    // Keep the result, and give the scratch buffer back.
    float* slice = data + job * kThreads;
    CHECK(cudaMemcpyAsync(slice, scratch, kBytes, cudaMemcpyDeviceToDevice, streams[job]));
    CHECK(cudaFree(scratch));  // Blamed.
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
