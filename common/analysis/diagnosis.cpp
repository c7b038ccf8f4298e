#include "common/analysis/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/analysis/holds.h"

namespace overlap {
namespace {

// The step on the path that is in the legacy stream, preferring one of the student's.
int legacy_step(const Recording& recording, const Hop& hop) {
  const auto rank = [&](int step) {
    const Call& call = recording.call_of(step);
    return std::pair(call.stream == kLegacyStream, call.by_student);
  };
  return rank(hop.from) > rank(hop.to) ? hop.from : hop.to;
}

Diagnosis blame_default_stream(const Recording& recording, int culprit, int first, int second) {
  const std::string name = recording.label(culprit);
  const std::string effect =
      culprit == second  ? fmt::format("so it waited for {}.", recording.label(first))
      : culprit == first ? fmt::format("so {} waited for it.", recording.label(second))
                         : fmt::format("so it waited for {}, and {} waited for it.",
                                       recording.label(first), recording.label(second));
  return {Cause::kDefaultStream, recording.line_of(culprit),
          fmt::format("{} ran in the default stream, {}", name, effect),
          culprit == second ? first : culprit};
}

// The operations that had been issued, and had not started, when `call` began.
std::ptrdiff_t queued_at(const Trace& trace, const Call& call) {
  return std::ranges::count_if(trace.operations, [&](const Operation& operation) {
    return operation.call != kNone && trace.calls[operation.call].start < call.start &&
           operation.start > call.start;
  });
}

// The host was elsewhere: `late` was issued only after `resident` had ended.
std::optional<Diagnosis> explain_late_issue(const Recording& recording, int resident, int late) {
  const Operation* running = recording.operation_of(resident);
  const Call& issue = recording.call_of(late);
  if (running == nullptr || issue.end < running->end) return std::nullopt;
  const Nanos half = (running->end - running->start) / 2;
  for (const Call& call : recording.trace().calls) {
    const Nanos shared = std::min(call.end, running->end) - std::max(call.start, running->start);
    if (call.thread != issue.thread || shared <= half) continue;
    if (const auto queued = queued_at(recording.trace(), call);
        call.request.action == Action::kKernel && queued > kDeepQueue) {
      return Diagnosis{
          Cause::kLaunchQueueFull, call.line,
          fmt::format("The host blocked in this launch, with {} operations already queued "
                      "behind {}, so {} was issued too late.",
                      queued, recording.label(resident), recording.label(late))};
    }
    return Diagnosis{cause_of_wait(call), call.line,
                     fmt::format("{} did not return while {} ran, so {} was issued too late.",
                                 call.name, recording.label(resident), recording.label(late))};
  }
  return Diagnosis{Cause::kLaunchBound, recording.line_of(late),
                   fmt::format("The host issued {} only after {} had ended, though no CUDA call "
                               "held it up.",
                               recording.label(late), recording.label(resident))};
}

// Two copies have one name, and then their directions tell them apart.
std::string label_beside(const Recording& recording, int step, int other) {
  std::string label = recording.label(step);
  const Operation* operation = recording.operation_of(step);
  if (label != recording.label(other) || operation == nullptr ||
      operation->from_host == operation->to_host) {
    return label;
  }
  return operation->to_host ? "a download" : "an upload";
}

// A query that follows a wait for the same work, as cudaEventElapsedTime does, is not to blame.
std::vector<Hop> by_the_first_wait(const Recording& recording, const std::vector<Hop>& path) {
  const auto from_a_poll = [&](const Hop& hop) { return recording.call_of(hop.from).polls; };
  if (std::ranges::none_of(path, from_a_poll)) return path;
  const int wait = host_wait_behind(recording, path.front().from);
  if (wait == kNone || !ordered(recording, wait, path.back().to)) return path;
  std::vector<Hop> detour = path_between(recording, path.front().from, wait);
  std::ranges::copy(path_between(recording, wait, path.back().to), std::back_inserter(detour));
  return detour;
}

}  // namespace

Diagnosis unexplained(const std::string& what, Line line) {
  return {Cause::kUnknown, line, fmt::format("The trace does not show what {} waited for.", what)};
}

Cause cause_of_wait(const Call& call) {
  const Action action = call.request.action;
  if (action == Action::kCopy) return call.synchronous ? Cause::kHostSync : Cause::kPageableCopy;
  const bool says_so = action == Action::kSyncStream || action == Action::kSyncEvent ||
                       action == Action::kSyncDevice || action == Action::kHostFunction;
  return says_so ? Cause::kHostSync : Cause::kImplicitSync;
}

Diagnosis explain_host_wait(const Recording& recording, int step, int wait) {
  const Call& call = recording.call_of(wait);
  const Cause cause = cause_of_wait(call);
  const bool own_copy = recording.steps()[step].call == recording.steps()[wait].call;
  return {cause, call.line,
          fmt::format("{}{} {} until {} had ended.", call.name,
                      cause == Cause::kPageableCopy ? ", with pageable memory," : "",
                      call.polls ? "was polled" : "made the host wait",
                      own_copy ? "the copy" : recording.label(step)),
          wait};
}

Diagnosis explain_order(const Recording& recording, std::span<const Hop> path) {
  const int first = path.front().from;
  const int second = path.back().to;
  const std::string earlier = label_beside(recording, first, second);
  const std::string later = label_beside(recording, second, first);
  const Hop& hop = *std::ranges::max_element(path, {}, &Hop::link);
  switch (hop.link) {
    case Link::kStreamOrder:
      return {Cause::kStreamOrder, recording.line_of(second),
              fmt::format("{} went into the same stream as {}, and a stream runs in order.", later,
                          earlier),
              first};
    case Link::kGraphEdge:
      return {Cause::kStreamOrder, recording.line_of(second),
              fmt::format("The graph's edges put {} after {}.", later, earlier), first};
    case Link::kEventWait:
      return {Cause::kEventWait, recording.line_of(hop.to),
              fmt::format("{} is behind a wait for an event that was recorded after {}.", later,
                          earlier),
              first};
    case Link::kDefaultStream:
      return blame_default_stream(recording, legacy_step(recording, hop), first, second);
    default:
      break;
  }
  // A plain cudaMemcpy waits for other streams only because it is in the default stream.
  const auto legacy = std::ranges::find(path, Link::kDefaultStream, &Hop::link);
  if (legacy != path.end() && recording.call_of(hop.from).synchronous &&
      recording.call_of(first).stream != kLegacyStream) {
    return blame_default_stream(recording, hop.from, first, second);
  }
  Diagnosis diagnosis = explain_host_wait(recording, first, hop.from);
  diagnosis.message += fmt::format(" Only then was {} issued.", later);
  return diagnosis;
}

Diagnosis explain_absence(const Recording& recording, std::span<const int> residents, int late) {
  std::vector<Hop> shortest;
  for (const int resident : residents) {
    std::vector<Hop> path = path_between(recording, resident, late);
    // Two threads' calls can take effect in the other order than the one in which they began.
    if (late < resident && recording.call_of(resident).start < recording.call_of(late).end) {
      const std::vector<Hop> reversed = path_between(recording, late, resident);
      if (!reversed.empty())
        path = {{resident, late, std::ranges::max(reversed, {}, &Hop::link).link}};
    }
    if (!path.empty() && (shortest.empty() || path.size() < shortest.size())) {
      shortest = std::move(path);
    }
  }
  if (!shortest.empty()) return explain_order(recording, by_the_first_wait(recording, shortest));
  if (!residents.empty()) {
    if (auto diagnosis = explain_late_issue(recording, residents.front(), late)) return *diagnosis;
  }
  return Holds(recording).explain(late).value_or(
      unexplained(recording.label(late), recording.line_of(late)));
}

}  // namespace overlap
