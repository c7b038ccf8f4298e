// Cause: none
//
// Each kernel needs the result of the one before it, and is large enough to fill the GPU. Nothing
// could overlap, so one stream and a wait in each iteration cost almost nothing.

#include "example.h"

constexpr int kIterations = 10;
constexpr int kBlocks = 16'384;
constexpr int kSweepSteps = 10'000;

int main() {
  warm_up(iterate);
  warm_up(average);
  float* data = device_zeros(kBlocks * kThreads);
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));

  for (int iteration = 0; iteration < kIterations; ++iteration) {
    iterate<<<kBlocks, kThreads, 0, stream>>>(data, kSweepSteps);
    average<<<kBlocks, kThreads, 0, stream>>>(data, kSweepSteps);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(stream));
  }

  std::printf("%d iterations done, first value %f\n", kIterations, read_value(data));

  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFree(data));
  return 0;
}
