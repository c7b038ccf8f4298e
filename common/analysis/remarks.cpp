#include "common/analysis/remarks.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/analysis/diagnosis.h"
#include "common/analysis/sm_snapshot.h"

namespace overlap {
namespace {

// Priority chooses between waiting blocks. Did a less urgent kernel ever have any?
std::string on_idle_priorities(const Recording& recording, const OperationIndex& index) {
  std::vector<int> kernels;
  for (int step = 0; step < std::ssize(recording.steps()); ++step) {
    const Operation* operation = recording.operation_of(step);
    if (operation != nullptr && operation->action == Action::kKernel) kernels.push_back(step);
  }
  if (kernels.empty()) return {};
  const auto priority = [&](int step) { return recording.priority_of(step); };
  const auto [most_urgent, least_urgent] = std::ranges::minmax(kernels, {}, priority);
  if (priority(most_urgent) == priority(least_urgent)) return {};
  for (const int step : kernels) {
    if (priority(step) == priority(least_urgent)) continue;
    const Nanos ready = std::max(recording.ready_at(step), recording.call_of(step).end);
    if (recording.operation_of(step)->start - ready > kShortestWait) return {};
    double demand = 0;  // In whole GPUs.
    for (const int running : index.running_at(ready)) {
      const Operation& other = recording.trace().operations[running];
      if (other.action != Action::kKernel || running == recording.steps()[step].operation) continue;
      demand += static_cast<double>(other.blocks) /
                static_cast<double>(wave_of(recording.device(), other));
    }
    if (demand >= 1) return {};
  }
  return fmt::format(
      "Priority had nothing to act on. {} has priority {} and {} has {}, but the GPU had "
      "room for each urgent kernel at once, and priority never stops running work.",
      recording.label(most_urgent), priority(most_urgent), recording.label(least_urgent),
      priority(least_urgent));
}

std::string on_ignored_node_priorities(const Trace& trace) {
  for (const GraphInfo& graph : trace.graphs) {
    const auto has_priority = [](const GraphNode& node) {
      return node.request.priority.value_or(0) < 0;
    };
    if (!graph.uses_node_priority && std::ranges::any_of(graph.nodes, has_priority)) {
      return "A graph's nodes have priorities that it does not use: it was instantiated without "
             "cudaGraphInstantiateFlagUseNodePriority.";
    }
  }
  return {};
}

std::string on_errors(const Trace& trace) {
  const auto failed = std::ranges::find_if(
      trace.calls, [](const Call& call) { return !call.error.empty() && !call.polls; });
  return failed == trace.calls.end() ? ""
                                     : fmt::format("{} returned {}.", failed->name, failed->error);
}

std::string on_lost_records(const Trace& trace) {
  if (trace.dropped_records == 0) return {};
  return fmt::format(
      "This account is incomplete. Records that were lost, unfinished or from a second GPU: {}.",
      trace.dropped_records);
}

}  // namespace

std::vector<std::string> remarks_on(const Recording& recording, const OperationIndex& index) {
  const Trace& trace = recording.trace();
  std::vector<std::string> remarks{
      on_lost_records(trace), trace.failure ? trace.failure->message : "", on_errors(trace),
      on_idle_priorities(recording, index), on_ignored_node_priorities(trace)};
  std::erase(remarks, "");
  return remarks;
}

}  // namespace overlap
