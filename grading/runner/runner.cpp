#include "grading/runner/runner.h"

#include <fstream>
#include <future>
#include <sstream>

#include "common/trace/trace_file.h"
#include "grading/runner/errors.h"
#include "grading/runner/judge.h"
#include "grading/runner/layout.h"
#include "grading/runner/parallel.h"
#include "grading/runner/source_lines.h"

namespace overlap {
namespace {

Assignment assignment_for(const Lab& lab, const ScenarioSpec& scenario, const Compiled& compiled,
                          std::uint64_t seed) {
  return {lab.scenarios_library(), scenario.name, compiled.library, seed};
}

std::vector<const ScenarioSpec*> scenarios_for(const Lab& lab, const Device& device) {
  std::vector<const ScenarioSpec*> scenarios;
  for (const Task& task : lab.tasks) {
    if (!task.reason_to_skip(device).empty()) continue;
    for (const ScenarioSpec& scenario : task.scenarios) scenarios.push_back(&scenario);
  }
  return scenarios;
}

// The compute capability of the last run, so that nvcc need not wait to hear it from a worker.
class CapabilityMemo {
 public:
  [[nodiscard]] int recall() const {
    int capability = 0;
    std::ifstream(file_) >> capability;
    return capability;
  }

  void keep(int capability) const {
    try {
      fs::create_directories(file_.parent_path());
      write_file(file_, std::to_string(capability));
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
      // Without a cache, it is just slower.
    }
  }

 private:
  fs::path file_ = layout().cache.empty() ? "" : layout().cache / "last-capability";
};

}  // namespace

Submission read_submission(const Lab& lab, const fs::path& file) {
  if (!fs::exists(file)) return {lab, std::nullopt};
  return {lab, read_source(file)};
}

std::vector<Compiled> compile_all(const std::vector<Submission>& submissions, int capability) {
  std::vector<Compiled> compiled(submissions.size());
  parallel_for(submissions.size(), [&](std::size_t i) {
    const auto& [lab, source] = submissions[i];
    compiled[i] = source ? compile(lab, *source, {capability})
                         : Compiled{.failure = failed(Cause::kMissingFile, "lab.cu is missing.")};
  });
  return compiled;
}

void Runner::warm_up(const Lab& lab, std::uint64_t seed, bool in_turn) {
  const std::optional<Device>& known = pool_.known_device();
  for (const Task& task : lab.tasks) {
    if (known && !task.reason_to_skip(*known).empty()) continue;
    for (const ScenarioSpec& scenario : task.scenarios) {
      pool_.warm_up(worker_kind(scenario, seed));
      if (in_turn) pool_.await_warm_up();
    }
  }
}

std::vector<Compiled> Runner::prepare(const std::vector<Submission>& submissions,
                                      std::uint64_t seed) {
  for (const Submission& submission : submissions) warm_up(submission.lab, seed);
  const CapabilityMemo memo;
  const int expected = memo.recall();
  std::future<std::vector<Compiled>> early;
  if (expected != 0) early = std::async(std::launch::async, compile_all, submissions, expected);
  const int capability = capability_to_compile_for(device());
  if (capability == expected) return early.get();
  memo.keep(capability);
  return compile_all(submissions, capability);
}

Trace Runner::record_one(const Lab& lab, const ScenarioSpec& scenario, const Compiled& compiled,
                         std::uint64_t seed) {
  const WorkerKind kind = worker_kind(scenario, seed);
  const bool shares = scenario.context == ContextNeed::kShared;
  std::unique_ptr<Worker> worker = pool_.take(kind, !shares);
  const bool was_used = worker->used();
  Trace trace = worker->run(assignment_for(lab, scenario, compiled, seed));
  // An earlier task may have corrupted the heap or left a thread behind. That is not this one's.
  if (was_used && !worker->reusable() && trace.failure && trace.failure->cause == Cause::kCrash) {
    worker.reset();
    worker = pool_.take(kind, true);
    trace = worker->run(assignment_for(lab, scenario, compiled, seed));
  }
  if (shares) pool_.give_back(std::move(worker));
  return trace;
}

// Nearly all its time goes to making a context, which the others need not wait for.
bool Runner::runs_alongside(const ScenarioSpec& scenario) {
  return scenario.context == ContextNeed::kNotYetCreated && !device().exclusive;
}

Runner::Begun Runner::begin(const Lab& lab, const Compiled& compiled, std::uint64_t seed) {
  Begun begun;
  for (const ScenarioSpec* scenario : scenarios_for(lab, device())) {
    if (compiled.failure || !runs_alongside(*scenario)) continue;
    begun.push_back(std::async(std::launch::async,
                               [worker = pool_.take(worker_kind(*scenario, seed), true),
                                assignment = assignment_for(lab, *scenario, compiled, seed)] {
                                 return worker->run(assignment);
                               }));
  }
  return begun;
}

std::vector<Trace> Runner::record(const Lab& lab, const Compiled& compiled, std::uint64_t seed,
                                  Begun begun) {
  std::vector<Trace> traces;
  for (const ScenarioSpec* scenario : scenarios_for(lab, device())) {
    if (compiled.failure || runs_alongside(*scenario)) continue;
    traces.push_back(record_one(lab, *scenario, compiled, seed));
  }
  for (auto& trace : begun) traces.push_back(trace.get());
  return traces;
}

Trace Runner::run_alone(const Assignment& assignment, const Environment& variables) {
  std::unique_ptr<Worker> worker = pool_.take({variables}, false);
  Trace trace = worker->run(assignment);
  pool_.give_back(std::move(worker));
  trace.device = device();
  return trace;
}

LabResult Runner::run(const Lab& lab, const Compiled& compiled, std::uint64_t seed,
                      const fs::path& traces) {
  if (!compiled.failure) warm_up(lab, seed);
  return conclude(lab, compiled, record(lab, compiled, seed, begin(lab, compiled, seed)), device(),
                  traces);
}

LabResult conclude(const Lab& lab, const Compiled& compiled, std::vector<Trace> recorded,
                   const Device& device, const fs::path& traces) {
  LabResult result;
  if (compiled.failure) {
    result = fail_whole_lab(lab, *compiled.failure, device);
  } else {
    resolve_lines(compiled.library, recorded);
    std::map<std::string, std::string> outputs;
    for (Trace& trace : recorded) {
      trace.device = device;
      std::ostringstream text;
      write_trace(trace, text);
      write_file(trace_file(traces, {trace.scenario}), text.view());
      outputs[trace.scenario] = trace.output;
    }
    result = judge(lab, traces, device);
    for (std::size_t i = 0; i < lab.tasks.size(); ++i) {
      for (const ScenarioSpec& scenario : lab.tasks[i].scenarios) {
        result.tasks[i].output += outputs[scenario.name];
      }
    }
  }
  result.compiler_messages = compiled.messages;
  return result;
}

}  // namespace overlap
