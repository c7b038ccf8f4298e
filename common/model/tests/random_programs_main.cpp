// Prints "seed makespan_ns peak" for random programs:  random-programs FIRST COUNT [TRACE_FOLDER]
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "common/model/tests/random_program.h"
#include "common/trace/trace_file.h"

int main(int argc, char** argv) try {
  using namespace overlap;
  if (argc < 3) throw std::invalid_argument("usage: random-programs FIRST COUNT [TRACE_FOLDER]");
  const std::uint64_t first = std::stoull(argv[1]);
  run_random_program(first);  // A warm-up.
  for (std::uint64_t seed = first; seed < first + std::stoull(argv[2]); ++seed) {
    const Experiment experiment = run_random_program(seed);
    const Outcome outcome = outcome_of(experiment);
    fmt::print("{} {} {}\n", seed, outcome.makespan, outcome.peak);
    if (argc > 3) {
      save_trace(experiment.trace(),
                 std::filesystem::path(argv[3]) / fmt::format("{}.jsonl", seed));
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
