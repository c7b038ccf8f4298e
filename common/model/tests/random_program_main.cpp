// Runs one random program, and prints "seed makespan_ns peak":  random-program SEED [TRACE_FILE]
//
// One to a process, since the driver hands out connections by all that a process has done before.
#include <fmt/format.h>

#include <cstdlib>

#include "common/model/tests/random_program.h"
#include "common/trace/trace_file.h"

using namespace overlap;

namespace {

// A kernel's first launch is slow on the host, and that is not the GPU's scheduling.
void launch_each_kernel(Run& run) {
  const Job job = run.job({.name = "warm-up", .blocks = 1, .threads = 256, .tile_us = 10});
  run.upload();
  run.launch(job, cudaStreamLegacy, work);
  run.launch(job, cudaStreamLegacy, work_with_many_registers);
  CUDA_CHECK(cudaDeviceSynchronize());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: random-program SEED [TRACE_FILE]");
  const std::uint64_t seed = std::stoull(argv[1]);
  const Experiment warm_up(launch_each_kernel);
  const Experiment experiment = run_random_program(seed);
  const Outcome outcome = outcome_of(experiment);
  fmt::print("{} {} {}\n", seed, outcome.makespan, outcome.peak);
  if (argc > 2) save_trace(experiment.trace(), argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
