// Overlap lab 02: SM placement. The reference solution; README.md walks through it.
#include "lab.h"

namespace {

// Both reads are volatile, or the compiler could move one, or merge two into one.
__device__ unsigned sm_id() {
  unsigned id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

__device__ unsigned long long global_time_ns() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

int sm_count() {
  int device = 0;
  int count = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

// Takes threads, registers, shared memory and block slots into account.
template <class Kernel>
int blocks_per_sm(Kernel kernel, int threads, int shared_bytes) {
  int count = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel, threads, shared_bytes));
  return count;
}

}  // namespace

__global__ void probe(Sighting* sightings) {
  if (threadIdx.x != 0) return;
  Sighting& sighting = sightings[blockIdx.x];
  sighting.sm = sm_id();
  sighting.start_ns = global_time_ns();
  linger();
  sighting.end_ns = global_time_ns();
}

Forecast forecast(const void* kernel, int blocks, int threads, int shared_bytes) {
  const int per_sm = blocks_per_sm(kernel, threads, shared_bytes);
  const int wave = per_sm * sm_count();
  return {.blocks_per_sm = per_sm, .waves = (blocks + wave - 1) / wave};
}

void share_the_gpu(Job light, Job heavy, cudaStream_t light_stream, cudaStream_t heavy_stream) {
  // Half of what a kernel could hold alone takes at most half of each resource, whichever one
  // limits it. So the two halves fit together.
  const int light_per_sm = blocks_per_sm(work, light.threads, 0) / 2;
  const int heavy_per_sm = blocks_per_sm(work_with_many_registers, heavy.threads, 0) / 2;
  work<<<light_per_sm * sm_count(), light.threads, 0, light_stream>>>(light);
  work_with_many_registers<<<heavy_per_sm * sm_count(), heavy.threads, 0, heavy_stream>>>(heavy);
  CUDA_CHECK(cudaGetLastError());
}

void start_resident(Job resident, cudaStream_t stream) {
  // The first kernel on an SM decides how much of its memory is shared memory, for all comers.
  CUDA_CHECK(cudaFuncSetAttribute(work_untuned, cudaFuncAttributePreferredSharedMemoryCarveout,
                                  cudaSharedmemCarveoutMaxShared));
  work_untuned<<<resident.blocks, resident.threads, 0, stream>>>(resident);
  CUDA_CHECK(cudaGetLastError());
}
