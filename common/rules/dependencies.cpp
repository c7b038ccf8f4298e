#include "common/rules/dependencies.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "common/rules/host_waits.h"

namespace overlap {
namespace {

// Which streams are capturing. A stream joins a capture by waiting for an event recorded in it.
class Captures {
 public:
  // Returns whether the call goes into a graph and not to the device.
  bool swallow(const Call& call) {
    const Action action = call.request.action;
    if (action == Action::kBeginCapture) origins_[call.stream] = call.stream;
    if (action == Action::kWaitEvent && event_origins_.contains(call.event)) {
      origins_[call.stream] = event_origins_[call.event];
    }
    const auto capturing = origins_.find(call.stream);
    if (capturing == origins_.end()) {
      if (action == Action::kRecordEvent) event_origins_.erase(call.event);
      return false;
    }
    if (action == Action::kRecordEvent) event_origins_[call.event] = capturing->second;
    if (action == Action::kEndCapture) {
      const auto ended = [&](const auto& entry) { return entry.second == call.stream; };
      std::erase_if(origins_, ended);
      std::erase_if(event_origins_, ended);
    }
    return true;
  }

 private:
  std::map<int, int> origins_;
  std::map<int, int> event_origins_;
};

class Builder {
 public:
  explicit Builder(const Trace& trace)
      : trace_(trace), operations_by_call_(trace.operations.size()) {
    std::iota(operations_by_call_.begin(), operations_by_call_.end(), 0);
    std::ranges::stable_sort(operations_by_call_, {},
                             [&](int index) { return trace.operations[index].call; });
    steps_.reserve(trace.calls.size());
  }

  std::vector<Step> build() && {
    Captures captures;
    for (index_ = 0; index_ < std::ssize(trace_.calls); ++index_) {
      if (!call().error.empty() || captures.swallow(call())) continue;
      learn_from_finished_waits();
      add_call();
    }
    return std::move(steps_);
  }

 private:
  [[nodiscard]] const Call& call() const { return trace_.calls[index_]; }
  [[nodiscard]] bool blocking() const { return trace_.streams[call().stream].blocking; }
  [[nodiscard]] std::vector<Edge> stream_so_far() const {
    return order_.before_next_in(call().stream, blocking());
  }

  [[nodiscard]] std::span<const int> operations_of_call() const {
    return std::ranges::equal_range(operations_by_call_, index_, {},
                                    [this](int index) { return trace_.operations[index].call; });
  }

  void add_call() {
    switch (call().request.action) {
      case Action::kKernel:
      case Action::kFill:
      case Action::kFreeInStream:
        enqueue(stream_so_far());
        break;
      case Action::kHostFunction:
        add_host_function();
        break;
      case Action::kCopy:
        add_copy();
        break;
      case Action::kRecordEvent:
        order_.record(add_event_call({}), call().event);
        break;
      case Action::kWaitEvent:
        add_event_call(order_.behind_event(call().event));
        break;
      case Action::kLaunchGraph:
        add_graph();
        break;
      case Action::kSyncStream:
        wait_on_host(order_.work_in(call().stream), Link::kHostSync);
        break;
      case Action::kSyncEvent:
        wait_on_host(order_.behind_event(call().event), Link::kHostSync);
        break;
      case Action::kSyncDevice:
        wait_on_host(order_.everything(), Link::kHostSync);
        break;
      case Action::kFree:
        if (call().request.bytes > 0) {
          add_host_access();  // Memory from a pool goes at once, even if it is still in use.
        } else if (call().request.target != 0) {
          wait_on_host(order_.everything(), Link::kImplicitSync);
        }
        break;
      case Action::kHostAccess:
        add_host_access();
        break;
      default:
        break;
    }
  }

  static std::vector<Edge> joined(std::vector<Edge> edges, const std::vector<Edge>& more) {
    edges.insert(edges.end(), more.begin(), more.end());
    return edges;
  }

  [[nodiscard]] Nanos done_at(int step) const { return steps_[step].done_at(trace_); }

  int add(Step step) {
    step.call = index_;
    step.ready = call().start;
    for (const Edge& edge : step.after) step.ready = std::max(step.ready, done_at(edge.from));
    if (step.operation != kNone && step.request->starts_early) {
      step.ready = std::min(step.ready, trace_.operations[step.operation].start);
    }
    steps_.push_back(std::move(step));
    return static_cast<int>(steps_.size()) - 1;
  }

  int enqueue(std::vector<Edge> after) {
    const std::span<const int> operations = operations_of_call();
    const int step = add({.request = &call().request,
                          .operation = operations.empty() ? kNone : operations.back(),
                          .after = joined(std::move(after), host_knows_)});
    order_.append(step, call().stream, blocking());
    return step;
  }

  int add_event_call(const std::vector<Edge>& awaited) {
    const int step = add({.request = &call().request,
                          .after = joined(joined(stream_so_far(), awaited), host_knows_)});
    order_.append_event_call(step, call().stream, blocking(), awaited);
    return step;
  }

  void add_copy() {
    const std::vector<Edge> earlier = stream_so_far();
    const int step = enqueue(earlier);
    if (steps_[step].operation == kNone) return;
    const Operation& copy = trace_.operations[steps_[step].operation];
    const Link link = call().synchronous ? Link::kHostSync : Link::kPageableCopy;
    switch (host_wait_for({call().synchronous, copy.from_host, copy.to_host, copy.pageable})) {
      case CopyWait::kForEarlierWork:
        wait_on_host(earlier, link);
        break;
      case CopyWait::kForTheCopy:
        wait_on_host({{step, Link::kStreamOrder}}, link);
        break;
      case CopyWait::kNo:
        break;
    }
  }

  // It can tell any thread that it has run, by means that the trace cannot see.
  void add_host_function() {
    const int step = enqueue(stream_so_far());
    open_waits_.emplace(done_at(step), Edge{step, Link::kHostSync});
  }

  // It follows all that the host has waited for, and precedes all that the host issues later.
  void add_host_access() {
    const int step = add({.request = &call().request, .after = host_knows_});
    open_waits_.emplace(call().end, Edge{step, Link::kStreamOrder});
  }

  void add_graph() {
    const GraphInfo& graph = trace_.graphs[call().graph];
    std::vector<Edge> before = joined(stream_so_far(), host_knows_);
    // Launches of one executable graph never overlap, even in different streams.
    if (const auto last = last_launches_.find(graph.executable); last != last_launches_.end()) {
      before.push_back({last->second, Link::kStreamOrder});
    }
    const int begin = add({.after = std::move(before)});
    Step end{.after = {{begin, Link::kStreamOrder}}};
    std::vector<int> operations(graph.nodes.size(), kNone);
    for (const int operation : operations_of_call()) {
      const int node = trace_.operations[operation].node;
      if (node >= 0 && node < std::ssize(operations)) operations[node] = operation;
    }
    for (int i = 0; i < std::ssize(graph.nodes); ++i) {
      const GraphNode& node = graph.nodes[i];
      Step step{.node = i, .request = &node.request, .operation = operations[i]};
      for (const int earlier : node.after) {
        step.after.push_back({begin + 1 + earlier, Link::kGraphEdge});
      }
      if (node.after.empty()) step.after.push_back({begin, Link::kStreamOrder});
      end.after.push_back({add(std::move(step)), Link::kStreamOrder});
    }
    last_launches_[graph.executable] = add(std::move(end));
    order_.append(last_launches_[graph.executable], call().stream, blocking());
  }

  void wait_on_host(std::vector<Edge> after, Link link) {
    const int step = add({.on_host = true, .after = joined(std::move(after), host_knows_)});
    open_waits_.emplace(call().end, Edge{step, link});
  }

  // A wait orders every call that starts after it has returned. That holds across threads too:
  // the trace cannot see their locks and joins, and must not report a race that they prevent.
  void learn_from_finished_waits() {
    while (!open_waits_.empty() && open_waits_.begin()->first <= call().start) {
      const Edge wait = open_waits_.extract(open_waits_.begin()).mapped();
      const std::vector<Edge>& covered = steps_[wait.from].after;
      std::erase_if(host_knows_, [&](const Edge& known) {
        return std::ranges::find(covered, known.from, &Edge::from) != covered.end();
      });
      host_knows_.push_back(wait);
    }
  }

  const Trace& trace_;
  std::vector<int> operations_by_call_;
  int index_ = 0;
  StreamOrder order_;
  std::vector<Step> steps_;
  std::multimap<Nanos, Edge> open_waits_;  // By when they end.
  std::vector<Edge> host_knows_;
  std::map<int, int> last_launches_;
};

}  // namespace

std::vector<Step> steps_of(const Trace& trace) { return Builder(trace).build(); }

}  // namespace overlap
