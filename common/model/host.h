// Modelled time, and the program's threads within it.
//
// Time passes only in CUDA calls, sleeps and readings of a clock; computing takes none. Threads
// take turns: time moves on once every thread has stopped in one of those, or is asleep on a lock
// or a join. Then the thread that is due first goes next, and among equals the oldest. So a run
// does not depend on the machine, or on its load.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "common/model/gpu.h"

namespace overlap::model {

class Host {
 public:
  struct Thread {
    enum State { kInProgram, kInModel, kStopped };
    std::atomic<State> state{kInModel};
    pid_t id = 0;  // Zero until it has started.
    clockid_t cpu_clock = 0;
    Nanos cpu_time_at_exit = 0;  // When it last left the model.
    const std::function<bool()>* condition = nullptr;
    Nanos due = kNever;
    Nanos spun = 0;  // In polls and clock readings, since it last did anything else.
  };

  // A thread holds one while it is inside the model.
  class Visit {
   public:
    Visit();
    ~Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
  };

  static Host& get();
  static bool is_visiting();

  // The rest need a Visit.
  [[nodiscard]] Nanos now() const { return now_; }
  void attach(Gpu& gpu, Memory& memory);

  void spend(Nanos duration);
  // Costs more the longer a thread has done nothing else, so that a polling loop ends soon.
  void spend_polling(Nanos least);
  void wait_until(const std::function<bool()>& condition);

  // The creator announces a thread, so that time cannot pass before the thread has started.
  Thread* announce_thread();
  void withdraw_thread(Thread* thread);
  static void adopt(Thread* thread);  // By the new thread, without a Visit.

 private:
  void stop(const std::function<bool()>* condition, Nanos due);
  bool others_are_quiet();
  bool choose_next();

  std::mutex mutex_;
  std::condition_variable_any turn_;
  std::list<Thread> threads_;  // Oldest first.
  Gpu* gpu_ = nullptr;
  Memory* memory_ = nullptr;
  Nanos now_ = 0;
};

}  // namespace overlap::model
