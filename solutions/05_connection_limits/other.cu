// Overlap lab 05: another correct answer, with searches, late records and chains of events.
#include "lab.h"

namespace {

cudaStream_t streams[kMostJobs];

void make_streams(int count) {
  for (int i = 0; i < count; ++i) CUDA_CHECK(cudaStreamCreate(&streams[i]));
}

void destroy_streams(int count) {
  for (int i = 0; i < count; ++i) CUDA_CHECK(cudaStreamDestroy(streams[i]));
}

void launch(const Job& job, cudaStream_t stream) {
  work<<<job.blocks, job.threads, 0, stream>>>(job);
}

}  // namespace

int count_connections(const Job* jobs, int count) {
  // More and more streams, each with a timing event, until one of them is left out.
  for (int width = 1;; width = 2 * width < count ? 2 * width : count) {
    make_streams(width);
    cudaEvent_t events[kMostJobs];
    for (int i = 0; i < width; ++i) {
      CUDA_CHECK(cudaEventCreate(&events[i]));
      launch(jobs[i], streams[i]);
      CUDA_CHECK(cudaEventRecord(events[i], streams[i]));
    }
    const int peak = peak_resident_blocks();
    for (int i = 0; i < width; ++i) CUDA_CHECK(cudaEventDestroy(events[i]));
    destroy_streams(width);
    if (peak < width || width == count) return peak;
  }
}

void launch_with_events(const Job* jobs, int count, cudaEvent_t* done) {
  // Timing events do no harm once every launch is ahead of them.
  make_streams(count);
  for (int i = 0; i < count; ++i) launch(jobs[i], streams[i]);
  for (int i = 0; i < count; ++i) {
    CUDA_CHECK(cudaEventCreate(&done[i]));
    CUDA_CHECK(cudaEventRecord(done[i], streams[i]));
  }
  destroy_streams(count);
}

void issue_chains(const Job* jobs, int chains, int length, const cudaStream_t* streams) {
  // The host holds each step back until the one before has ended.
  for (int step = 0; step < length; ++step) {
    for (int chain = chains - 1; chain >= 0; --chain) {
      launch(jobs[chain * length + step], streams[chain]);
    }
    CUDA_CHECK(cudaDeviceSynchronize());
  }
}

int start_up() {
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", /*overwrite=*/0);
  CUDA_CHECK(cudaSetDevice(0));
  cudaDeviceProp gpu{};
  CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
  return gpu.multiProcessorCount;
}

void run_limited(const Job* jobs, int count, int limit) {
  // A stream for every job, each waiting for the job `limit` places before it.
  make_streams(count);
  cudaEvent_t done[kMostJobs];
  for (int i = 0; i < count; ++i) {
    if (i >= limit) CUDA_CHECK(cudaStreamWaitEvent(streams[i], done[i - limit]));
    launch(jobs[i], streams[i]);
    CUDA_CHECK(cudaEventCreateWithFlags(&done[i], cudaEventDisableTiming));
    CUDA_CHECK(cudaEventRecord(done[i], streams[i]));
  }
  for (int i = 0; i < count; ++i) {
    CUDA_CHECK(cudaEventSynchronize(done[i]));
    CUDA_CHECK(cudaEventDestroy(done[i]));
  }
  destroy_streams(count);
}

int find_grid_ceiling(const Job* jobs, int count) {
  make_streams(count);
  for (int width = 50;; width = width + 50 < count ? width + 50 : count) {
    for (int i = 0; i < width; ++i) launch(jobs[0], streams[i]);
    const int peak = peak_resident_blocks();
    if (peak < width || width == count) {
      destroy_streams(count);
      return peak;
    }
  }
}
