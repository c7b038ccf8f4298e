#include "common/scenario/host_threads.h"

#include <atomic>

#include "common/scenario/workbench.h"

namespace overlap::host_threads {
namespace {

// Threads that the student starts are not counted, so their waits do not hurry the watchdog.
thread_local bool counted = false;

void change_count(int change) {
  note_activity();
  if (counted) std::atomic_ref(Workbench::signals().threads_at_work) += change;
}

}  // namespace

void note_activity() { ++std::atomic_ref(Workbench::signals().activity); }

AtWork::AtWork() {
  counted = true;
  change_count(1);
}

AtWork::~AtWork() {
  change_count(-1);
  counted = false;
}

void begin_wait() { change_count(-1); }
void end_wait() { change_count(1); }

}  // namespace overlap::host_threads
