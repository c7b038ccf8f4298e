// The life of one block of a course kernel: arrive, wait if the job says so, work, leave.
// One thread of the block runs these steps.
#pragma once

#include "common/kernels/board.h"

namespace overlap {

// Reads memory that someone else is changing.
template <class Value>
OVERLAP_ANYWHERE Value peek(const Value& shared) {
  return *static_cast<const volatile Value*>(&shared);
}

template <class Value>
OVERLAP_ANYWHERE void publish(Value& shared, Value value) {
  *static_cast<volatile Value*>(&shared) = value;
}

// Atomic on the device. On the host, blocks take their steps one at a time.
OVERLAP_ANYWHERE inline unsigned fetch_add(unsigned& shared, unsigned amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&shared, amount);
#else
  return (shared += amount) - amount;
#endif
}

OVERLAP_ANYWHERE inline unsigned fetch_max(unsigned& shared, unsigned value) {
#ifdef __CUDA_ARCH__
  return atomicMax(&shared, value);
#else
  const unsigned before = shared;
  if (value > before) shared = value;
  return before;
#endif
}

OVERLAP_ANYWHERE inline void fence() {
#ifdef __CUDA_ARCH__
  __threadfence();
#endif
}

class Block {
 public:
  OVERLAP_ANYWHERE Block(Board& board, int job, unsigned index, unsigned grid_blocks)
      : board_(board), job_(job), index_(index), grid_blocks_(grid_blocks) {}

  OVERLAP_ANYWHERE void arrive(unsigned grid, unsigned sm, std::int64_t now_ns) {
    Tally& tally = board_.tally;
    slot_ = fetch_add(tally.blocks_started, 1);
    fetch_max(tally.peak_resident, fetch_add(tally.blocks_resident, 1) + 1);
    if (slot_ < kMaxStamps) board_.stamps[slot_] = {now_ns, 0, 0, job_, grid, index_, sm, false};

    Meeting* meeting = plan().meeting < 0 ? nullptr : &board_.meetings[plan().meeting];
    unsigned earlier_jobs = meeting == nullptr ? 0 : peek(meeting->arrivals);
    fence();
    // A job joins its meeting with its last block.
    const bool last = (fetch_add(tally.arrived_blocks[job_], 1) + 1) % grid_blocks_ == 0;
    if (meeting == nullptr) return;
    if (last) earlier_jobs = fetch_add(meeting->arrivals, 1);
    full_at_ = (earlier_jobs / meeting->parties + 1) * meeting->parties;
  }

  [[nodiscard]] OVERLAP_ANYWHERE bool may_work() const {
    if (static_cast<int>(index_) == plan().free_block) return true;
    if (plan().gate >= 0 && (peek(board_.tally.open_gates) >> plan().gate & 1U) == 0) return false;
    return plan().meeting < 0 || peek(board_.meetings[plan().meeting].arrivals) >= full_at_;
  }

  [[nodiscard]] OVERLAP_ANYWHERE std::int64_t work_ns() const {
    const auto tiles = static_cast<unsigned>(plan().tiles);
    const unsigned own_tiles = index_ < tiles ? (tiles - index_ - 1) / grid_blocks_ + 1 : 1;
    return std::int64_t{own_tiles} * plan().tile_ns;
  }

  // The one step that every thread of the block takes.
  OVERLAP_ANYWHERE void compute(unsigned thread, unsigned threads) const {
    const Plan& job = plan();
    const std::uint64_t stride = std::uint64_t{grid_blocks_} * threads;
    for (std::uint64_t i = std::uint64_t{index_} * threads + thread; i < kBufferWords;
         i += stride) {
      job.output[i] = combine(job.first_input[i], job.second_input[i], job_);
    }
  }

  OVERLAP_ANYWHERE void leave(std::int64_t now_ns, bool gave_up, std::int64_t longest_pause_ns) {
    fetch_add(board_.tally.blocks_resident, ~0U);
    if (slot_ >= kMaxStamps) return;
    Stamp& stamp = board_.stamps[slot_];
    stamp.end_ns = now_ns;
    stamp.gave_up = gave_up;
    stamp.longest_pause_ns = longest_pause_ns;
  }

 private:
  [[nodiscard]] OVERLAP_ANYWHERE const Plan& plan() const { return board_.plans[job_]; }

  Board& board_;
  int job_;
  unsigned index_;
  unsigned grid_blocks_;
  unsigned slot_ = 0;
  unsigned full_at_ = 0;
};

}  // namespace overlap
