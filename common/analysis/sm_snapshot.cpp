#include "common/analysis/sm_snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "common/rules/sm_room.h"

namespace overlap {
namespace {

Resources needs_of(const Device& device, const Operation& kernel) {
  return block_needs(device, kernel.threads, kernel.registers, kernel.shared_bytes);
}

struct Sm {
  Resources room;
  int carveout_bytes = 0;
  int resident_step = kNone;  // The one that set the carve-out.

  void add(const Recording& recording, int step) {
    const Operation& kernel = *recording.operation_of(step);
    room -= needs_of(recording.device(), kernel);
    if (kernel.carveout_bytes >= carveout_bytes) *this = {room, kernel.carveout_bytes, step};
  }
};

// Another grid that was given room while the kernel waited.
struct Overtaker {
  int step;
  std::int64_t blocks;
};

struct Snapshot {
  std::vector<Sm>
      sms;  // Every SM that it could use, or one that stands for all. Empty if one was idle.
  std::vector<Overtaker> overtakers;
  std::int64_t waiting_blocks = 0;
};

// Its blocks on these SMs. An empty set stands for the whole GPU.
Execution part_on(const std::set<int>& sms, Execution execution) {
  std::erase_if(execution.blocks,
                [&](const BlockStamp& block) { return !sms.empty() && !sms.contains(block.sm); });
  return execution;
}

Snapshot from_stamps(const Recording& recording, const Execution& waiting, Interval held) {
  // The driver says how many SMs a partition has. Only a kernel that reached them all shows which.
  std::set<int> partition = sms_of(waiting);
  if (std::ssize(partition) != recording.partition_size_of(recording.step_of(waiting))) {
    partition.clear();
  }
  // The clocks differ, but the length of the hold is the same on both.
  const Nanos started = span_of(waiting).start;
  const Nanos ready = started - (held.end - held.start);
  // Just before the first block ended: until then, nothing could have made more room.
  Nanos moment = std::numeric_limits<Nanos>::max();
  for (const Execution& other : recording.trace().executions) {
    for (const BlockStamp& block : other.blocks) {
      if (block.end > ready + kShortestWait) moment = std::min(moment, block.end - 1);
    }
  }
  Snapshot snapshot{.waiting_blocks =
                        std::ssize(waiting.blocks) - blocks_started_before(waiting, moment)};
  std::map<int, Sm> sms;
  for (const Execution& whole : recording.trace().executions) {
    const int step = recording.step_of(whole);
    if (step == kNone || recording.operation_of(step) == nullptr) continue;
    const Execution other = part_on(partition, whole);
    for (const BlockStamp& block : other.blocks) {
      if (block.start > moment || block.end <= moment) continue;
      sms.try_emplace(block.sm, Sm{sm_capacity(recording.device())})
          .first->second.add(recording, step);
    }
    const int blocks = blocks_started_before(other, started - kShortestWait) -
                       blocks_started_before(other, moment);
    if (blocks > 0) snapshot.overtakers.push_back({step, blocks});
  }
  if (std::ssize(sms) < (partition.empty() ? recording.device().sm_count : std::ssize(partition)))
    return snapshot;
  for (const auto& [id, sm] : sms) snapshot.sms.push_back(sm);
  return snapshot;
}

Snapshot from_grids(const Recording& recording, const OperationIndex& index, int waiting,
                    Interval held) {
  const Device& device = recording.device();
  Snapshot snapshot{.waiting_blocks = recording.operation_of(waiting)->blocks};
  const Nanos moment = held.end - kShortestWait / 2;
  Sm typical{sm_capacity(device)};
  // Also earlier in the hold: a grid's last wave says nothing of the waves before it.
  for (const Nanos when : {(held.start + held.end) / 2, moment}) {
    for (const int running : index.running_at(when)) {
      const Operation& other = recording.trace().operations[running];
      const int step = recording.step_of(running);
      if (other.action != Action::kKernel || step == kNone) continue;
      if (recording.partition_size_of(step) > 0) continue;      // Nothing shows which SMs it fills.
      if (other.blocks == 0 || device.sm_count == 0) continue;  // The trace does not say.
      const std::int64_t wave = wave_of(device, other);
      const std::int64_t waves = (other.blocks + wave - 1) / wave;
      // Its waves are taken to be equally long.
      const Nanos wave_time = std::max<Nanos>(1, (other.end - other.start) / waves);
      const std::int64_t at_first =
          other.start > held.start + kShortestWait ? 0 : (held.start - other.start) / wave_time + 1;
      const std::int64_t at_last = std::min(waves, (when - other.start) / wave_time + 1);
      if (at_last > at_first && other.blocks >= device.sm_count) {
        snapshot.overtakers.push_back(
            {step, std::min(other.blocks, at_last * wave) - at_first * wave});
      }
      if (when != moment) continue;
      for (auto left = std::min(other.blocks, wave) / device.sm_count; left > 0; --left)
        typical.add(recording, step);
    }
  }
  if (typical.resident_step != kNone) snapshot.sms = {typical};
  return snapshot;
}

Diagnosis behind_a_grid(const Recording& recording, int step, const Overtaker& earlier) {
  const Request& request = *recording.steps()[step].request;
  const int priority = recording.priority_of(step);
  const bool ignored =
      recording.steps()[step].node != kNone && request.priority.value_or(priority) < priority;
  return {
      Cause::kBehindEarlierGrid, recording.line_of(step),
      fmt::format(
          "{} (priority {}) waited while {} more block{} of {} (priority {}) took "
          "the room that came free. {}",
          recording.label(step), priority, earlier.blocks, earlier.blocks == 1 ? "" : "s",
          recording.label(earlier.step), recording.priority_of(earlier.step),
          ignored ? fmt::format(
                        "Its node has priority {}, but the graph was not instantiated to use that.",
                        *request.priority)
                  : "Only a lower number overtakes."),
      earlier.step};
}

// Whether the kernel of this step has too many SMs to keep out of a partition of `sms`.
bool must_share_sms(const Recording& recording, int sms, int step) {
  const int its_own = recording.partition_size_of(step);
  return its_own == 0 || sms + its_own > recording.device().sm_count;
}

Diagnosis no_room(const Recording& recording, int step, const Snapshot& snapshot) {
  struct Kind {
    int Resources::* amount;
    const char* name;
  };
  const Operation& kernel = *recording.operation_of(step);
  const Resources needs = needs_of(recording.device(), kernel);
  std::string shortage = "more than any one SM had free";
  for (const auto& [amount, name] :
       {Kind{&Resources::blocks, "block slot"},
        Kind{&Resources::shared_bytes, "bytes of shared memory"},
        Kind{&Resources::registers, "registers"}, Kind{&Resources::threads, "threads"}}) {
    int most = 0;
    for (const Sm& sm : snapshot.sms) most = std::max(most, sm.room.*amount);
    if (most < needs.*amount) {
      shortage = fmt::format("{} {}, and no SM had more than {} free", needs.*amount, name, most);
    }
  }
  const int resident = snapshot.sms.front().resident_step;
  if (const int sms = recording.partition_size_of(step); sms > 0) {
    shortage += fmt::format(". Its green context has {} SMs", sms);
    if (resident != kNone && resident != step && must_share_sms(recording, sms, resident)) {
      shortage += fmt::format(", but {} is not kept off them", recording.label(resident));
    }
  }
  const Line line = recording.line_of(step);
  return {
      Cause::kNoSmRoom, line ? line : recording.line_of(resident),
      fmt::format(
          "{} had {} of {} blocks waiting: a block needs {}. Resident blocks are never pushed out.",
          recording.label(step), snapshot.waiting_blocks, kernel.blocks, shortage),
      resident};
}

Diagnosis locked_out(const Recording& recording, int step, const Sm& sm) {
  return {Cause::kCarveout, recording.line_of(sm.resident_step),
          fmt::format("{} had room, but wants {} KiB of each SM set up as shared memory. {} had "
                      "every SM set to {} KiB, and an SM changes that only when it is empty.",
                      recording.label(step), recording.operation_of(step)->carveout_bytes / 1024,
                      recording.label(sm.resident_step), sm.carveout_bytes / 1024),
          sm.resident_step};
}

}  // namespace

std::int64_t wave_of(const Device& device, const Operation& kernel) {
  const int per_sm = blocks_that_fit(sm_capacity(device), needs_of(device, kernel));
  return std::max(1, per_sm * device.sm_count);
}

std::optional<Diagnosis> explain_lack_of_room(const Recording& recording,
                                              const OperationIndex& index, int step,
                                              Interval held) {
  const Execution* execution = recording.execution_of_step(step);
  const Snapshot snapshot = execution != nullptr ? from_stamps(recording, *execution, held)
                                                 : from_grids(recording, index, step, held);
  if (snapshot.waiting_blocks == 0) return std::nullopt;
  for (const Overtaker& other : snapshot.overtakers) {
    if (recording.priority_of(other.step) <= recording.priority_of(step))
      return behind_a_grid(recording, step, other);
  }
  // If a less urgent grid kept getting room, the GPU cannot have seen this launch yet.
  if (!snapshot.overtakers.empty() || snapshot.sms.empty()) return std::nullopt;

  const Operation& kernel = *recording.operation_of(step);
  const Resources needs = needs_of(recording.device(), kernel);
  const Sm* with_room = nullptr;
  for (const Sm& sm : snapshot.sms) {
    if (blocks_that_fit(sm.room, needs) == 0) continue;
    if (accepts_carveout({kernel.carveout_bytes, kernel.carveout_fixed}, sm.carveout_bytes))
      return std::nullopt;
    with_room = &sm;
  }
  return with_room == nullptr ? no_room(recording, step, snapshot)
                              : locked_out(recording, step, *with_room);
}

}  // namespace overlap
