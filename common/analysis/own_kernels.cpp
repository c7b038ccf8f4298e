#include "common/analysis/own_kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/analysis/residency.h"

namespace overlap {
namespace {

// A grid that was too large for its job leaves empty stamps before its own.
Interval stamped_span(const Execution& execution) {
  Execution stamped = execution;
  std::erase_if(stamped.blocks, [](const BlockStamp& block) { return block.end == block.start; });
  return span_of(stamped.blocks.empty() ? execution : stamped);
}

Nanos first_launch(const Trace& trace) {
  const auto kernel = std::ranges::find(trace.operations, Action::kKernel, &Operation::action);
  if (kernel != trace.operations.end()) return kernel->start;
  const auto graph = std::ranges::find(trace.calls, Action::kLaunchGraph,
                                       [](const Call& call) { return call.request.action; });
  return graph == trace.calls.end() ? 0 : graph->end;
}

// Nothing that the GPU lacked can have held it, so it was told to wait.
bool waited_with_room(const Recording& recording, const std::vector<const Execution*>& residents,
                      const Execution& late) {
  std::set<int> busy_sms;
  bool followed_one = false;
  for (const Execution* resident : residents) {
    busy_sms.merge(sms_of(*resident));
    followed_one = followed_one || first_end(*resident) <= span_of(late).start;
  }
  return followed_one && std::ssize(busy_sms) < recording.device().sm_count;
}

}  // namespace

Trace with_unseen_runs(Trace trace) {
  if (trace.executions.empty() || std::ranges::none_of(trace.jobs, &JobInfo::own_kernel)) {
    return trace;
  }
  std::set<int> seen;
  for (const Step& step : steps_of(trace)) {
    if (step.operation != kNone) seen.insert(step.job());
  }
  const Nanos shift = first_launch(trace) - stamped_span(trace.executions.front()).start;
  for (const Execution& execution : trace.executions) {
    const JobInfo& job = trace.jobs[execution.job];
    if (!job.own_kernel || seen.contains(execution.job)) continue;
    const Interval span = stamped_span(execution);
    trace.operations.push_back({.action = Action::kKernel,
                                .kernel = job.name,
                                .start = span.start + shift,
                                .end = span.end + shift,
                                .blocks = std::ssize(execution.blocks),
                                .threads = job.threads});
  }
  std::ranges::stable_sort(trace.operations, {}, &Operation::start);
  return trace;
}

std::vector<int> launches_by_student(const Recording& recording) {
  std::vector<int> launches;
  for (int step = 0; step < std::ssize(recording.steps()); ++step) {
    const Call& call = recording.call_of(step);
    if (call.by_student && call.request.action == Action::kKernel) launches.push_back(step);
  }
  return launches;
}

Diagnosis explain_absence(const Recording& recording,
                          const std::vector<const Execution*>& residents, const Execution& late) {
  if (const int step = recording.step_of(late); step != kNone) {
    std::vector<int> steps;
    steps.reserve(residents.size());
    for (const Execution* resident : residents) steps.push_back(recording.step_of(*resident));
    std::erase(steps, kNone);
    return explain_absence(recording, steps, step);
  }
  const std::vector<int> launches = launches_by_student(recording);
  const std::string& name = recording.trace().jobs[late.job].name;
  if (launches.empty() || !waited_with_room(recording, residents, late)) {
    return unexplained(name);
  }
  const bool starts_early = recording.call_of(launches.back()).request.starts_early;
  const std::vector<Hop> path = path_between(recording, launches.front(), launches.back());
  if (!starts_early && !path.empty()) return explain_order(recording, path);
  const char* ways = starts_early ? "This launch allows an early start. So the trigger came too "
                                    "late, the wait came too soon, or one kernel ran both."
                                  : "So this kernel put them in order: in one of the device's "
                                    "streams, by a tail launch, or by running both itself.";
  return {Cause::kStreamOrder, recording.line_of(launches.back()),
          fmt::format("{} started only after {} had ended, though SMs were idle. {}", name,
                      recording.trace().jobs[residents.front()->job].name, ways)};
}

}  // namespace overlap
