// Tells the device's watchdog what the host is doing, so that it can tell slow from stuck.
#pragma once

namespace overlap::host_threads {

// Some thread has made a CUDA call that may bring new work.
void note_activity();

// While one exists, the watchdog is patient on this thread's account, except during its waits.
class AtWork {
 public:
  AtWork();
  ~AtWork();
  AtWork(const AtWork&) = delete;
  AtWork& operator=(const AtWork&) = delete;
};

void begin_wait();
void end_wait();

// A wait that is not one CUDA call.
class Waiting {
 public:
  Waiting() { begin_wait(); }
  ~Waiting() { end_wait(); }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
};

}  // namespace overlap::host_threads
