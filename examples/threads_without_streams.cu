// Cause: default-stream
//
// Four host threads launch a job each. None names a stream, and all threads share the default
// stream, so the jobs take turns.
//
// Fix: give each thread a stream of its own.

#include <thread>

#include "example.h"

constexpr int kWorkers = 4;

static void run_job(float* slice) {
  iterate<<<1, kThreads>>>(slice, kSteps);  // Blamed.
  CHECK(cudaGetLastError());
}

int main() {
  warm_up(iterate);
  float* data = device_zeros(kWorkers * kThreads);

  std::vector<std::thread> workers;
  workers.reserve(kWorkers);
  for (int worker = 0; worker < kWorkers; ++worker) {
    workers.emplace_back(run_job, data + worker * kThreads);
  }
  for (std::thread& worker : workers) worker.join();
  CHECK(cudaDeviceSynchronize());

  std::printf("%d workers done, first value %f\n", kWorkers, read_value(data));

  CHECK(cudaFree(data));
  return 0;
}
