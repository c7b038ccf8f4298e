// Overlap lab 02: another correct answer, with the arithmetic done by hand.
#include "lab.h"

namespace {

cudaDeviceProp properties() {
  cudaDeviceProp result{};
  CUDA_CHECK(cudaGetDeviceProperties(&result, 0));
  return result;
}

int round_up(size_t amount, int unit) {
  return static_cast<int>((amount + unit - 1) / unit * unit);
}
int least(int a, int b) { return a < b ? a : b; }

}  // namespace

__global__ void probe(Sighting* sightings) {
  Sighting sighting{};
  asm volatile("mov.u32 %0, %%smid; mov.u64 %1, %%globaltimer;"
               : "=r"(sighting.sm), "=l"(sighting.start_ns));
  linger();
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(sighting.end_ns));
  if (threadIdx.x == blockDim.x - 1) sightings[blockIdx.x] = sighting;
}

Forecast forecast(const void* kernel, int blocks, int threads, int shared_bytes) {
  const cudaDeviceProp gpu = properties();
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  const int warps = round_up(threads, 32) / 32;
  const int warp_registers = round_up(size_t{32} * attributes.numRegs, 256);
  const int shared =
      round_up(shared_bytes + gpu.reservedSharedMemPerBlock, gpu.major < 8 ? 256 : 128);

  int per_sm = least(gpu.maxBlocksPerMultiProcessor, gpu.maxThreadsPerMultiProcessor / 32 / warps);
  per_sm = least(per_sm, gpu.regsPerMultiprocessor / 4 / warp_registers * 4 / warps);
  if (shared > 0) per_sm = least(per_sm, static_cast<int>(gpu.sharedMemPerMultiprocessor) / shared);
  int waves = 0;
  for (int left = blocks; left > 0; left -= per_sm * gpu.multiProcessorCount) ++waves;
  return {per_sm, waves};
}

void share_the_gpu(Job light, Job heavy, cudaStream_t light_stream, cudaStream_t heavy_stream) {
  const int sm_count = properties().multiProcessorCount;
  work_with_many_registers<<<sm_count, heavy.threads, 0, heavy_stream>>>(heavy);
  work<<<sm_count, light.threads, 0, light_stream>>>(light);
}

void start_resident(Job resident, cudaStream_t stream) {
  // A kernel that asks for shared memory itself gets an SM that is set up for it.
  const auto a_fifth = static_cast<int>(properties().sharedMemPerMultiprocessor / 5);
  work_untuned<<<resident.blocks, resident.threads, a_fifth, stream>>>(resident);
}
