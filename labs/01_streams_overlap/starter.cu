// Overlap lab 01: streams and overlap. Keep this line first: it tells the grader which lab this is.
//
// README.md teaches the ideas, and lab.h says exactly what each function must do.
#include "lab.h"

// TASK 1.1: Return how long the GPU takes over the job.
// This version gives about the same small number for any job.
// Check: ./overlap check 01 --task 1.1
float time_job_ms(Job job, cudaStream_t stream) {
  const double before_ms = host_clock_ms();
  work<<<job.blocks, job.threads, 0, stream>>>(job);
  const double after_ms = host_clock_ms();
  CUDA_CHECK(cudaStreamSynchronize(stream));
  return static_cast<float>(after_ms - before_ms);
}

// TASK 1.2: Make all the jobs run at the same time.
// This version gets the right results, one job after another.
// Check: ./overlap check 01 --task 1.2
void run_together(const Job* jobs, int count) {
  for (int i = 0; i < count; ++i) {
    work<<<jobs[i].blocks, jobs[i].threads>>>(jobs[i]);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}

// TASK 1.3: Make the jobs of different host threads run at the same time.
// The threads do run at the same time. Their kernels do not.
// Check: ./overlap check 01 --task 1.3
void run_from_thread(Job job) {
  work<<<job.blocks, job.threads>>>(job);
  CUDA_CHECK(cudaStreamSynchronize(nullptr));
}

// TASK 1.4: Make the two chains overlap, and keep each in order.
// Each chain has its own stream already, and yet they take turns.
// Check: ./overlap check 01 --task 1.4
void run_two_chains(Chain a, Chain b) {
  const Chain chains[] = {a, b};
  cudaStream_t streams[2];
  for (int i = 0; i < 2; ++i) {
    const Chain& chain = chains[i];
    CUDA_CHECK(cudaStreamCreate(&streams[i]));
    CUDA_CHECK(cudaMemset(chain.totals, 0, chain.totals_bytes));
    work<<<chain.produce.blocks, chain.produce.threads, 0, streams[i]>>>(chain.produce);
    work<<<chain.accumulate.blocks, chain.accumulate.threads, 0, streams[i]>>>(chain.accumulate);
  }
  for (cudaStream_t stream : streams) {
    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaStreamDestroy(stream));
  }
}

// TASK 1.5: Fork and join without stopping the host.
// This version has the right order and the branches overlap, but the host waits twice.
// Check: ./overlap check 01 --task 1.5
void fork_and_join(Diamond diamond, cudaStream_t stream) {
  const auto [source, left, right, sink] = diamond;
  cudaStream_t side;
  CUDA_CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));

  work<<<source.blocks, source.threads, 0, stream>>>(source);
  CUDA_CHECK(cudaStreamSynchronize(stream));  // The fork.
  work<<<left.blocks, left.threads, 0, stream>>>(left);
  work<<<right.blocks, right.threads, 0, side>>>(right);
  CUDA_CHECK(cudaStreamSynchronize(side));  // The join.
  work<<<sink.blocks, sink.threads, 0, stream>>>(sink);

  CUDA_CHECK(cudaStreamDestroy(side));
}
