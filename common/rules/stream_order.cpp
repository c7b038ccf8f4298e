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

std::vector<Edge> StreamOrder::work_in(int stream) const {
  const auto found = work_behind_event_calls_.find(stream);
  return found == work_behind_event_calls_.end() ? before_next_in(stream, false) : found->second;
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
  work_behind_event_calls_.erase(stream);
  if (stream == kLegacyStream) {
    blocking_since_legacy_.clear();
  } else if (blocking) {
    blocking_since_legacy_[stream] = step;
  }
}

void StreamOrder::append_event_call(int step, int stream, bool blocking,
                                    const std::vector<Edge>& awaited) {
  if (blocking && last_in(kLegacyStream) > last_in(stream)) {
    work_behind_event_calls_.try_emplace(stream, before_next_in(stream, false));
  }
  auto work = work_behind_event_calls_.extract(stream);
  append(step, stream, blocking);
  if (work.empty()) return;
  work.mapped().insert(work.mapped().end(), awaited.begin(), awaited.end());
  work_behind_event_calls_.insert(std::move(work));
}

}  // namespace overlap
