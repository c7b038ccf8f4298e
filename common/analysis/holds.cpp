#include "common/analysis/holds.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "common/analysis/sm_snapshot.h"
#include "common/rules/sm_room.h"

namespace overlap {
namespace {

Nanos middle_of(Interval interval) { return (interval.start + interval.end) / 2; }

}  // namespace

Holds::Holds(const Recording& recording)
    : recording_(recording),
      index_(recording.trace().operations),
      stalls_(recording.steps().size(), kNone),
      first_launches_(recording.steps().size()) {
  find_stalls();
  const auto& environment = recording.trace().environment;
  const auto loading = environment.find("CUDA_MODULE_LOADING");
  if (loading != environment.end() && loading->second == "EAGER") return;
  std::unordered_set<std::string_view> seen;
  for (int step = 0; step < std::ssize(recording.steps()); ++step) {
    const Operation* operation = recording.operation_of(step);
    first_launches_[step] = operation != nullptr && seen.insert(operation->kernel).second;
  }
}

// A connection is a queue that several streams share. It stalls at an entry that has to wait.
void Holds::find_stalls() {
  std::unordered_map<int, int> connection_of;  // Where each stream was last seen. Streams move.
  std::unordered_map<int, int> longest_waiter;
  for (int step = 0; step < std::ssize(recording_.steps()); ++step) {
    const Call& call = recording_.call_of(step);
    if (recording_.steps()[step].request != &call.request) continue;
    const Operation* operation = recording_.operation_of(step);
    if (operation != nullptr) connection_of[call.stream] = operation->connection;
    const bool timed_record =
        call.request.action == Action::kRecordEvent && recording_.trace().events[call.event].timed;
    const bool is_entry =
        operation != nullptr || timed_record || call.request.action == Action::kHostFunction;
    const auto connection = connection_of.find(call.stream);
    if (!is_entry || connection == connection_of.end()) continue;
    const auto [waiter, is_first] = longest_waiter.try_emplace(connection->second, step);
    if (is_first) continue;
    stalls_[step] = waiter->second;
    if (recording_.ready_at(step) > recording_.ready_at(waiter->second)) waiter->second = step;
  }
}

Interval Holds::hold_of(int step) const {
  const Nanos start = recording_.operation_of(step)->start;
  return {std::min(start, std::max(recording_.ready_at(step), recording_.call_of(step).end)),
          start};
}

std::optional<Diagnosis> Holds::at_the_grid_limit(int step, Interval held) const {
  const int resident = index_.kernels_at(middle_of(held));
  if (resident < kResidentGridLimit) return std::nullopt;
  return Diagnosis{
      Cause::kGridLimit, recording_.line_of(step),
      fmt::format("{} waited because {} kernels were resident, the most that the GPU can hold.",
                  recording_.label(step), resident)};
}

std::optional<Diagnosis> Holds::on_a_shared_connection(int step, Interval held) const {
  const int entry = stalls_[step];
  if (entry == kNone) return std::nullopt;
  const Nanos freed = recording_.ready_at(entry);
  if (freed < middle_of(held) || freed > held.end + kShortestWait) return std::nullopt;
  const Action action = recording_.call_of(entry).request.action;
  const std::string name = action == Action::kRecordEvent    ? "the record of a timing event"
                           : action == Action::kHostFunction ? "a host function"
                                                             : recording_.label(entry);
  return Diagnosis{
      Cause::kSharedConnection, recording_.line_of(entry),
      fmt::format("{} shared a connection with another stream. It was queued behind {}, "
                  "which had to wait for that stream's earlier work.",
                  recording_.label(step), name),
      entry};
}

std::optional<Diagnosis> Holds::at_a_busy_copy_engine(int step, Interval held) const {
  const Operation& copy = *recording_.operation_of(step);
  // Twice, since one moment could fall in the gap between two copies.
  for (const Nanos moment : {middle_of(held), held.end - kShortestWait / 2}) {
    for (const int running : index_.running_at(moment)) {
      const Operation& other = recording_.trace().operations[running];
      const bool same_engine = recording_.device().copy_engines < 2 ||
                               (other.to_host == copy.to_host && other.from_host == copy.from_host);
      if (other.action != Action::kCopy || !same_engine) continue;
      return Diagnosis{Cause::kCopyEngine, recording_.line_of(step),
                       fmt::format("{} waited for the copy engine, which was moving {} bytes for "
                                   "another stream.",
                                   recording_.label(step), other.bytes),
                       recording_.step_of(running)};
    }
  }
  return std::nullopt;
}

std::optional<Diagnosis> Holds::while_loading(int step, Interval held) const {
  const int earlier = index_.started_by(held.end - 1);
  const Nanos drained = index_.latest_end_of_first(earlier);
  // It started when the device had run empty, though it had been ready for most of that work.
  if (!first_launches_[step] || drained < middle_of(held) || drained > held.end + kShortestWait) {
    return std::nullopt;
  }
  return Diagnosis{Cause::kLazyLoad, recording_.line_of(step),
                   fmt::format("This was the first launch of {}. CUDA loaded the kernel then, and "
                               "that waited for all the work on the device.",
                               recording_.label(step)),
                   recording_.step_of(earlier - 1)};
}

std::optional<Diagnosis> Holds::explain(int step) const {
  const Operation* operation = recording_.operation_of(step);
  if (operation == nullptr) return std::nullopt;
  const Interval held = hold_of(step);
  const bool started_late = held.end - held.start > kShortestWait;
  const bool is_kernel = operation->action == Action::kKernel;
  std::optional<Diagnosis> diagnosis;
  if (started_late && is_kernel) diagnosis = at_the_grid_limit(step, held);
  if (started_late && operation->action == Action::kCopy)
    diagnosis = at_a_busy_copy_engine(step, held);
  if (started_late && !diagnosis) diagnosis = on_a_shared_connection(step, held);
  if (diagnosis || !is_kernel) return diagnosis;
  // Stamps can also show that only some of a kernel's blocks were held.
  if (started_late || recording_.execution_of_step(step) != nullptr) {
    diagnosis = explain_lack_of_room(recording_, index_, step, held);
  }
  // A first launch would have waited whatever the carve-out was.
  if (started_late && (!diagnosis || diagnosis->cause == Cause::kCarveout)) {
    if (auto loading = while_loading(step, held)) return loading;
  }
  return diagnosis;
}

}  // namespace overlap
