// Real time and memory that the model needs for ever more blocks:  model-benchmark
#include <fmt/format.h>
#include <sys/resource.h>

#include "common/model/tests/experiment.h"

namespace {

// The process's other clocks are modelled.
double cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

void measure(int kernels, int blocks_each) {
  using namespace overlap;
  Workbench::get().reset();
  Trace trace;
  Run run(trace, nullptr);
  const auto streams = make_streams(8);
  std::vector<Job> jobs;
  jobs.reserve(streams.size());
  for (int i = 0; i < std::ssize(streams); ++i) {
    jobs.push_back(run.job(
        {.name = "job", .blocks = blocks_each, .threads = 128 * (i + 1), .tile_us = 20 + 7 * i}));
  }
  const double before = cpu_seconds();
  for (int i = 0; i < kernels; ++i) run.launch(jobs[i % jobs.size()], streams[i % streams.size()]);
  CUDA_CHECK(cudaDeviceSynchronize());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:>6} kernels of {:>7} blocks: {:5.2f} s, peak memory so far {} MiB\n", kernels,
             blocks_each, cpu_seconds() - before, usage.ru_maxrss / 1024);
}

}  // namespace

int main() try {
  measure(8, 125'000);
  measure(8, 1'250'000);
  measure(10'000, 100);
  measure(100'000, 100);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
