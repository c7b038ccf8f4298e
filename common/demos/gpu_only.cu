#include "common/cuda/check.h"
#include "common/demos/gpu_only.h"
#include "common/timing/host_clock.h"

namespace {

__device__ int resident;
__device__ int peak;

__device__ long long global_time_ns() {
  long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void stay(int microseconds) {
  atomicMax(&peak, atomicAdd(&resident, 1) + 1);
  for (const long long until = global_time_ns() + 1000LL * microseconds;
       global_time_ns() < until;) {
  }
  atomicSub(&resident, 1);
}

__global__ void parent(int children, int child_us) {
  peak = 0;
#ifdef __CUDACC_RDC__  // Linters parse this file without device linking.
  for (int i = 0; i < children; ++i) stay<<<1, 1, 0, cudaStreamFireAndForget>>>(child_us);
#endif
}

template <int kBytes>
struct Padding {
  char bytes[kBytes];
};

template <int kBytes>
__global__ void take(Padding<kBytes> /*padding*/) {}

template <int kBytes>
int count_launches() {
  constexpr int kHoldMs = 80;
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stay<<<1, 1, 0, stream>>>(kHoldMs * 1000);
  const double start_ms = overlap::host_clock_ms();
  int queued = -1;
  // Launching takes a few milliseconds in all, so the first to return late is the one that blocked.
  for (; overlap::host_clock_ms() - start_ms < 0.9 * kHoldMs; ++queued) {
    take<<<1, 1, 0, stream>>>(Padding<kBytes>{});
  }
  CUDA_CHECK(cudaStreamSynchronize(stream));
  CUDA_CHECK(cudaStreamDestroy(stream));
  return queued;
}

}  // namespace

int launch_from_the_device(int children, int child_us) {
  parent<<<1, 1>>>(children, child_us);
  int most = 0;
  CUDA_CHECK(cudaMemcpyFromSymbol(&most, peak, sizeof most));
  return most;
}

int launches_until_blocked(int argument_bytes) {
  switch (argument_bytes) {
    case 8:
      return count_launches<8>();
    case 256:
      return count_launches<256>();
    case 1024:
      return count_launches<1024>();
    default:
      return count_launches<4000>();
  }
}
