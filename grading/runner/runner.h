// The one path from a student's file to a score: compile, run the scenarios, judge the traces.
#pragma once

#include <vector>

#include "grading/runner/compiler.h"
#include "grading/runner/result.h"
#include "grading/runner/worker_pool.h"

namespace overlap {

struct Submission {
  Lab lab;
  std::optional<std::string> source;  // Nothing if the file is missing.
};

// The file's text, or as much of it as shows that it is too large.
Submission read_submission(const Lab& lab, const fs::path& file);

// On all cores.
std::vector<Compiled> compile_all(const std::vector<Submission>& submissions, int capability);

class Runner {
 public:
  explicit Runner(const DeviceChoice& choice) : pool_(choice) {}

  // Compiles while the workers for `seed` start. Throws SetupError if there is no usable device.
  std::vector<Compiled> prepare(const std::vector<Submission>& submissions, std::uint64_t seed);

  // Leaves the traces in the folder `traces`.
  LabResult run(const Lab& lab, const Compiled& compiled, std::uint64_t seed,
                const fs::path& traces);

  // A scenario that belongs to no lab, and is not judged.
  Trace run_alone(const Assignment& assignment, const Environment& variables);

  const Device& device() { return pool_.device(); }

 private:
  void warm_up(const Lab& lab, std::uint64_t seed);
  std::vector<Trace> record(const Lab& lab, const Compiled& compiled, std::uint64_t seed);
  Trace record_one(const Lab& lab, const ScenarioSpec& scenario, const Compiled& compiled,
                   std::uint64_t seed);

  WorkerPool pool_;
};

}  // namespace overlap
