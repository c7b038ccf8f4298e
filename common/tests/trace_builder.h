// Writes small traces by hand, one call at a time.
#pragma once

#include <memory>

#include "common/analysis/recording.h"
#include "common/kernels/arithmetic.h"

namespace overlap {

class TraceBuilder {
 public:
  TraceBuilder() { trace.streams.emplace_back(); }

  int stream(bool blocking = false) {
    trace.streams.push_back({blocking});
    return static_cast<int>(trace.streams.size()) - 1;
  }

  int event() {
    trace.events.push_back({false});
    return static_cast<int>(trace.events.size()) - 1;
  }

  int buffer() {
    trace.buffers.push_back({"buffer", kBufferBytes * (trace.buffers.size() + 1)});
    return static_cast<int>(trace.buffers.size()) - 1;
  }

  // Each call is on a line of its own, counting from 1.
  Call& call(Action action, int stream = kNone, int event = kNone) {
    const int line = static_cast<int>(trace.calls.size()) + 1;
    return trace.calls.emplace_back(Call{.name = std::string(name_of(action)),
                                         .request = {action},
                                         .start = Nanos{10} * line,
                                         .end = Nanos{10} * line + 5,
                                         .stream = stream,
                                         .event = event,
                                         .by_student = true,
                                         .line = {line}});
  }

  // Returns the job.
  int launch(int stream, int reads = kNone, int writes = kNone) {
    const int job = static_cast<int>(trace.jobs.size());
    const int input = reads == kNone ? buffer() : reads;
    const int output = writes == kNone ? buffer() : writes;
    trace.jobs.push_back({"job " + std::to_string(job), input, input, output});
    call(Action::kKernel, stream).request.job = job;
    return job;
  }

  void copy(int stream, bool synchronous, const Operation& how) {
    call(Action::kCopy, stream).synchronous = synchronous;
    trace.operations.push_back(how);
    trace.operations.back().call = static_cast<int>(trace.calls.size()) - 1;
  }

  [[nodiscard]] std::unique_ptr<Recording> recording() const {
    return std::make_unique<Recording>(trace);
  }

  Trace trace;
};

}  // namespace overlap
