// Overlap lab 05: connection limits. Keep this line first: it tells the grader which lab this is.
//
// README.md teaches the ideas, and lab.h says exactly what each function must do.
#include "lab.h"

namespace {

cudaStream_t new_stream() {
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

void launch(const Job& job, cudaStream_t stream) {
  work<<<job.blocks, job.threads, 0, stream>>>(job);
}

}  // namespace

// TASK 5.1: Find the hidden number of connections.
// This experiment sees every job resident, however few connections there are.
// Check: ./overlap check 05 --task 5.1
int count_connections(const Job* jobs, int count) {
  cudaStream_t streams[kMostJobs];
  for (int i = 0; i < count; ++i) {
    streams[i] = new_stream();
    launch(jobs[i], streams[i]);
  }
  const int peak = peak_resident_blocks();
  for (int i = 0; i < count; ++i) CUDA_CHECK(cudaStreamDestroy(streams[i]));
  return peak;
}

// TASK 5.2: Keep all 48 jobs resident, each with its completion event.
// In this version only 8 are.
// Check: ./overlap check 05 --task 5.2
void launch_with_events(const Job* jobs, int count, cudaEvent_t* done) {
  cudaStream_t streams[kMostJobs];
  for (int i = 0; i < count; ++i) {
    streams[i] = new_stream();
    CUDA_CHECK(cudaEventCreate(&done[i]));
    launch(jobs[i], streams[i]);
    CUDA_CHECK(cudaEventRecord(done[i], streams[i]));
  }
  for (int i = 0; i < count; ++i) CUDA_CHECK(cudaStreamDestroy(streams[i]));
}

// TASK 5.3: Make all the chains advance together.
// Each chain has its own stream, but the later chains cannot start.
// Check: ./overlap check 05 --task 5.3
void issue_chains(const Job* jobs, int chains, int length, const cudaStream_t* streams) {
  for (int chain = 0; chain < chains; ++chain) {
    for (int step = 0; step < length; ++step) {
      launch(jobs[chain * length + step], streams[chain]);
    }
  }
}

// TASK 5.4: Give this process enough connections for 12 timed streams.
// This version asks for them, and gets 8.
// Check: ./overlap check 05 --task 5.4
int start_up() {
  int sm_count = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "12", /*overwrite=*/1);
  return sm_count;
}

// TASK 5.5: Keep exactly `limit` jobs in flight.
// This version runs them all at once.
// Check: ./overlap check 05 --task 5.5
void run_limited(const Job* jobs, int count, int limit) {
  cudaStream_t streams[kMostJobs];
  for (int i = 0; i < count; ++i) {
    streams[i] = new_stream();
    launch(jobs[i], streams[i]);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i) CUDA_CHECK(cudaStreamDestroy(streams[i]));
}

// TASK 5.6: Find the most kernels that can be resident at once.
// This experiment finds a limit, but it is one of its own making.
// Check: ./overlap check 05 --task 5.6
int find_grid_ceiling(const Job* jobs, int count) {
  constexpr int kStreams = 32;
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) stream = new_stream();
  for (int i = 0; i < count; ++i) launch(jobs[i], streams[i % kStreams]);
  const int peak = peak_resident_blocks();
  for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
  return peak;
}
