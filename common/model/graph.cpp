#include "common/model/graph.h"

#include <algorithm>

namespace overlap::model {
namespace {

std::uint32_t graphs_made = 0;

cudaGraphExecUpdateResult compare(const Graph& old, const Graph& replacement, bool with_priority) {
  if (old.nodes().size() != replacement.nodes().size())
    return cudaGraphExecUpdateErrorTopologyChanged;
  for (std::size_t i = 0; i < old.nodes().size(); ++i) {
    const Node& before = *old.nodes()[i];
    const Node& after = *replacement.nodes()[i];
    if (before.after != after.after) return cudaGraphExecUpdateErrorTopologyChanged;
    if (before.type() != after.type()) return cudaGraphExecUpdateErrorNodeTypeChanged;
    if (before.child) {
      const auto result = compare(*before.child, *after.child, with_priority);
      if (result != cudaGraphExecUpdateSuccess) return result;
    }
    const auto* launch = std::get_if<Launch>(&before.payload);
    if (with_priority && launch != nullptr &&
        launch->priority != std::get<Launch>(after.payload).priority) {
      return cudaGraphExecUpdateErrorAttributesChanged;
    }
  }
  return cudaGraphExecUpdateSuccess;
}

}  // namespace

void Node::replace_launch(Launch launch) {
  launch.priority = as<Launch>().priority;
  payload = std::move(launch);
}

cudaGraphNodeType Node::type() const {
  if (std::holds_alternative<Launch>(payload)) return cudaGraphNodeTypeKernel;
  if (std::holds_alternative<Copy>(payload)) return cudaGraphNodeTypeMemcpy;
  if (std::holds_alternative<Fill>(payload)) return cudaGraphNodeTypeMemset;
  if (std::holds_alternative<HostFunction>(payload)) return cudaGraphNodeTypeHost;
  return child ? cudaGraphNodeTypeGraph : cudaGraphNodeTypeEmpty;
}

std::uint64_t Node::id() const { return std::uint64_t{owner->id()} << 32 | index; }

Graph::Graph() : id_(++graphs_made) {}

Graph::Graph(const Graph& other) : Graph() {
  for (const auto& node : other.nodes_) add(node->payload, node->after).child = node->child;
}

Node& Graph::add(Payload payload, std::vector<int> after) {
  return *nodes_.emplace_back(std::make_unique<Node>(
      Node{this, static_cast<int>(nodes_.size()), std::move(payload), nullptr, std::move(after)}));
}

std::vector<const Node*> Graph::in_order() const {
  std::vector<std::size_t> unmet(nodes_.size());
  std::vector<std::vector<const Node*>> dependents(nodes_.size());
  std::vector<const Node*> order;
  for (const auto& node : nodes_) {
    unmet[node->index] = node->after.size();
    for (const int earlier : node->after) dependents[earlier].push_back(node.get());
    if (node->after.empty()) order.push_back(node.get());
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const Node* dependent : dependents[order[i]->index]) {
      if (--unmet[dependent->index] == 0) order.push_back(dependent);
    }
  }
  require(order.size() == nodes_.size());
  return order;
}

std::vector<bool> Graph::covered_by(const std::vector<int>& last) const {
  std::vector<bool> covered(nodes_.size());
  for (std::vector<int> pending = last; !pending.empty();) {
    const int index = pending.back();
    pending.pop_back();
    if (covered[index]) continue;
    covered[index] = true;
    std::ranges::copy(nodes_[index]->after, std::back_inserter(pending));
  }
  return covered;
}

cudaGraphExecUpdateResult Executable::update(const Graph& replacement) {
  const cudaGraphExecUpdateResult result = compare(*graph, replacement, uses_node_priority);
  if (result == cudaGraphExecUpdateSuccess) graph = std::make_unique<Graph>(replacement);
  return result;
}

}  // namespace overlap::model
