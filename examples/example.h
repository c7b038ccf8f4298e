// What the examples share: error checking, a few kernels, and set-up code.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check_status((call), __FILE__, __LINE__)

inline void check_status(cudaError_t status, const char* file, int line) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

constexpr int kThreads = 256;      // The usual block size.
constexpr int kSteps = 1'500'000;  // Keeps one block of `iterate` busy for a few milliseconds.
constexpr int kBins = 8192;        // 32 KiB of shared memory in `histogram`.

// One step of a chaotic map. Values that start between -1.9 and 1.9 stay there.
__device__ inline float next_value(float x) { return x * x - 1.9f; }

// Each thread advances one element by `steps` steps.
__global__ void iterate(float* data, int steps) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = data[i];
  for (int step = 0; step < steps; ++step) x = next_value(x);
  data[i] = x;
}

// Each thread replaces one element with the mean of its next `steps` values.
__global__ void average(float* data, int steps) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = data[i];
  float sum = 0;
  for (int step = 0; step < steps; ++step) {
    x = next_value(x);
    sum += x;
  }
  data[i] = sum / steps;
}

// Each block counts the values that its threads visit. Each thread then replaces its element with
// the count of the bin in which it ended.
__global__ void histogram(float* data, int steps) {
  __shared__ unsigned counts[kBins];
  for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();

  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = data[i];
  unsigned bin = 0;
  for (int step = 0; step < steps; ++step) {
    x = next_value(x);
    bin = static_cast<unsigned>((x + 2) * (kBins / 4)) % kBins;
    atomicAdd(&counts[bin], 1u);
  }
  __syncthreads();
  data[i] = counts[bin];
}

// Returns `count` floats on the device. They are already zero, so any stream may use them.
inline float* device_zeros(size_t count) {
  float* data = nullptr;
  CHECK(cudaMalloc(&data, count * sizeof(float)));
  CHECK(cudaMemset(data, 0, count * sizeof(float)));
  CHECK(cudaDeviceSynchronize());
  return data;
}

// Runs a kernel once on scratch memory, so that its code is loaded before the real work.
inline void warm_up(void (*kernel)(float*, int)) {
  float* scratch = device_zeros(kThreads);
  kernel<<<1, kThreads>>>(scratch, 1);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(scratch));
}

inline std::vector<cudaStream_t> create_streams(int count, unsigned flags = cudaStreamNonBlocking) {
  std::vector<cudaStream_t> streams(count);
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreateWithFlags(&stream, flags));
  return streams;
}

inline void destroy_streams(const std::vector<cudaStream_t>& streams) {
  for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  CHECK(cudaDeviceGetAttribute(&value, attribute, 0));
  return value;
}

// Copies one value to the host. The work that writes it must have finished.
inline float read_value(const float* element) {
  float value = 0;
  CHECK(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}
