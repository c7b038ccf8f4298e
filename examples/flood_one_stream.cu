// Cause: launch-queue-full
//
// A simulation issues all its time steps before an independent job gets its turn. The launches fill
// the queue of the driver and block the host, so the second stream stays empty for a long time.
//
// Fix: issue the independent job first, or feed the two streams in turn.

#include "example.h"

constexpr int kTimeSteps = 2500;

int main() {
  warm_up(iterate);
  float* data = device_zeros(2 * kThreads);
  const auto streams = create_streams(2);

  // Each time step needs the one before it, and takes much longer to run than to launch.
  for (int step = 0; step < kTimeSteps; ++step) {
    iterate<<<1, kThreads, 0, streams[0]>>>(data, kSteps / 40);  // Blamed.
    CHECK(cudaGetLastError());
  }

  // This job could have run from the start.
  iterate<<<1, kThreads, 0, streams[1]>>>(data + kThreads, kSteps);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  std::printf("%d time steps done, first value %f\n", kTimeSteps, read_value(data));

  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
