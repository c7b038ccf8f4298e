#include "common/analysis/delays.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "common/analysis/holds.h"
#include "common/analysis/remarks.h"

namespace overlap {
namespace {

constexpr int kFewestLaunchBound = 50;

Nanos length_of(Interval interval) { return interval.end - interval.start; }

class Finder {
 public:
  explicit Finder(const Recording& recording)
      : recording_(recording), trace_(recording.trace()), holds_(recording) {
    delays_.waits.resize(trace_.operations.size());
    measure();
  }

  Delays find() && {
    for (int step = 0; step < std::ssize(recording_.steps()); ++step) {
      if (recording_.steps()[step].on_host) note_host_wait(step);
      if (recording_.operation_of(step) == nullptr) continue;
      note_late_issue(step);
      note_order(step);
      note_hold(step);
      note_slow_call(step);
    }
    rank();
    delays_.remarks = remarks_on(recording_, holds_.index());
    return std::move(delays_);
  }

 private:
  struct Group {
    Delay delay;
    std::vector<Interval> waits;
  };

  // What one host thread has been kept from, since it last issued work.
  struct Thread {
    std::vector<Hop> blocked_path;  // From the work that it waited for, to the step that waited.
    int full_queue = kNone;         // A launch that blocked, until work for another stream follows.
    Interval queue_wait{0, 0};
    bool synchronised = false;
  };

  [[nodiscard]] int stream_of(int step) const { return recording_.call_of(step).stream; }
  [[nodiscard]] bool is_kernel(int step) const {
    const Operation* operation = recording_.operation_of(step);
    return operation != nullptr && operation->action == Action::kKernel;
  }
  [[nodiscard]] bool ran_alone(int step) const {
    return !holds_.index().had_company(recording_.steps()[step].operation);
  }

  [[nodiscard]] bool nothing_overlapped(Interval interval) const {
    const OperationIndex& index = holds_.index();
    const std::vector<int> running = index.running_at((interval.start + interval.end) / 2);
    return std::ranges::none_of(running,
                                [&](int operation) { return index.had_company(operation); });
  }

  void measure() {
    std::vector<Interval> all;
    std::set<int> used_streams;
    for (const Operation& operation : trace_.operations) {
      all.push_back({operation.start, operation.end});
      delays_.span = std::max(delays_.span, operation.end - trace_.operations.front().start);
      // Just after its start: CUPTI can show a kernel starting as its predecessor ends.
      const Nanos moment = operation.start + std::min(5 * kMicrosecond, length_of(all.back()) / 2);
      delays_.peak_kernels = std::max(delays_.peak_kernels, holds_.index().kernels_at(moment));
    }
    delays_.busy = covered_time(std::move(all));
    int created = 0;
    for (const Call& call : trace_.calls) {
      // Libraries create streams that they may never use, so only the program's own lines count.
      created += call.line && call.name.find("StreamCreate") != std::string::npos ? 1 : 0;
      const Action action = call.request.action;
      const bool is_work =
          action == Action::kKernel || action == Action::kCopy || action == Action::kLaunchGraph;
      if (is_work && call.stream != kLegacyStream) used_streams.insert(call.stream);
    }
    has_idle_streams_ = created > std::ssize(used_streams);
  }

  void add(int step, Interval during, DelayKind kind, Diagnosis diagnosis) {
    Wait& wait = delays_.waits[recording_.steps()[step].operation];
    if (length_of(during) > length_of(wait.during))
      wait = {diagnosis.cause, diagnosis.culprit, during};
    // The lines of a launch-bound stretch, or of work that waits as it was told, are all one story.
    const bool by_line = kind == DelayKind::kAvoidable && diagnosis.cause != Cause::kLaunchBound;
    const Line line = by_line ? diagnosis.line : Line{};
    const std::tuple key{kind, diagnosis.cause, line.file, line.number};
    auto group = groups_.find(key);
    if (group == groups_.end())
      group = groups_.emplace(key, Group{{kind, std::move(diagnosis), step}}).first;
    group->second.waits.push_back(during);
  }

  // Back along the dependencies that ended last, to the work that this step really waited for.
  [[nodiscard]] std::vector<Hop> critical_path(int step) const {
    std::vector<Hop> path;
    for (int to = step; !recording_.steps()[to].after.empty();) {
      const Edge& edge = *std::ranges::max_element(
          recording_.steps()[to].after, {},
          [&](const Edge& each) { return recording_.done_at(each.from); });
      if (recording_.done_at(edge.from) <= recording_.call_of(step).start) break;
      path.push_back({edge.from, to, edge.link});
      to = edge.from;
      if (recording_.operation_of(to) == nullptr) continue;
      // Something brief in the default stream, or the call's own copy, only passes the wait on.
      const bool passes_on = recording_.steps()[to].call == recording_.steps()[step].call ||
                             (stream_of(to) == kLegacyStream && stream_of(step) != kLegacyStream);
      const bool waited = recording_.ready_at(to) - recording_.call_of(to).start > kShortestWait;
      if (!passes_on || !waited || recording_.steps()[to].node != kNone || path.size() > 8) break;
    }
    while (!path.empty() && recording_.operation_of(path.back().from) == nullptr) path.pop_back();
    std::ranges::reverse(path);
    return path;
  }

  [[nodiscard]] bool hoped_to_overlap(int first, int second, Cause cause) const {
    const bool kernels = is_kernel(first) && is_kernel(second);
    if (stream_of(first) == stream_of(second)) {
      const bool threads_differ =
          recording_.call_of(first).thread != recording_.call_of(second).thread;
      const bool in_graph = recording_.steps()[second].node != kNone;
      return kernels && !in_graph && (has_idle_streams_ || threads_differ) &&
             delays_.peak_kernels == 1;
    }
    if (cause == Cause::kEventWait) return kernels && delays_.peak_kernels == 1;
    // Setting up or reading back in the default stream is a common way to fork and to join.
    return cause == Cause::kDefaultStream && stream_of(first) != kLegacyStream &&
           (stream_of(second) != kLegacyStream || (kernels && ran_alone(first)));
  }

  void note_order(int step) {
    const Interval during{recording_.call_of(step).end, recording_.ready_at(step)};
    if (length_of(during) <= kShortestWait) return;
    const std::vector<Hop> path = critical_path(step);
    if (path.empty()) return;
    Diagnosis diagnosis = explain_order(recording_, path);
    const bool avoidable = hoped_to_overlap(path.front().from, step, diagnosis.cause);
    add(step, during, avoidable ? DelayKind::kAvoidable : DelayKind::kIntended,
        std::move(diagnosis));
  }

  void note_hold(int step) {
    const Interval held = holds_.hold_of(step);
    if (length_of(held) <= kShortestWait) return;
    std::optional<Diagnosis> diagnosis = holds_.explain(step);
    if (!diagnosis) {
      // With the device idle there was nothing to overlap with.
      if (holds_.index().running_at((held.start + held.end) / 2).empty()) return;
      diagnosis = unexplained(recording_.label(step), recording_.line_of(step));
    }
    const Cause cause = diagnosis->cause;
    const bool avoidable = (cause == Cause::kSharedConnection && is_kernel(step)) ||
                           cause == Cause::kCarveout || cause == Cause::kLazyLoad;
    add(step, held, avoidable ? DelayKind::kAvoidable : DelayKind::kCapacity,
        *std::move(diagnosis));
  }

  void note_host_wait(int step) {
    Thread& thread = threads_[recording_.call_of(step).thread];
    thread.synchronised = true;
    if (recording_.ready_at(step) - recording_.call_of(step).start <= kShortestWait) return;
    if (std::vector<Hop> path = critical_path(step); !path.empty())
      thread.blocked_path = std::move(path);
  }

  // Calls that hold the host although no rule promises it.
  void note_slow_call(int step) {
    const Call& call = recording_.call_of(step);
    const Operation& operation = *recording_.operation_of(step);
    Thread& thread = threads_[call.thread];
    ++issued_;
    if (operation.pageable && !call.synchronous && call.end - call.start > 4 * kShortestWait) {
      thread.blocked_path = {{step, step, Link::kStreamOrder}};
    } else if (call.end - call.start > 4 * kMicrosecond && recording_.steps()[step].node == kNone &&
               issued_ - holds_.index().started_by(call.start) > kDeepQueue && is_stuck(call)) {
      if (thread.full_queue == kNone) thread = {.full_queue = step, .queue_wait = {call.start, 0}};
      thread.queue_wait.end = call.end;
      if (thread.full_queue == step) queue_depth_ = issued_ - holds_.index().started_by(call.start);
    }
  }

  // A slow launch that returned just as an earlier one left the queue.
  [[nodiscard]] bool is_stuck(const Call& call) const {
    return call.end - call.start > kShortestWait &&
           holds_.index().started_by(call.end) > holds_.index().started_by(call.start);
  }

  void note_late_issue(int step) {
    const Call& call = recording_.call_of(step);
    Thread& thread = threads_[call.thread];
    if (thread.full_queue != kNone && stream_of(thread.full_queue) != call.stream &&
        !call.synchronous) {
      add(step, thread.queue_wait, DelayKind::kAvoidable,
          {Cause::kLaunchQueueFull, recording_.line_of(thread.full_queue),
           fmt::format("The host blocked in a launch, with {} already queued, so {} was issued "
                       "late to its own stream.",
                       queue_depth_ - 1, recording_.label(step)),
           thread.full_queue});
      thread.full_queue = kNone;
    }
    if (!thread.blocked_path.empty()) note_blocked(step, std::exchange(thread.blocked_path, {}));
    if (!std::exchange(thread.synchronised, false)) note_launch_gap(step);
  }

  void note_blocked(int step, std::vector<Hop> path) {
    const int waited_for = path.front().from;
    const int wait = path.back().to;
    const Call& blocking = recording_.call_of(wait);
    const Cause cause = cause_of_wait(blocking);
    path.push_back({wait, step, Link::kHostSync});
    const int stream = stream_of(step);
    const bool coupled = stream == stream_of(waited_for) || recording_.call_of(step).synchronous ||
                         (std::min(stream, stream_of(waited_for)) == kLegacyStream &&
                          trace_.streams[std::max(stream, stream_of(waited_for))].blocking);
    if (coupled) return;  // It would have waited for that work in any case.
    const bool avoidable =
        (cause != Cause::kHostSync ||
         (ran_alone(step) && nothing_overlapped({blocking.start, blocking.end})));
    add(step, {blocking.start, blocking.end},
        avoidable ? DelayKind::kAvoidable : DelayKind::kIntended, explain_order(recording_, path));
  }

  // The GPU stood empty for longer than the kernel then ran, waiting for the host's next launch.
  void note_launch_gap(int step) {
    const int index = recording_.steps()[step].operation;
    const Operation& operation = trace_.operations[index];
    if (index == 0 || recording_.steps()[step].node != kNone) return;
    const Interval gap{holds_.index().latest_end_of_first(index), operation.start};
    if (length_of(gap) < operation.end - operation.start || length_of(gap) > 4 * kShortestWait ||
        recording_.call_of(step).end < gap.start) {
      return;
    }
    add(step, gap, DelayKind::kAvoidable,
        {Cause::kLaunchBound, recording_.line_of(step),
         fmt::format("The GPU ran out of work between launches: {} took {:.1f} us, after a gap of "
                     "{:.1f} us. "
                     "Recording adds a few microseconds to each launch.",
                     recording_.label(step),
                     static_cast<double>(operation.end - operation.start) / 1e3,
                     static_cast<double>(length_of(gap)) / 1e3)});
  }

  void rank() {
    for (auto& [key, group] : groups_) {
      group.delay.operations = static_cast<int>(group.waits.size());
      group.delay.lost = covered_time(std::move(group.waits));
      const bool matters =
          group.delay.diagnosis.cause == Cause::kLaunchBound
              ? group.delay.operations >= kFewestLaunchBound && 2 * group.delay.lost > delays_.busy
              : group.delay.lost > std::max(2 * kShortestWait, delays_.busy / 30);
      // A line that is worth fixing also makes its own operation wait. That is only an echo.
      const Diagnosis& diagnosis = group.delay.diagnosis;
      const bool echoes = group.delay.kind == DelayKind::kIntended &&
                          std::ranges::any_of(delays_.ranked, [&](const Delay& listed) {
                            return listed.kind == DelayKind::kAvoidable &&
                                   listed.diagnosis.cause == diagnosis.cause &&
                                   listed.diagnosis.line.file == diagnosis.line.file &&
                                   listed.diagnosis.line.number == diagnosis.line.number;
                          });
      if (matters && !echoes) delays_.ranked.push_back(std::move(group.delay));
    }
    std::ranges::stable_sort(delays_.ranked, {},
                             [](const Delay& delay) { return std::pair(delay.kind, -delay.lost); });
  }

  const Recording& recording_;
  const Trace& trace_;
  Holds holds_;
  Delays delays_;
  std::map<std::tuple<DelayKind, Cause, int, int>, Group> groups_;
  std::map<int, Thread> threads_;
  bool has_idle_streams_ = false;
  int issued_ = 0;
  int queue_depth_ = 0;
};

}  // namespace

Delays find_delays(const Recording& recording) { return Finder(recording).find(); }

}  // namespace overlap
