// How a block waits for its meeting or its gate, and how every such wait is sure to end.
#pragma once

#include "common/kernels/block.h"

namespace overlap {

// One of the waiting blocks is the watchdog. It passes the host's gates on to the others, and
// releases them all once nothing has happened for too long.
class Wait {
 public:
  OVERLAP_ANYWHERE Wait(Board& board, std::int64_t now_ns)
      : board_(board), deadline_ns_(now_ns + board.wait_limit_ns) {}

  // Ask again and again. `elapsed_ns` is how long this process has had the GPU since the last
  // time, so that another process's turns use up no patience.
  OVERLAP_ANYWHERE bool is_over(const Block& block, std::int64_t elapsed_ns, std::int64_t now_ns) {
    Tally& tally = board_.tally;
    if (!block.may_work()) {
      watching_ =
          watching_ || (peek(tally.has_watchdog) == 0 && fetch_max(tally.has_watchdog, 1) == 0);
      if (watching_) watch(elapsed_ns);
      if (now_ns >= deadline_ns_) publish(tally.released, 1U);
      const bool released = peek(tally.released) != 0;
      gave_up_ = !block.may_work();
      if (gave_up_ && !released) return false;
    } else {
      gave_up_ = false;
    }
    if (watching_) publish(tally.has_watchdog, 0U);
    return true;
  }

  // Whether the block was released before its meeting filled or its gate opened.
  [[nodiscard]] OVERLAP_ANYWHERE bool gave_up() const { return gave_up_; }

  // When this block will release everyone, if nothing happens until then.
  [[nodiscard]] OVERLAP_ANYWHERE std::int64_t expiry_ns(std::int64_t now_ns) const {
    const std::int64_t impatient_at = now_ns + patience_ns_ - quiet_ns_;
    return watching_ && impatient_at < deadline_ns_ ? impatient_at : deadline_ns_;
  }

 private:
  OVERLAP_ANYWHERE void watch(std::int64_t elapsed_ns) {
    const HostSignals& host = *board_.host;
    publish(board_.tally.open_gates, peek(host.open_gates));
    fetch_add(board_.tally.watched_ns, static_cast<unsigned>(elapsed_ns));
    patience_ns_ =
        peek(host.threads_at_work) > 0 ? board_.busy_host_patience_ns : board_.patience_ns;
    // Read second: a thread that starts to wait changes `activity` first, so time that it spent at
    // work is never held against the shorter patience.
    fence();
    const unsigned events = peek(host.activity) + peek(board_.tally.blocks_started);
    quiet_ns_ = events == events_ ? quiet_ns_ + elapsed_ns : 0;
    events_ = events;
    if (quiet_ns_ >= patience_ns_) publish(board_.tally.released, 1U);
  }

  Board& board_;
  std::int64_t deadline_ns_;
  std::int64_t patience_ns_ = 0;
  std::int64_t quiet_ns_ = 0;
  unsigned events_ = 0;
  bool watching_ = false;
  bool gave_up_ = false;
};

}  // namespace overlap
