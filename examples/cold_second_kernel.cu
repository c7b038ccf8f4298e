// Cause: lazy-load
//
// Two different kernels go into two streams. The second has never been used, so CUDA has to load
// its code, and the loading waits for the first kernel.
//
// Fix: call warm_up(average) too, or set CUDA_MODULE_LOADING=EAGER.

#include "example.h"

constexpr int kBlocks = 4;
constexpr int kCount = kBlocks * kThreads;

int main() {
  warm_up(iterate);
  float* states = device_zeros(kCount);
  float* means = device_zeros(kCount);
  const auto streams = create_streams(2);

  iterate<<<kBlocks, kThreads, 0, streams[0]>>>(states, kSteps);
  CHECK(cudaGetLastError());

  // This is the first use of `average` in the process.
  average<<<kBlocks, kThreads, 0, streams[1]>>>(means, kSteps);  // Blamed.
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  std::printf("both kernels done, first values %f and %f\n", read_value(states), read_value(means));

  destroy_streams(streams);
  CHECK(cudaFree(states));
  CHECK(cudaFree(means));
  return 0;
}
