#include "grading/worker/last_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "common/recorder/recorder.h"
#include "common/scenario/student_code.h"

namespace overlap {
namespace {

int reply_descriptor = -1;

// The heap may be corrupt, so nothing here allocates.
[[noreturn]] void say_last_words(int signal) {
  std::array<std::uint64_t, 8> room{};
  const char* call = recorder::call_in_progress();
  std::array<char, 512> line{};
  const auto written = fmt::format_to_n(
      line.data(), line.size(),
      "{{\"dying\":true,\"signal\":{},\"call\":\"{:.200}\",\"frames\":[{}]}}\n", signal,
      call == nullptr ? "" : call, fmt::join(StudentCode::find_frames(room), ","));
  _exit(write(reply_descriptor, line.data(), written.out - line.data()) > 0 ? 1 : 2);
}

}  // namespace

void leave_last_words_on(int descriptor) {
  reply_descriptor = descriptor;
  std::array<std::uint64_t, 1> room{};
  StudentCode::find_frames(room);  // The first backtrace loads a library, which a handler must not.

  // A stack of its own, in case the crash is a stack overflow.
  static std::array<char, 1 << 17> memory;
  const stack_t stack{.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = say_last_words;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM, SIGSYS}) {
    sigaction(signal, &action, nullptr);
  }
  // Handlers run in reverse order, so this one comes before CUDA's.
  std::atexit([] { say_last_words(0); });
}

}  // namespace overlap
