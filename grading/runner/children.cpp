#include "grading/runner/children.h"

#include <sys/wait.h>

#include <thread>

namespace overlap {

Children& children() {
  static auto* const instance = new Children;  // The interrupt thread outlives main.
  return *instance;
}

void reap_killed(int options) {
  std::erase_if(children().killed, [&](pid_t id) { return waitpid(id, nullptr, options) != 0; });
}

void await_exit(pid_t id, std::chrono::steady_clock::duration limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  siginfo_t exit{};
  while (waitid(P_PID, id, &exit, WEXITED | WNOHANG | WNOWAIT) == 0 && exit.si_pid == 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace overlap
