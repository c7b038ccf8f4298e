// The list of this process's children, which starting them and an interrupt both need.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>

namespace overlap {

struct Children {
  // Also held while spawning, so that no child inherits the pipes of another.
  std::mutex mutex;
  std::map<pid_t, bool> running;  // Whether each is fragile.
  std::set<pid_t> killed;
  std::atomic<pid_t> foreground{0};
};

Children& children();

// Needs the mutex. `options` are waitpid's.
void reap_killed(int options);

// Leaves it to be reaped.
void await_exit(pid_t id, std::chrono::steady_clock::duration limit);

}  // namespace overlap
