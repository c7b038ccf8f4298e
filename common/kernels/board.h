// The memory that the course's kernels share with each other and with the host.
#pragma once

#include <cstdint>

#include "common/kernels/arithmetic.h"

namespace overlap {

inline constexpr int kMaxJobs = 512;
inline constexpr int kMaxMeetings = 16;
inline constexpr int kMaxGates = 32;
inline constexpr int kMaxStamps = 1 << 17;

// What a job does. It stays on the device, so that editing a `Job` cannot shorten the work.
struct Plan {
  const Word* first_input;
  const Word* second_input;
  Word* output;
  int tiles;
  int tile_ns;
  int meeting;     // Its blocks wait until the meeting is full. Negative for none.
  int gate;        // Its blocks wait until the host opens the gate. Negative for none.
  int free_block;  // This one block does not wait. Negative for none.
};

// A rendezvous. It fills when `parties` jobs have all their blocks resident, then starts anew.
struct Meeting {
  unsigned parties;
  unsigned arrivals;
};

// What one block reports about itself.
struct Stamp {
  std::int64_t start_ns;
  std::int64_t end_ns;
  std::int64_t longest_pause_ns;
  int job;
  unsigned grid;
  unsigned block;
  unsigned sm;
  bool gave_up;
};

// Written by the host and read by the device, in pinned memory.
struct HostSignals {
  unsigned open_gates;  // A bit for each.
  unsigned activity;    // Changes with each CUDA call that could bring new work.
  int threads_at_work;  // Those that are not waiting for the device.
};

// The part of the board that changes as blocks run. It is all zeros before a run.
struct Tally {
  unsigned open_gates;  // The watchdog's copy, so that one block polls the host, not thousands.
  unsigned has_watchdog;
  unsigned released;    // Once it is set, nothing waits any more.
  unsigned watched_ns;  // How long the watchdog has had the GPU. It wraps around.
  unsigned blocks_started;
  unsigned blocks_resident;
  unsigned peak_resident;
  unsigned arrived_blocks[kMaxJobs];
};

struct Board {
  const HostSignals* host;
  Stamp* stamps;
  // While the host is waiting for the device too, a short time is enough to tell that nothing more
  // will come. A host that is busy with something else gets longer.
  std::int64_t patience_ns;
  std::int64_t busy_host_patience_ns;
  std::int64_t wait_limit_ns;  // By the wall clock, whatever happens.
  Meeting meetings[kMaxMeetings];
  Tally tally;
  Plan plans[kMaxJobs];
};

}  // namespace overlap
