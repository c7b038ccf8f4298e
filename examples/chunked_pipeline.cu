// Cause: none
//
// A pinned array goes to the GPU and back in chunks, spread over four streams. While one chunk is
// computed, the next is uploaded and the previous one is downloaded.

#include <algorithm>

#include "example.h"

constexpr int kStreams = 4;
constexpr int kChunks = 16;
constexpr int kChunkSteps = 1500;
constexpr size_t kCount = 2 << 20;  // 8 MiB in each chunk.
constexpr size_t kBytes = kCount * sizeof(float);

int main() {
  warm_up(iterate);
  float* host = nullptr;
  CHECK(cudaMallocHost(&host, kChunks * kBytes));
  std::fill_n(host, kChunks * kCount, 0.5f);
  float* data = device_zeros(kChunks * kCount);
  const auto streams = create_streams(kStreams);

  for (int chunk = 0; chunk < kChunks; ++chunk) {
    cudaStream_t stream = streams[chunk % kStreams];
    float* on_host = host + chunk * kCount;
    float* on_device = data + chunk * kCount;
    CHECK(cudaMemcpyAsync(on_device, on_host, kBytes, cudaMemcpyHostToDevice, stream));
    iterate<<<kCount / kThreads, kThreads, 0, stream>>>(on_device, kChunkSteps);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(on_host, on_device, kBytes, cudaMemcpyDeviceToHost, stream));
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d chunks done, first value %f\n", kChunks, host[0]);

  CHECK(cudaFreeHost(host));
  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
