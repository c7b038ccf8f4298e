#include <fmt/format.h>

#include <algorithm>

#include "common/analysis/order.h"
#include "common/checks/claims.h"

namespace overlap {
namespace {

// Whether a host function of the student's followed the step, and ran before the student returned.
bool called_back(const Recording& recording, int step) {
  std::vector<int> callbacks;
  for (int later = step + 1; later < std::ssize(recording.steps()); ++later) {
    const Call& call = recording.call_of(later);
    if (call.request.action == Action::kHostFunction) callbacks.push_back(later);
    if (call.by_student) continue;
    return std::ranges::any_of(callbacks, [&](int callback) {
      return recording.done_at(callback) <= call.start && ordered(recording, step, callback);
    });
  }
  return false;
}

}  // namespace

Finding returned_without_waiting_for(const Recording& recording, int held) {
  if (recording.steps_of_job(held).empty() || recording.executions_of(held).empty()) {
    return never_ran(recording, held);
  }
  const int step = recording.steps_of_job(held).front();
  const std::string expected = fmt::format(
      "Expected the function to return while {} was still "
      "running. It did not.",
      recording.label(step));
  if (const int wait = host_wait_behind(recording, step); wait != kNone) {
    return failed_because(recording, expected, explain_host_wait(recording, step, wait));
  }
  if (!recording.executions_of(held).front()->gave_up) return passed();
  // A missed rendezvous releases the gates too. That is another check's to report.
  const Trace& trace = recording.trace();
  if (std::ranges::any_of(trace.executions, [&](const Execution& execution) {
        return execution.gave_up && trace.jobs[execution.job].meeting != kNone;
      })) {
    return passed();
  }
  const Operation* running = recording.operation_of(step);
  for (const Call& call : trace.calls) {
    if (running == nullptr || !call.by_student) continue;
    if (2 * (call.end - call.start) > running->end - running->start) {
      return failed(cause_of_wait(call), expected, call.line,
                    call.name + " kept the host waiting.");
    }
  }
  return failed_because(recording, expected + " No CUDA call was to blame: does it sleep or spin?",
                        {});
}

Finding waited_for(const Recording& recording, const std::vector<int>& jobs) {
  for (const int job : jobs) {
    for (const int step : recording.steps_of_job(job)) {
      if (host_wait_behind(recording, step) != kNone || called_back(recording, step)) continue;
      return failed(
          Cause::kRace, "The function returned before its work was known to be done.",
          recording.line_of(step),
          fmt::format("{} was launched, and the host never waited for it.", recording.label(step)));
    }
  }
  return passed();
}

}  // namespace overlap
