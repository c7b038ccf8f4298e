// CUDA's ordering rules for streams and events.
#pragma once

#include <map>
#include <vector>

#include "common/trace/trace.h"

namespace overlap {

// Why one step comes after another. Where a path has several links, the later ones in this list
// are the likelier mistake.
enum class Link {
  kStreamOrder,
  kGraphEdge,
  kEventWait,
  kDefaultStream,
  kPageableCopy,
  kImplicitSync,
  kHostSync,
};

struct Edge {
  int from;  // A step: any number, as long as later steps have larger ones.
  Link link;
};

// Follows the work issued to one context, in the order of issue.
class StreamOrder {
 public:
  // What new work in `stream` has to wait for.
  [[nodiscard]] std::vector<Edge> before_next_in(int stream, bool blocking) const;

  // What synchronising `stream` waits for. For the legacy stream, that includes the blocking
  // streams. For a blocking stream, it includes only the legacy work that its own work waits for.
  [[nodiscard]] std::vector<Edge> work_in(int stream) const;

  // The last step of every stream.
  [[nodiscard]] std::vector<Edge> everything() const;

  // A wait binds to the record that is current at the call. With none, it waits for nothing.
  [[nodiscard]] std::vector<Edge> behind_event(int event) const;

  void append(int step, int stream, bool blocking);

  // The same for an event's record, or for a wait for `awaited`. Like work, it holds back all that
  // is issued behind it. Unlike work, it does not make a synchronisation wait for the legacy
  // stream.
  void append_event_call(int step, int stream, bool blocking, const std::vector<Edge>& awaited);

  void record(int step, int event) { records_[event] = step; }

 private:
  [[nodiscard]] int last_in(int stream) const;

  std::map<int, int> last_steps_;
  std::map<int, int> blocking_since_legacy_;  // Their last steps, where the legacy stream has none.
  std::map<int, int> records_;
  // work_in() of each blocking stream that has had only event calls since the legacy stream's work.
  std::map<int, std::vector<Edge>> work_behind_event_calls_;
};

}  // namespace overlap
