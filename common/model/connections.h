// Connections are the queues between the host and the GPU. Many streams share a few of them.
//
// The GPU reads each connection in order, and stops at an entry that has to wait. That stalls
// everything behind the entry, whichever stream it belongs to.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "common/model/work.h"

namespace overlap::model {

// A connection holds this many entries, and then the host has to wait.
inline constexpr std::size_t kLaunchQueueLength = 1021;

class Connections {
 public:
  Connections(int count, int first_id);

  // A stream keeps its connection until another stream uses it. Then it takes the one with the
  // fewest entries waiting, and among equals the one that has gone unused for longest. The legacy
  // stream always uses the first.
  int choose(int stream);

  [[nodiscard]] bool is_full(int connection) const;
  [[nodiscard]] bool has(int connection) const;
  void append(Work& work);

  // Passes on each entry that has come to the front and has nothing to wait for.
  void drain(int connection, const std::function<void(Work&)>& start);

 private:
  struct Connection {
    std::deque<Work*> entries;
    int last_stream = kNone;
    std::int64_t last_use = 0;
  };

  std::vector<Connection> connections_;
  int first_id_;
  std::int64_t uses_ = 0;
};

}  // namespace overlap::model
