#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/analysis/order.h"
#include "common/analysis/own_kernels.h"
#include "common/analysis/residency.h"
#include "common/checks/claims.h"

namespace overlap {
namespace {

std::string names_of(const Recording& recording, const std::vector<int>& jobs, int parties) {
  const auto& all = recording.trace().jobs;
  if (parties == 2 && jobs.size() == 2) {
    return fmt::format("{} and {}", all[jobs[0]].name, all[jobs[1]].name);
  }
  return fmt::format("{} jobs", parties);
}

// Looks at the moment before the first of the executions gave up waiting for the others.
Finding missed_meeting(const Recording& recording, const std::vector<const Execution*>& executions,
                       const std::string& expected, bool any_would_do) {
  Nanos gave_up_at = std::numeric_limits<Nanos>::max();
  for (const Execution* execution : executions) {
    if (execution->gave_up) gave_up_at = std::min(gave_up_at, first_end(*execution));
  }
  const auto step_of = [&](const Execution* execution) { return recording.step_of(*execution); };
  std::vector<const Execution*> residents;
  std::vector<const Execution*> absent;
  for (const Execution* execution : executions) {
    if (span_of(*execution).end < gave_up_at) continue;
    (last_start(*execution) < gave_up_at ? residents : absent).push_back(execution);
  }
  std::ranges::stable_sort(residents, {}, step_of);
  std::ranges::stable_sort(absent, {}, step_of);
  if (any_would_do) {
    // Most of the absent ones were meant to wait. Explain one that was not, if there is one.
    std::ranges::stable_partition(absent, [&](const Execution* late) {
      return step_of(late) != kNone && std::ranges::none_of(residents, [&](const Execution* other) {
               return ordered(recording, step_of(other), step_of(late));
             });
    });
  }
  if (absent.empty()) {
    return failed_because(recording, fmt::format("{} were released before they met.", expected),
                          {});
  }
  const std::size_t present = residents.size();
  std::string message = fmt::format("Expected {} to be resident together. {}", expected,
                                    present == 0   ? "Not even one had all its blocks there."
                                    : present == 1 ? "At most 1 was."
                                                   : fmt::format("At most {} were.", present));
  return failed_because(recording, std::move(message),
                        explain_absence(recording, residents, *absent.front()));
}

}  // namespace

Finding never_ran(const Recording& recording, int job) {
  return failed(Cause::kMissingWork,
                fmt::format("{} never ran.", recording.trace().jobs[job].name));
}

Finding failed_because(const Recording& recording, std::string message, Diagnosis diagnosis) {
  const std::optional<Control>& control = recording.trace().control;
  if (diagnosis.cause == Cause::kUnknown && control &&
      (!control->filled_the_gpu || control->longest_pause > 0)) {
    return {Status::kInconclusive,
            message + " But the GPU is too busy to tell: the course's own control run " +
                (control->filled_the_gpu ? "had to take turns on it." : "could not fill it.")};
  }
  return failed(diagnosis.cause, std::move(message), diagnosis.line, std::move(diagnosis.message));
}

Finding resident_together(const Recording& recording, const std::vector<int>& jobs, int parties) {
  if (parties == 0) parties = static_cast<int>(jobs.size());
  std::vector<const Execution*> executions;
  std::vector<Interval> spans;
  for (const int job : jobs) {
    if (recording.executions_of(job).empty()) return never_ran(recording, job);
    for (const Execution* execution : recording.executions_of(job)) {
      executions.push_back(execution);
      spans.push_back(span_of(*execution));
    }
  }
  const std::string expected = names_of(recording, jobs, parties);
  if (std::ranges::any_of(executions, &Execution::gave_up)) {
    return missed_meeting(recording, executions, expected, parties < std::ssize(jobs));
  }
  // The stamps must agree, or the scenario has forgotten to give the jobs a meeting.
  if (const int peak = peak_overlap(spans); peak < parties) {
    return failed(Cause::kUnknown, fmt::format("Expected {} to be resident together. The stamps "
                                               "show at most {}.",
                                               expected, peak));
  }
  return passed(fmt::format("{} were resident together.", expected));
}

Finding independent(const Recording& recording, int first, int second) {
  for (const int job : {first, second}) {
    if (recording.steps_of_job(job).empty()) return never_ran(recording, job);
  }
  const int earlier = recording.steps_of_job(first).front();
  const int later = recording.steps_of_job(second).front();
  const std::vector<Hop> path = path_between(recording, earlier, later);
  if (path.empty()) return passed();
  return failed_because(recording,
                        fmt::format("Expected {} not to depend on {}.", recording.label(later),
                                    recording.label(earlier)),
                        explain_order(recording, path));
}

Finding overtook(const Recording& recording, int urgent, int bulk) {
  for (const int job : {urgent, bulk}) {
    if (recording.executions_of(job).empty() || recording.steps_of_job(job).empty()) {
      return never_ran(recording, job);
    }
  }
  const Execution& crowd = *recording.executions_of(bulk).front();
  const int ahead = waves_of(crowd, span_of(*recording.executions_of(urgent).front()).start);
  const int urgent_step = recording.steps_of_job(urgent).front();
  const int bulk_step = recording.steps_of_job(bulk).front();
  const std::string observed =
      fmt::format("{} started after {} of the {} waves of {}.", recording.label(urgent_step), ahead,
                  waves_of(crowd), recording.label(bulk_step));
  // One wave of slack, for a launch that reaches the GPU just as the second wave starts.
  if (ahead <= 2 && ahead < waves_of(crowd)) return passed(observed);
  return failed_because(recording, "Expected the urgent work to get in within a wave. " + observed,
                        explain_absence(recording, {&bulk_step, 1}, urgent_step));
}

}  // namespace overlap
