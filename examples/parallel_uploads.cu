// Cause: copy-engine
//
// Four pinned arrays are uploaded in four streams, in the hope of four times the speed. The copies
// all go in the same direction and need the same engine, so they take turns.
//
// Fix: more streams will not help. Overlap the uploads with kernels or with downloads.

#include <algorithm>

#include "example.h"

constexpr int kArrays = 4;
constexpr size_t kCount = 12 << 20;  // 48 MiB in each array.
constexpr size_t kBytes = kCount * sizeof(float);

int main() {
  float* host = nullptr;
  CHECK(cudaMallocHost(&host, kArrays * kBytes));
  std::fill_n(host, kArrays * kCount, 0.5f);
  float* data = device_zeros(kArrays * kCount);
  const auto streams = create_streams(kArrays);

  for (int array = 0; array < kArrays; ++array) {
    const float* from = host + array * kCount;
    float* to = data + array * kCount;
    CHECK(cudaMemcpyAsync(to, from, kBytes, cudaMemcpyHostToDevice, streams[array]));  // Blamed.
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d uploads done, first value %f\n", kArrays, read_value(data));

  CHECK(cudaFreeHost(host));
  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
