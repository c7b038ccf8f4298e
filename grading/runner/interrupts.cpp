#include "grading/runner/interrupts.h"

// Boost 1.74 uses std::exchange without including its header.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <thread>

#include "grading/runner/children.h"

namespace overlap {
namespace {

namespace asio = boost::asio;

void stop_children_for_good() {
  children().mutex.lock();  // Nothing more may start.
  for (const auto& [id, fragile] : children().running) {
    if (fragile) await_exit(id, std::chrono::seconds(3));
    killpg(id, fragile ? SIGTERM : SIGKILL);
    children().killed.insert(id);
  }
  reap_killed(0);
}

bool is_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

// Only by this does a shell know to stop the loop or the script that we are in.
[[noreturn]] void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // The first process of a container is immune.
}

}  // namespace

void on_interrupt(std::function<void()> clean_up) {
  struct Watch {
    asio::io_context io;
    asio::signal_set signals{io};
  };
  const auto watch = std::make_shared<Watch>();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) watch->signals.add(signal);
  }
  std::thread([watch, clean_up = std::move(clean_up)] {
    for (int signal = 0;; watch->io.restart()) {
      watch->signals.async_wait([&signal](auto /*error*/, int number) { signal = number; });
      watch->io.run();
      if (const pid_t child = children().foreground; child != 0) {
        if (signal != SIGINT) kill(child, signal);  // The terminal sends Ctrl-C to both of us.
        continue;
      }
      stop_children_for_good();
      clean_up();
      die_of(signal);
    }
  }).detach();
}

}  // namespace overlap
