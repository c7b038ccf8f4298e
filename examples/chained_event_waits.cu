// Cause: event-wait
//
// Each job waits for the event of the job before it, although they share no data. Four streams then
// behave like one.
//
// Fix: remove the wait.

#include "example.h"

constexpr int kJobs = 4;

int main() {
  warm_up(iterate);
  float* data = device_zeros(kJobs * kThreads);
  const auto streams = create_streams(kJobs);

  std::vector<cudaEvent_t> done(kJobs);
  for (cudaEvent_t& event : done) {
    CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }

  for (int job = 0; job < kJobs; ++job) {
    float* slice = data + job * kThreads;
    if (job > 0) {
      CHECK(cudaStreamWaitEvent(streams[job], done[job - 1]));  // Blamed.
    }
    iterate<<<1, kThreads, 0, streams[job]>>>(slice, kSteps);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(done[job], streams[job]));
  }
  CHECK(cudaDeviceSynchronize());

  std::printf("%d jobs done, first value %f\n", kJobs, read_value(data));

  for (cudaEvent_t event : done) CHECK(cudaEventDestroy(event));
  destroy_streams(streams);
  CHECK(cudaFree(data));
  return 0;
}
