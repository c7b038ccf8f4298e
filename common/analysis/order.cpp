#include "common/analysis/order.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <unordered_map>

namespace overlap {
namespace {

// For each step, whether it comes after `first`.
std::vector<bool> successors_of(const Recording& recording, int first) {
  const std::vector<Step>& steps = recording.steps();
  std::vector<bool> follows(steps.size());
  for (std::size_t step = first + 1; step < steps.size(); ++step) {
    follows[step] = std::ranges::any_of(steps[step].after, [&](const Edge& edge) {
      return edge.from == first || follows[edge.from];
    });
  }
  return follows;
}

}  // namespace

std::vector<Hop> path_between(const Recording& recording, int first, int second) {
  // Breadth first and backwards. Edges point to earlier steps, so nothing before `first` matters.
  std::unordered_map<int, Hop> onward;
  for (std::deque<int> queue{second}; !queue.empty() && !onward.contains(first);
       queue.pop_front()) {
    for (const Edge& edge : recording.steps()[queue.front()].after) {
      if (edge.from < first) continue;
      if (onward.try_emplace(edge.from, Hop{edge.from, queue.front(), edge.link}).second) {
        queue.push_back(edge.from);
      }
    }
  }
  std::vector<Hop> path;
  for (auto hop = onward.find(first); hop != onward.end(); hop = onward.find(hop->second.to)) {
    path.push_back(hop->second);
  }
  return path;
}

int host_wait_behind(const Recording& recording, int step) {
  const std::vector<bool> follows = successors_of(recording, step);
  for (int later = step; later < std::ssize(follows); ++later) {
    if (follows[later] && recording.steps()[later].on_host && recording.call_of(later).by_student) {
      return later;
    }
  }
  return kNone;
}

int order_width(const Recording& recording, std::span<const int> steps) {
  // Dilworth's theorem: the width is the fewest chains that cover the steps, and each pair in a
  // largest matching of steps to successors saves one chain.
  const int count = static_cast<int>(steps.size());
  std::vector<std::vector<bool>> follows;
  for (const int step : steps) follows.push_back(successors_of(recording, step));
  std::vector<int> predecessors(count, kNone);
  std::vector<bool> tried;
  const std::function<bool(int)> match = [&](int earlier) {
    for (int later = 0; later < count; ++later) {
      if (tried[later] || !follows[earlier][steps[later]]) continue;
      tried[later] = true;
      if (predecessors[later] == kNone || match(predecessors[later])) {
        predecessors[later] = earlier;
        return true;
      }
    }
    return false;
  };
  int chains = count;
  for (int earlier = 0; earlier < count; ++earlier) {
    tried.assign(count, false);
    if (match(earlier)) --chains;
  }
  return chains;
}

}  // namespace overlap
