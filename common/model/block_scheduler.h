// Hands the blocks of ready kernels out to the SMs.
//
//  1. At most kResidentGridLimit kernels are in the scheduler at once.
//  2. Only one kernel gets blocks placed: the most urgent, and among equals the earliest. While it
//     has blocks waiting, the others wait too, even where they would fit.
//  3. A block goes to the SM that has room for the most blocks of its kernel.
//  4. An empty SM takes on the carve-out of the first kernel to arrive.
//  5. A resident block stays until it ends. Its room is refilled at once, without a wait for other
//     blocks that are about to end.
//  6. The blocks of a wave do not end quite together, so the first room to be freed is filled
//     first. SMs differ a little, and after a kernel's first wave an SM starts its blocks one at a
//     time.
#pragma once

#include <functional>
#include <limits>
#include <list>
#include <queue>
#include <vector>

#include "common/model/profile.h"
#include "common/model/work.h"

namespace overlap::model {

inline constexpr Nanos kNever = std::numeric_limits<Nanos>::max();

class BlockScheduler {
 public:
  BlockScheduler(const Profile& profile, Memory& memory, std::function<void(Work&)> finished);

  void add(Work& kernel);

  // Ends the blocks that are due, places new ones, and lets waiting blocks look around.
  void advance(Nanos now);

  [[nodiscard]] Nanos next_event() const;
  [[nodiscard]] bool faulted() const { return faulted_; }

 private:
  struct Grid {
    Work* work;
    const Launch* launch;
    Resources needs;
    std::int64_t placed = 0;
    std::int64_t resident = 0;
  };
  using GridPlace = std::list<Grid>::iterator;

  struct Sm {
    Resources room;
    int carveout_bytes = 0;
    int blocks = 0;
    Nanos next_refill = 0;
  };

  struct Resident {
    std::unique_ptr<ResidentBlock> block;
    GridPlace grid;
    int sm;
    Nanos lag;  // By rule 6.
  };

  struct Ending {
    Nanos time;
    std::int64_t sequence;
    int resident;
    auto operator<=>(const Ending&) const = default;
  };

  void end_due_blocks(Nanos now);
  void admit_grids();
  void place_blocks(Nanos now);
  void place_blocks_of(GridPlace grid, Nanos now);
  void start_block(GridPlace grid, int sm_id, Nanos now);
  [[nodiscard]] int room_for(const Grid& grid, const Sm& sm) const;
  bool keeps_waiting(int resident, Nanos now);

  const Device& device_;
  Memory& memory_;
  std::function<void(Work&)> finished_;
  std::vector<Sm> sms_;
  std::list<Grid> outside_;  // Ready, but over the limit. By urgency.
  std::list<Grid> placing_;  // By urgency.
  std::list<Grid> placed_;
  const Work* last_stuck_ = nullptr;  // Only SMs that have changed can have room for this one.
  std::vector<int> changed_sms_;
  Nanos switching_until_ = 0;
  std::vector<Resident> residents_;
  std::vector<int> free_residents_;
  std::vector<int> waiting_;
  Nanos next_look_ = kNever;
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> endings_;
  std::int64_t sequence_ = 0;
  bool faulted_ = false;
};

}  // namespace overlap::model
