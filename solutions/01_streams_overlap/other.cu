// Overlap lab 01: another correct answer, with host clocks, blocking streams, and polls.
#include "lab.h"

float time_job_ms(Job job, cudaStream_t stream) {
  CUDA_CHECK(cudaStreamSynchronize(stream));
  const double before_ms = host_clock_ms();
  work<<<job.blocks, job.threads, 0, stream>>>(job);
  CUDA_CHECK(cudaStreamSynchronize(stream));
  return static_cast<float>(host_clock_ms() - before_ms);
}

void run_together(const Job* jobs, int count) {
  for (int i = count - 1; i >= 0; --i) {
    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreate(&stream));
    Job job = jobs[i];
    void* arguments[] = {&job};
    CUDA_CHECK(cudaLaunchKernel(work, job.blocks, job.threads, arguments, 0, stream));
    CUDA_CHECK(cudaStreamDestroy(stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(cudaStreamLegacy));  // It waits for every blocking stream.
}

void run_from_thread(Job job) {
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  work<<<job.blocks, job.threads, 0, stream>>>(job);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  CUDA_CHECK(cudaStreamDestroy(stream));
}

void run_two_chains(Chain a, Chain b) {
  // Default-stream calls are harmless between two steps that both chains have reached.
  cudaStream_t first;
  CUDA_CHECK(cudaStreamCreate(&first));
  cudaStream_t second = cudaStreamPerThread;
  work<<<a.produce.blocks, a.produce.threads, 0, first>>>(a.produce);
  work<<<b.produce.blocks, b.produce.threads, 0, second>>>(b.produce);
  CUDA_CHECK(cudaMemset(a.totals, 0, a.totals_bytes));
  CUDA_CHECK(cudaMemcpy(b.totals, a.totals, b.totals_bytes, cudaMemcpyDeviceToDevice));
  work<<<a.accumulate.blocks, a.accumulate.threads, 0, second>>>(a.accumulate);
  work<<<b.accumulate.blocks, b.accumulate.threads, 0, first>>>(b.accumulate);
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaStreamDestroy(first));
}

void fork_and_join(Diamond diamond, cudaStream_t stream) {
  // Each branch has a stream of its own, and one event serves every hand-off.
  cudaEvent_t event;
  CUDA_CHECK(cudaEventCreate(&event));
  work<<<diamond.source.blocks, diamond.source.threads, 0, stream>>>(diamond.source);
  CUDA_CHECK(cudaEventRecord(event, stream));
  const Job branches[] = {diamond.left, diamond.right};
  cudaStream_t sides[2];
  for (cudaStream_t& side : sides) {
    CUDA_CHECK(cudaStreamCreate(&side));
    CUDA_CHECK(cudaStreamWaitEvent(side, event));
  }
  for (int i = 0; i < 2; ++i) {
    work<<<branches[i].blocks, branches[i].threads, 0, sides[i]>>>(branches[i]);
    CUDA_CHECK(cudaEventRecord(event, sides[i]));
    CUDA_CHECK(cudaStreamWaitEvent(stream, event));
    CUDA_CHECK(cudaStreamDestroy(sides[i]));
  }
  work<<<diamond.sink.blocks, diamond.sink.threads, 0, stream>>>(diamond.sink);
  CUDA_CHECK(cudaEventDestroy(event));
}
