// Graphs, and their executable form.
#pragma once

#include <memory>
#include <vector>

#include "common/model/error.h"
#include "common/model/work.h"

namespace overlap::model {

class Graph;

struct Node {
  Graph* owner;
  int index;
  Payload payload;               // A marker, for an empty node or a child graph.
  std::shared_ptr<Graph> child;  // Never changed once set.
  std::vector<int> after;
  void* argument_pointer = nullptr;  // What cudaGraphKernelNodeGetParams points the caller to.

  static Node& from(cudaGraphNode_t handle) {
    require(handle != nullptr);
    return *reinterpret_cast<Node*>(handle);
  }
  cudaGraphNode_t handle() { return reinterpret_cast<cudaGraphNode_t>(this); }

  template <class Kind>
  Kind& as() {
    require(std::holds_alternative<Kind>(payload));
    return std::get<Kind>(payload);
  }

  // The node keeps its priority.
  void replace_launch(Launch launch);

  [[nodiscard]] cudaGraphNodeType type() const;
  [[nodiscard]] std::uint64_t id() const;  // As CUPTI numbers nodes.
};

class Graph {
 public:
  Graph();
  Graph(const Graph& other);
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  Node& add(Payload payload, std::vector<int> after);

  [[nodiscard]] const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  [[nodiscard]] std::uint32_t id() const { return id_; }

  // Every node after those that it depends on. Throws Error if the edges form a cycle.
  [[nodiscard]] std::vector<const Node*> in_order() const;

  // For each node: is it one of `last`, or does one of them depend on it?
  [[nodiscard]] std::vector<bool> covered_by(const std::vector<int>& last) const;

 private:
  std::uint32_t id_;
  std::vector<std::unique_ptr<Node>> nodes_;
};

struct Executable {
  std::unique_ptr<Graph> graph;
  std::uint32_t source;  // The graph whose nodes name this one's in later updates.
  bool uses_node_priority;
  int last_launch = kNone;

  // Takes the new graph's parameters, if nothing else about it differs.
  cudaGraphExecUpdateResult update(const Graph& replacement);
};

}  // namespace overlap::model
