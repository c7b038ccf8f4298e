#include "common/rules/stream_order.h"

namespace overlap {

int StreamOrder::last_in(int stream) const {
  const auto found = last_steps_.find(stream);
  return found == last_steps_.end() ? kNone : found->second;
}

std::vector<Edge> StreamOrder::before_next_in(int stream, bool blocking) const {
  std::vector<Edge> edges;
  const int last_legacy = last_in(kLegacyStream);
  if (stream == kLegacyStream) {
    // The legacy default stream waits for every blocking stream...
    if (last_legacy != kNone) edges.push_back({last_legacy, Link::kDefaultStream});
    for (const auto& [other, step] : blocking_since_legacy_) {
      edges.push_back({step, Link::kDefaultStream});
    }
    return edges;
  }
  const int last = last_in(stream);
  if (last != kNone) edges.push_back({last, Link::kStreamOrder});
  // ...and every blocking stream waits for it.
  if (blocking && last_legacy > last) edges.push_back({last_legacy, Link::kDefaultStream});
  return edges;
}

std::vector<Edge> StreamOrder::everything() const {
  std::vector<Edge> edges;
  edges.reserve(last_steps_.size());
  for (const auto& [stream, step] : last_steps_) edges.push_back({step, Link::kStreamOrder});
  return edges;
}

std::vector<Edge> StreamOrder::behind_event(int event) const {
  const auto found = records_.find(event);
  if (found == records_.end()) return {};
  return {{found->second, Link::kEventWait}};
}

void StreamOrder::append(int step, int stream, bool blocking) {
  last_steps_[stream] = step;
  if (stream == kLegacyStream) {
    blocking_since_legacy_.clear();
  } else if (blocking) {
    blocking_since_legacy_[stream] = step;
  }
}

}  // namespace overlap
