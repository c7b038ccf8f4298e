#include "common/model/host.h"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace overlap::model {
namespace {

// A thread that computes for this long is probably spinning until another one does something.
constexpr Nanos kLongestComputation = 200 * kMillisecond;

thread_local Host::Thread* this_thread = nullptr;
thread_local bool visiting = false;

Nanos read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void identify(Host::Thread& thread) {
  this_thread = &thread;
  thread.id = gettid();
  pthread_getcpuclockid(pthread_self(), &thread.cpu_clock);
}

// Linux's letter for it: S for asleep. Zero if the thread has ended.
char kernel_state_of(pid_t thread) {
  std::ifstream file(fmt::format("/proc/self/task/{}/stat", thread));
  std::string line;
  std::getline(file, line);
  const std::size_t name_end = line.rfind(") ");
  return name_end == std::string::npos ? '\0' : line[name_end + 2];
}

}  // namespace

Host& Host::get() {
  static auto* const host = new Host;  // Threads may still call in during exit.
  return *host;
}

bool Host::is_visiting() { return visiting; }

Host::Visit::Visit() {
  visiting = true;
  // Before the lock: a thread that sleeps on it must not pass for one that sleeps in the program.
  if (this_thread != nullptr) this_thread->state = Thread::kInModel;
  Host& host = get();
  host.mutex_.lock();
  if (this_thread == nullptr) identify(host.threads_.emplace_back());
}

Host::Visit::~Visit() {
  Host& host = get();
  if (host.gpu_ != nullptr && host.gpu_->idle()) host.memory_->close();
  if (host.threads_.size() > 1) this_thread->cpu_time_at_exit = read_clock(this_thread->cpu_clock);
  this_thread->state = Thread::kInProgram;
  host.mutex_.unlock();
  visiting = false;
}

void Host::attach(Gpu& gpu, Memory& memory) {
  gpu_ = &gpu;
  memory_ = &memory;
}

Host::Thread* Host::announce_thread() { return &threads_.emplace_back(); }

void Host::withdraw_thread(Thread* thread) {
  threads_.remove_if([thread](const Thread& other) { return &other == thread; });
}

void Host::adopt(Thread* thread) {
  this_thread = thread;
  const Visit visit;
  identify(*thread);
}

void Host::spend(Nanos duration) {
  this_thread->spun = 0;
  stop(nullptr, now_ + duration);
}

void Host::spend_polling(Nanos least) {
  const Nanos duration = std::clamp<Nanos>(this_thread->spun / 128, least, 100 * kMicrosecond);
  this_thread->spun += duration;
  stop(nullptr, now_ + duration);
}

void Host::wait_until(const std::function<bool()>& condition) {
  if (!condition()) stop(&condition, kNever);
}

void Host::stop(const std::function<bool()>* condition, Nanos due) {
  Thread& thread = *this_thread;
  thread.condition = condition;
  thread.due = due;
  thread.state = Thread::kStopped;
  // Nothing announces that another thread has fallen asleep, so look again from time to time.
  for (auto pause = std::chrono::microseconds(50); thread.state == Thread::kStopped;) {
    if (others_are_quiet() && choose_next() && thread.state != Thread::kStopped) break;
    turn_.wait_for(mutex_, pause);
    pause = std::min(2 * pause, std::chrono::microseconds(2000));
  }
}

bool Host::others_are_quiet() {
  // Twice, because a thread can wake one that was looked at already, and then fall asleep itself.
  for (int pass = 0; pass < 2; ++pass) {
    for (auto thread = threads_.begin(); thread != threads_.end();) {
      if (thread->state == Thread::kInModel) return false;
      const char state = thread->state == Thread::kStopped ? 'S' : kernel_state_of(thread->id);
      if (state == '\0') {
        thread = threads_.erase(thread);
        continue;
      }
      if (state != 'S' &&
          read_clock(thread->cpu_clock) - thread->cpu_time_at_exit < kLongestComputation) {
        return false;
      }
      if (thread->state == Thread::kInModel) return false;
      ++thread;
    }
  }
  return true;
}

bool Host::choose_next() {
  for (;;) {
    if (gpu_ != nullptr) gpu_->advance(now_);
    Nanos next = gpu_ == nullptr ? kNever : gpu_->next_event();
    for (Thread& thread : threads_) {
      if (thread.state != Thread::kStopped) continue;
      if (thread.due <= now_ || (thread.condition != nullptr && (*thread.condition)())) {
        thread.state = Thread::kInModel;
        if (&thread != this_thread) turn_.notify_all();
        return true;
      }
      next = std::min(next, thread.due);
    }
    if (next == kNever) return false;
    now_ = next;
  }
}

}  // namespace overlap::model
