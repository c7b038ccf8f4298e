#include "common/timing/timers.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace overlap {

double host_clock_ms() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

double EventTimer::measure_ms(cudaStream_t stream, const std::function<void()>& enqueue) {
  CUDA_CHECK(cudaEventRecord(start_.get(), stream));
  enqueue();
  CUDA_CHECK(cudaEventRecord(stop_.get(), stream));
  CUDA_CHECK(cudaEventSynchronize(stop_.get()));
  float elapsed_ms = 0;
  CUDA_CHECK(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()));
  return elapsed_ms;
}

double median(std::vector<double> samples) {
  if (samples.empty()) throw std::invalid_argument("the median of no samples");
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double median_of(int count, const std::function<double()>& sample) {
  sample();
  std::vector<double> samples(count);
  std::ranges::generate(samples, sample);
  return median(std::move(samples));
}

}  // namespace overlap
