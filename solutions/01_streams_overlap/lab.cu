// Overlap lab 01: streams and overlap. The reference solution; README.md walks through it.
#include "lab.h"

namespace {

void launch(const Job& job, cudaStream_t stream) {
  work<<<job.blocks, job.threads, 0, stream>>>(job);
  CUDA_CHECK(cudaGetLastError());
}

cudaStream_t new_stream() {
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

void finish_and_destroy(cudaStream_t stream) {
  CUDA_CHECK(cudaStreamSynchronize(stream));
  CUDA_CHECK(cudaStreamDestroy(stream));
}

// Later work in `consumer` waits for the work that is in `producer` now. The host does not.
void hand_off(cudaStream_t producer, cudaStream_t consumer) {
  cudaEvent_t event;
  CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CUDA_CHECK(cudaEventRecord(event, producer));
  CUDA_CHECK(cudaStreamWaitEvent(consumer, event));
  CUDA_CHECK(cudaEventDestroy(event));  // Safe while pending: CUDA defers the release.
}

}  // namespace

float time_job_ms(Job job, cudaStream_t stream) {
  cudaEvent_t start;
  cudaEvent_t stop;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));

  // The GPU stamps each event when the stream reaches it, so earlier work is left out.
  CUDA_CHECK(cudaEventRecord(start, stream));
  launch(job, stream);
  CUDA_CHECK(cudaEventRecord(stop, stream));
  CUDA_CHECK(cudaEventSynchronize(stop));

  float elapsed_ms = 0;
  CUDA_CHECK(cudaEventElapsedTime(&elapsed_ms, start, stop));
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  return elapsed_ms;
}

void run_together(const Job* jobs, int count) {
  cudaStream_t streams[kMostJobs];
  for (int i = 0; i < count; ++i) {
    streams[i] = new_stream();
    work<<<jobs[i].blocks, jobs[i].threads, 0, streams[i]>>>(jobs[i]);
  }
  CUDA_CHECK(cudaGetLastError());
  // Only once everything has been issued may the host wait for any of it.
  for (int i = 0; i < count; ++i) finish_and_destroy(streams[i]);
}

void run_from_thread(Job job) {
  cudaStream_t own = cudaStreamPerThread;
  work<<<job.blocks, job.threads, 0, own>>>(job);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaStreamSynchronize(own));
}

void run_two_chains(Chain a, Chain b) {
  const Chain chains[] = {a, b};
  const cudaStream_t lanes[] = {new_stream(), new_stream()};
  for (int i = 0; i < 2; ++i) {
    const Chain& chain = chains[i];
    // In the chain's own stream, the memset orders what it must and nothing else.
    CUDA_CHECK(cudaMemsetAsync(chain.totals, 0, chain.totals_bytes, lanes[i]));
    launch(chain.produce, lanes[i]);
    launch(chain.accumulate, lanes[i]);
  }
  for (cudaStream_t lane : lanes) finish_and_destroy(lane);
}

void fork_and_join(Diamond diamond, cudaStream_t stream) {
  cudaStream_t side = new_stream();
  launch(diamond.source, stream);
  hand_off(stream, side);  // Before `left` is issued, or `right` would wait for that too.
  launch(diamond.left, stream);
  launch(diamond.right, side);
  hand_off(side, stream);
  launch(diamond.sink, stream);
  CUDA_CHECK(cudaStreamDestroy(side));  // Returns at once. The queued work still runs.
}
