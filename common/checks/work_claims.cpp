#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/analysis/order.h"
#include "common/analysis/own_kernels.h"
#include "common/analysis/races.h"
#include "common/analysis/results.h"
#include "common/checks/claims.h"
#include "common/checks/stamp_claims.h"

namespace overlap {
namespace {

// Two errors are answers: "not yet", and "this update needs a new instantiation".
bool is_fault(const Call& call) {
  return !call.error.empty() && call.error != "cudaErrorNotReady" &&
         call.error != "cudaErrorGraphExecUpdateFailure";
}

Finding blame(const Call& call) {
  const bool kernel_fault =
      call.error.starts_with("cudaErrorIllegalAddress") || call.error == "cudaErrorLaunchFailure" ||
      call.error == "cudaErrorMisalignedAddress" || call.error == "cudaErrorIllegalInstruction" ||
      call.error == "cudaErrorAssert";
  const char* name = call.name == "cudaLaunchKernel" ? "The kernel launch" : call.name.c_str();
  if (call.error == "cudaErrorDevicesUnavailable" || call.error == "cudaErrorECCUncorrectable") {
    return {Status::kInconclusive, fmt::format("The GPU itself failed, with {}.", call.error)};
  }
  if (call.error == "cudaErrorMemoryAllocation" && !call.by_student) {
    return {Status::kInconclusive,
            fmt::format("The scenario's own {} found no room. Is the GPU full?", call.name)};
  }
  if (kernel_fault) {
    return failed(Cause::kCudaError, fmt::format("A kernel faulted with {}.", call.error),
                  call.line, fmt::format("{} was the first call to report it.", name));
  }
  if (!call.by_student) {
    return failed(Cause::kCudaError,
                  fmt::format("After your function had returned, the scenario's {} failed with {}.",
                              call.name, call.error));
  }
  return failed(
      Cause::kCudaError, "A CUDA call failed.", call.line,
      fmt::format(
          "{} returned {}.{}", name, call.error,
          call.error == "cudaErrorNotPermitted" ? " A host function may make no CUDA call." : ""));
}

std::string times(std::size_t count) {
  return count == 1 ? "once" : count == 2 ? "twice" : fmt::format("{} times", count);
}

Finding miscounted(const Recording& recording, int job, Cause cause) {
  const Trace& trace = recording.trace();
  const std::size_t runs = recording.executions_of(job).size();
  const std::string& name = trace.jobs[job].name;
  const auto launch =
      std::ranges::find(trace.calls, job, [](const Call& call) { return call.request.job; });
  const Line line = launch == trace.calls.end() ? Line{} : launch->line;
  const bool escaped = trace.rounds > 1 && runs == 1 && !trace.graphs.empty();
  const char* what = escaped ? "ran at this launch, outside the capture, so it is not in the graph"
                             : "was first issued here";
  return failed(cause,
                fmt::format("Expected {} to run {}. It {}.", name, times(trace.rounds),
                            runs == 0 ? "never ran" : "ran " + times(runs)),
                line, line ? fmt::format("{} {}.", name, what) : "");
}

Finding has_its_grid(const Recording& recording, int step) {
  const Request& launch = *recording.steps()[step].request;
  const JobInfo& job = recording.trace().jobs[launch.job];
  const bool blocks_differ = job.blocks != 0 && launch.blocks != job.blocks;
  if (!blocks_differ && (job.threads == 0 || launch.threads == job.threads)) return passed();
  return rule(
      false,
      fmt::format("{} must be launched with its own {}: {}, not {}.", job.name,
                  blocks_differ ? "blocks" : "threads", blocks_differ ? job.blocks : job.threads,
                  blocks_differ ? launch.blocks : launch.threads),
      recording.line_of(step));
}

// The scenario's event records nearest to a student's step, looking backwards or forwards.
std::vector<int> marks_beside(const Recording& recording, int step, int direction) {
  std::vector<int> marks;
  for (step += direction; step >= 0 && step < std::ssize(recording.steps()); step += direction) {
    const Call& call = recording.call_of(step);
    const bool is_mark = !call.by_student && call.request.action == Action::kRecordEvent;
    if (is_mark) marks.push_back(step);
    if (!is_mark && (!call.by_student || !marks.empty())) break;
  }
  return marks;
}

Finding keeps_to_its_stream(const Recording& recording, int step) {
  const std::vector<int> before = marks_beside(recording, step, -1);
  const std::vector<int> after = marks_beside(recording, step, 1);
  const auto precedes = [&](int mark) { return ordered(recording, mark, step); };
  const auto follows = [&](int mark) { return ordered(recording, step, mark); };
  if (before.empty() || after.empty() ||
      (std::ranges::any_of(before, precedes) && std::ranges::any_of(after, follows))) {
    return passed();
  }
  const bool in_default = recording.call_of(step).stream == kLegacyStream;
  return failed(in_default ? Cause::kDefaultStream : Cause::kTaskRule,
                "Expected the work to take its turn in the stream that the function was given.",
                recording.line_of(step),
                fmt::format("{} went into {} stream, and can race with the caller's work.",
                            recording.label(step), in_default ? "the default" : "another"));
}

std::string describe(const Recording& recording, const Race& race) {
  const auto verb = [](bool writes) { return writes ? "writes" : "reads"; };
  const std::string first = recording.label(race.first);
  const std::string second = recording.label(race.second);
  if (race.buffer != kNone) {
    return fmt::format("Nothing makes {0} wait for {1}. {0} {2} {3}, and {1} {4} it.", second,
                       first, verb(race.second_writes), recording.trace().buffers[race.buffer].name,
                       verb(race.first_writes));
  }
  // Neither the memory nor a copy has a name, so the lines have to tell the two apart.
  if (!recording.call_of(race.second).by_student) {
    return fmt::format("Nothing makes {0} wait for this {1}, which {2} memory that {0} {3}.",
                       second, first, verb(race.first_writes), verb(race.second_writes));
  }
  const Line line = recording.line_of(race.first);
  return fmt::format(
      "This {} {} memory that an earlier {}{} {}, and nothing makes it wait for that.", second,
      verb(race.second_writes), first, line ? fmt::format(", on line {},", line.number) : "",
      verb(race.first_writes));
}

Finding results_are_right(const Trace& trace) {
  const std::vector<std::uint64_t> expected = expected_digests(trace);
  for (int buffer = 0; buffer < std::ssize(expected); ++buffer) {
    if (trace.buffers[buffer].digest == expected[buffer]) continue;
    const bool needs_clearing = std::ranges::any_of(
        trace.jobs, [&](const JobInfo& job) { return job.clears_output && job.output == buffer; });
    return failed(
        Cause::kWrongResult,
        fmt::format("Every job ran, but the values in {} are wrong. {}", trace.buffers[buffer].name,
                    needs_clearing ? "Was all of it zero at the start, and were the jobs in order?"
                                   : "Were the jobs in order?"));
  }
  return passed();
}

// Anything can write a stamp. Without the launch, nothing would know of the job's order or grid.
Finding stamps_have_launches(const Recording& recording) {
  for (int job = 0; job < std::ssize(recording.trace().jobs); ++job) {
    const JobInfo& info = recording.trace().jobs[job];
    if (info.own_kernel ||
        recording.executions_of(job).size() <= recording.steps_of_job(job).size()) {
      continue;
    }
    return failed(Cause::kMissingWork,
                  fmt::format("{} left stamps, but no kernel of the course's was launched for it.",
                              info.name));
  }
  return passed();
}

}  // namespace

Finding ran_cleanly(const Recording& recording) {
  const Trace& trace = recording.trace();
  if (!trace.unsupported.empty()) {
    return {Status::kInconclusive,
            fmt::format("The model cannot run {}. Check this task on a GPU.", trace.unsupported)};
  }
  const auto fault = std::ranges::find_if(trace.calls, is_fault);
  if (fault != trace.calls.end()) return blame(*fault);
  if (trace.failure && trace.failure->cause == Cause::kCudaError) {
    // The student's code took one of the two answers for an error.
    const auto last = std::ranges::find_if(trace.calls | std::views::reverse,
                                           [](const Call& call) { return !call.error.empty(); });
    if (last != trace.calls.rend()) return blame(*last);
  }
  if (trace.failure) {
    const auto& [cause, message, line, frames] = *trace.failure;
    return failed(cause, message, line, !line ? "" : "The program was at this line.");
  }
  if (trace.dropped_records > 0) {
    return {Status::kInconclusive,
            fmt::format("The recorder lost {} records.", trace.dropped_records)};
  }
  return stamps_have_launches(recording);
}

Finding race_free(const Recording& recording) {
  const std::optional<Race> race = find_race(recording);
  if (!race) return passed();
  const Line line = recording.line_of(race->second);
  return failed(Cause::kRace,
                "The result depends on timing, whether or not it came out right this time.",
                line ? line : recording.line_of(race->first), describe(recording, *race));
}

Finding work_is_right(const Recording& recording) {
  const Trace& trace = recording.trace();
  // A job that ran in place of another spoils a result. That is the mistake to report.
  for (const int job : recording.jobs()) {
    if (std::ssize(recording.executions_of(job)) > trace.rounds) {
      return miscounted(recording, job, Cause::kWrongResult);
    }
  }
  for (const int job : recording.jobs()) {
    if (std::ssize(recording.executions_of(job)) < trace.rounds) {
      return miscounted(recording, job, Cause::kMissingWork);
    }
  }
  if (Finding race = race_free(recording); !race.holds()) return race;
  for (int step = 0; step < std::ssize(recording.steps()); ++step) {
    if (recording.steps()[step].job() == kNone) continue;
    if (Finding grid = has_its_grid(recording, step); !grid.holds()) return grid;
    if (!recording.call_of(step).by_student) continue;
    if (Finding stream = keeps_to_its_stream(recording, step); !stream.holds()) return stream;
  }
  if (std::ranges::any_of(trace.jobs, &JobInfo::own_kernel)) {
    if (Finding stamps = stamps_are_right(recording); !stamps.holds()) return stamps;
    for (const int launch : launches_by_student(recording)) {
      if (Finding stream = keeps_to_its_stream(recording, launch); !stream.holds()) return stream;
    }
  }
  return results_are_right(trace);
}

Finding only_course_kernels(const Recording& recording) {
  for (const Call* call : student_calls(recording, Action::kKernel)) {
    if (call->request.job == kNone && call->request.target == 0) {
      return failed(
          Cause::kTaskRule, "This task allows only the course's kernels.", call->line,
          fmt::format("The checks cannot tell what {} reads and writes.", call->request.kernel));
    }
  }
  return passed();
}

Finding rule(bool kept, std::string broken, Line line) {
  if (kept) return passed();
  if (!line) return failed(Cause::kTaskRule, std::move(broken));
  return failed(Cause::kTaskRule, "The answer breaks a rule of the task.", line, std::move(broken));
}

Finding answer_is(std::string_view what, std::int64_t answer, std::int64_t truth) {
  if (answer == truth) return passed(fmt::format("{}: {}.", what, truth));
  return failed(Cause::kWrongResult,
                fmt::format("{}: you answered {}, and it was {}.", what, answer, truth));
}

std::vector<const Call*> student_calls(const Recording& recording, Action action) {
  std::vector<const Call*> calls;
  for (const Call& call : recording.trace().calls) {
    if (call.by_student && call.request.action == action && call.error.empty()) {
      calls.push_back(&call);
    }
  }
  return calls;
}

}  // namespace overlap
