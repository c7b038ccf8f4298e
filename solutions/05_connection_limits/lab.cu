// Overlap lab 05: connection limits. The reference solution; README.md walks through it.
#include "lab.h"

namespace {

// Streams that are created one after another take the connections in turn.
class Streams {
 public:
  explicit Streams(int count) : count_(count) {
    for (int i = 0; i < count_; ++i) {
      CUDA_CHECK(cudaStreamCreateWithFlags(&streams_[i], cudaStreamNonBlocking));
    }
  }
  ~Streams() {
    for (int i = 0; i < count_; ++i) CUDA_WARN(cudaStreamDestroy(streams_[i]));
  }
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;

  cudaStream_t operator[](int index) const { return streams_[index]; }

 private:
  int count_;
  cudaStream_t streams_[kMostJobs] = {};
};

void launch(const Job& job, cudaStream_t stream) {
  work<<<job.blocks, job.threads, 0, stream>>>(job);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

int count_connections(const Job* jobs, int count) {
  const Streams probes(count);
  cudaEvent_t plug;
  CUDA_CHECK(cudaEventCreate(&plug));
  for (int i = 0; i < count; ++i) {
    launch(jobs[i], probes[i]);
    // A timing event waits for the job, and blocks its connection: one job gets through each.
    CUDA_CHECK(cudaEventRecord(plug, probes[i]));
  }
  CUDA_CHECK(cudaEventDestroy(plug));
  return peak_resident_blocks();
}

void launch_with_events(const Job* jobs, int count, cudaEvent_t* done) {
  const Streams own(count);
  for (int i = 0; i < count; ++i) {
    // An event that need not read the clock does not hold up its connection.
    CUDA_CHECK(cudaEventCreateWithFlags(&done[i], cudaEventDisableTiming));
    launch(jobs[i], own[i]);
    CUDA_CHECK(cudaEventRecord(done[i], own[i]));
  }
}

void issue_chains(const Job* jobs, int chains, int length, const cudaStream_t* streams) {
  // Breadth first: whatever has to wait is queued behind everything that need not.
  for (int step = 0; step < length; ++step) {
    for (int chain = 0; chain < chains; ++chain) {
      launch(jobs[chain * length + step], streams[chain]);
    }
  }
}

int start_up() {
  // CUDA reads this at the process's first call. Each connection adds to the start-up time.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "12", /*overwrite=*/1);
  int sm_count = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
  return sm_count;
}

void run_limited(const Job* jobs, int count, int limit) {
  // A stream runs one job at a time. Dealing the jobs out in turn is breadth first.
  const Streams slots(limit);
  for (int i = 0; i < count; ++i) launch(jobs[i], slots[i % limit]);
  for (int i = 0; i < limit; ++i) CUDA_CHECK(cudaStreamSynchronize(slots[i]));
}

int find_grid_ceiling(const Job* jobs, int count) {
  // Nothing here has to wait, so no connection stalls, and the GPU's own limit shows.
  const Streams lanes(count);
  for (int i = 0; i < count; ++i) launch(jobs[i], lanes[i]);
  return peak_resident_blocks();
}
