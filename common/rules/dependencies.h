// Happens-before: what a program's calls guarantee about order, whatever the timing was.
#pragma once

#include <vector>

#include "common/rules/stream_order.h"
#include "common/trace/trace.h"

namespace overlap {

// Something that takes its turn: device work, an event record or wait, or a wait by the host.
struct Step {
  int call = kNone;
  int node = kNone;                  // Within the graph that `call` launched.
  const Request* request = nullptr;  // Null if the step only passes order on.
  int operation = kNone;             // How the device ran it.
  bool on_host = false;              // When `call` returned, all before this step was done.
  std::vector<Edge> after;           // Always earlier steps.
  Nanos ready = 0;                   // When it had been issued, and all before it had ended.

  [[nodiscard]] Nanos done_at(const Trace& trace) const {
    return operation == kNone ? ready : trace.operations[operation].end;
  }

  [[nodiscard]] int job() const { return request == nullptr ? kNone : request->job; }
};

// Calls that failed, and calls that a stream capture swallowed, have no steps.
// The result points into `trace`.
std::vector<Step> steps_of(const Trace& trace);

}  // namespace overlap
