// Causes inside the driver and the GPU: connections, the grid limit, and room on the SMs.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "common/analysis/diagnosis.h"
#include "common/analysis/residency.h"
#include "common/rules/sm_room.h"

namespace overlap {
namespace {

// A launch that nothing holds starts well within this.
constexpr Nanos kShortestHold = 50 * kMicrosecond;

std::optional<Diagnosis> at_the_grid_limit(const Recording& recording, int step, Interval held) {
  const int resident = kernels_resident_at(recording.trace(), (held.start + held.end) / 2);
  if (resident < kResidentGridLimit) return std::nullopt;
  return Diagnosis{Cause::kGridLimit, recording.line_of(step),
                   fmt::format("{} waited because {} kernels were resident, the most that the GPU "
                               "can hold.",
                               recording.label(step), resident)};
}

// A connection is a queue that several streams share. It stalls at an entry that has to wait.
std::optional<Diagnosis> on_a_shared_connection(const Recording& recording, int step,
                                                Interval held) {
  const Trace& trace = recording.trace();
  const int own_stream = recording.call_of(step).stream;
  std::map<int, int> connections;  // Where each stream was last seen. A stream can move.
  for (int earlier = 0; earlier < step; ++earlier) {
    const Call& call = recording.call_of(earlier);
    if (recording.steps()[earlier].request != &call.request) continue;
    const Operation* operation = recording.operation_of(earlier);
    if (operation != nullptr) {
      connections[call.stream] =
          operation->action == Action::kKernel ? operation->connection : kNone;
    }
    const auto connection = connections.find(call.stream);
    if (call.stream == own_stream || connection == connections.end() ||
        connection->second != recording.operation_of(step)->connection) {
      continue;
    }
    const bool records = call.request.action == Action::kRecordEvent;
    if (records && !trace.events[call.event].timed) continue;
    const Nanos freed = recording.ready_at(earlier);
    if (freed < (held.start + held.end) / 2 || freed > held.end + kShortestHold) continue;
    return Diagnosis{
        Cause::kSharedConnection, recording.line_of(earlier),
        fmt::format("{} was queued on the same connection as another stream, behind {} that had to "
                    "wait for that stream's earlier work.",
                    recording.label(step),
                    records ? "the record of a timing event"
                            : fmt::format("an entry ({})", recording.label(earlier)))};
  }
  return std::nullopt;
}

// The SMs as they stood while a kernel still had blocks waiting.
class Snapshot {
 public:
  Snapshot(const Recording& recording, int step, const Execution& waiting, Nanos ready)
      : recording_(recording), step_(step), waiting_(waiting) {
    // Just before the first block ended: until then, nothing could have made more room.
    for (const Execution& other : recording.trace().executions) {
      for (const BlockStamp& block : other.blocks) {
        if (block.end > ready + kShortestHold) moment_ = std::min(moment_, block.end - 1);
      }
    }
    for (const Execution& other : recording.trace().executions) add(other);
  }

  [[nodiscard]] std::optional<Diagnosis> explain() const {
    if (last_start(waiting_) <= moment_ || sms_.empty()) return std::nullopt;
    if (auto diagnosis = behind_an_earlier_grid()) return diagnosis;
    if (passed_over() || std::ssize(sms_) < recording_.device().sm_count) return std::nullopt;
    const Operation& kernel = *recording_.operation_of(step_);
    const Resources needs = needs_of(kernel);
    const Sm* with_room = nullptr;
    for (const auto& [id, sm] : sms_) {
      if (blocks_that_fit(sm.room, needs) == 0) continue;
      if (accepts_carveout({kernel.carveout_bytes, kernel.carveout_fixed}, sm.carveout_bytes))
        return std::nullopt;
      with_room = &sm;
    }
    return with_room == nullptr ? no_room(needs) : locked_out(*with_room);
  }

 private:
  struct Sm {
    Resources room;
    int carveout_bytes = 0;
    int resident_step = kNone;  // The one that set the carve-out.
  };

  [[nodiscard]] Resources needs_of(const Operation& kernel) const {
    return block_needs(recording_.device(), kernel.threads, kernel.registers, kernel.shared_bytes);
  }

  void add(const Execution& execution) {
    const int step = recording_.step_of(execution);
    const Operation* kernel = step == kNone ? nullptr : recording_.operation_of(step);
    if (kernel == nullptr) return;
    const Resources needs = needs_of(*kernel);
    for (const BlockStamp& block : execution.blocks) {
      if (block.start > moment_ || block.end <= moment_) continue;
      Sm& sm = sms_.try_emplace(block.sm, Sm{sm_capacity(recording_.device())}).first->second;
      sm.room -= needs;
      if (kernel->carveout_bytes >= sm.carveout_bytes) sm = {sm.room, kernel->carveout_bytes, step};
    }
  }

  [[nodiscard]] std::optional<Diagnosis> behind_an_earlier_grid() const {
    const Nanos started = span_of(waiting_).start;
    for (const Execution& other : recording_.trace().executions) {
      const int step = recording_.step_of(other);
      if (step == kNone || span_of(other).start > moment_) continue;
      const int overtakers =
          blocks_started_before(other, started) - blocks_started_before(other, moment_);
      if (overtakers <= 0 || recording_.priority_of(step) > recording_.priority_of(step_)) continue;
      return Diagnosis{
          Cause::kBehindEarlierGrid, recording_.line_of(step_),
          fmt::format("{} (priority {}) waited while {} more blocks of {} (priority {}) took the "
                      "room that came free. Only a lower number overtakes.",
                      recording_.label(step_), recording_.priority_of(step_), overtakers,
                      recording_.label(step), recording_.priority_of(step))};
    }
    return std::nullopt;
  }

  // Whether a less urgent grid kept getting room. The GPU cannot have seen the launch by then.
  [[nodiscard]] bool passed_over() const {
    const Nanos well_before = span_of(waiting_).start - kShortestHold;
    return std::ranges::any_of(recording_.trace().executions, [&](const Execution& other) {
      return blocks_started_before(other, well_before) > blocks_started_before(other, moment_);
    });
  }

  [[nodiscard]] Diagnosis no_room(const Resources& needs) const {
    struct Kind {
      int Resources::* amount;
      const char* name;
    };
    std::string shortage = "more than any one SM had free";
    for (const auto& [amount, name] :
         {Kind{&Resources::blocks, "block slot"},
          Kind{&Resources::shared_bytes, "bytes of shared memory"},
          Kind{&Resources::registers, "registers"}, Kind{&Resources::threads, "threads"}}) {
      int most = 0;
      for (const auto& [id, sm] : sms_) most = std::max(most, sm.room.*amount);
      if (most < needs.*amount) {
        shortage = fmt::format("{} {}, and no SM had more than {} free", needs.*amount, name, most);
      }
    }
    const Line line = recording_.line_of(step_);
    const int resident = sms_.begin()->second.resident_step;
    return {Cause::kNoSmRoom, line ? line : recording_.line_of(resident),
            fmt::format("{} of the {} blocks of {} had to wait: each needs {}. Resident blocks are "
                        "never pushed out.",
                        std::ssize(waiting_.blocks) - blocks_started_before(waiting_, moment_),
                        waiting_.blocks.size(), recording_.label(step_), shortage)};
  }

  [[nodiscard]] Diagnosis locked_out(const Sm& sm) const {
    return {
        Cause::kCarveout, recording_.line_of(sm.resident_step),
        fmt::format("{} had room, but wants {} KiB of each SM set up as shared memory. {} had "
                    "every SM set to {} KiB, and an SM changes that only when it is empty.",
                    recording_.label(step_), recording_.operation_of(step_)->carveout_bytes / 1024,
                    recording_.label(sm.resident_step), sm.carveout_bytes / 1024)};
  }

  const Recording& recording_;
  int step_;
  const Execution& waiting_;
  Nanos moment_ = std::numeric_limits<Nanos>::max();
  std::map<int, Sm> sms_;
};

}  // namespace

std::optional<Diagnosis> explain_hold(const Recording& recording, int step) {
  const Operation* operation = recording.operation_of(step);
  if (operation == nullptr || operation->action != Action::kKernel) return std::nullopt;
  const Interval held{recording.ready_at(step), operation->start};
  if (held.end - held.start > kShortestHold) {
    if (auto diagnosis = at_the_grid_limit(recording, step, held)) return diagnosis;
    if (auto diagnosis = on_a_shared_connection(recording, step, held)) return diagnosis;
  }
  const Execution* execution = recording.execution_of_step(step);
  if (execution == nullptr) return std::nullopt;
  // The clocks differ, but the length of the hold is the same on both.
  const Nanos ready = span_of(*execution).start - (held.end - held.start);
  return Snapshot(recording, step, *execution, ready).explain();
}

}  // namespace overlap
