#include "common/model/connections.h"

#include <algorithm>

namespace overlap::model {

Connections::Connections(int count, int first_id) : connections_(count), first_id_(first_id) {
  // The driver has just used the first two, to set up the context.
  for (int index = 0; index < std::min(count, 2); ++index) connections_[index].last_use = ++uses_;
}

int Connections::choose(int stream) {
  auto chosen = stream == kLegacyStream
                    ? connections_.begin()
                    : std::ranges::find(connections_, stream, &Connection::last_stream);
  if (chosen == connections_.end()) {
    chosen = std::ranges::min_element(connections_, {}, [](const Connection& connection) {
      return std::pair(connection.entries.size(), connection.last_use);
    });
  }
  chosen->last_stream = stream;
  chosen->last_use = ++uses_;
  return first_id_ + static_cast<int>(chosen - connections_.begin());
}

bool Connections::has(int connection) const {
  return connection >= first_id_ && connection < first_id_ + std::ssize(connections_);
}

bool Connections::is_full(int connection) const {
  return connections_[connection - first_id_].entries.size() >= kLaunchQueueLength;
}

void Connections::append(Work& work) {
  connections_[work.connection - first_id_].entries.push_back(&work);
}

void Connections::drain(int connection, const std::function<void(Work&)>& start) {
  std::deque<Work*>& entries = connections_[connection - first_id_].entries;
  while (!entries.empty() && entries.front()->unmet_dependencies == 0) {
    Work& work = *entries.front();
    entries.pop_front();
    start(work);
  }
}

}  // namespace overlap::model
