// The runtime's calls that add, change and read the nodes of a graph.
#include <algorithm>

#include "common/model/runtime/call.h"

using namespace overlap;
using namespace overlap::model;

namespace {

using Handles = std::span<const cudaGraphNode_t>;

Node& add_node(cudaGraphNode_t* handle, Graph& graph, const cudaGraphNode_t* after, size_t count,
               Payload payload) {
  require(handle != nullptr && (after != nullptr || count == 0));
  std::vector<int> indices;
  for (cudaGraphNode_t earlier : Handles(after, count)) {
    const Node& node = Node::from(earlier);
    require(node.owner == &graph && std::ranges::count(indices, node.index) == 0);
    indices.push_back(node.index);
  }
  Node& node = graph.add(std::move(payload), std::move(indices));
  *handle = node.handle();
  return node;
}

// CUDA's way with lists: only the count if there is no array, and else as many as fit.
void give_list(const std::vector<cudaGraphNode_t>& list, cudaGraphNode_t* array, size_t* count) {
  require(count != nullptr);
  *count = array == nullptr ? list.size() : std::min(*count, list.size());
  if (array != nullptr) std::copy_n(list.begin(), *count, array);
}

// The recorder reads child graphs too, which have no entry in the table of handles.
const Graph& graph_at(cudaGraph_t handle) {
  require(handle != nullptr);
  return *reinterpret_cast<const Graph*>(handle);
}

cudaError_t list_dependencies(cudaGraphNode_t handle, cudaGraphNode_t* nodes, size_t* count) {
  return RuntimeCall{"cudaGraphNodeGetDependencies", kQuestionCost}([&](Context&) {
    const Node& node = Node::from(handle);
    std::vector<cudaGraphNode_t> list;
    list.reserve(node.after.size());
    for (const int earlier : node.after) list.push_back(node.owner->nodes()[earlier]->handle());
    give_list(list, nodes, count);
  });
}

cudaError_t add_edges(cudaGraph_t graph, Handles from, Handles to) {
  return RuntimeCall{"cudaGraphAddDependencies", kQuestionCost}([&](Context& context) {
    for (size_t i = 0; i < from.size(); ++i) {
      const Node& earlier = Node::from(from[i]);
      Node& later = Node::from(to[i]);
      require(earlier.owner == &context.graphs[graph] && later.owner == earlier.owner &&
              &earlier != &later && std::ranges::count(later.after, earlier.index) == 0);
      later.after.push_back(earlier.index);
    }
  });
}

cudaError_t list_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                       size_t* count) {
  return RuntimeCall{"cudaGraphGetEdges", kQuestionCost}([&](Context&) {
    std::vector<cudaGraphNode_t> tails;
    std::vector<cudaGraphNode_t> heads;
    const auto& nodes = graph_at(graph).nodes();
    for (const auto& node : nodes) {
      for (const int earlier : node->after) {
        tails.push_back(nodes[earlier]->handle());
        heads.push_back(node->handle());
      }
    }
    give_list(tails, from, count);
    give_list(heads, to, count);
  });
}

cudaError_t add_any_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                         size_t count, const cudaGraphNodeParams& parameters) {
  if (parameters.type == cudaGraphNodeTypeEmpty)
    return cudaGraphAddEmptyNode(node, graph, after, count);
  if (parameters.type != cudaGraphNodeTypeKernel)
    cannot_run("cudaGraphAddNode for this type of node");
  const auto& kernel = parameters.kernel;
  const cudaKernelNodeParams launch{kernel.func,           kernel.gridDim,      kernel.blockDim,
                                    kernel.sharedMemBytes, kernel.kernelParams, nullptr};
  return cudaGraphAddKernelNode(node, graph, after, count, &launch);
}

}  // namespace

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return TRACED_CALL(kQuestionCost, cudaGraphAddKernelNode_v10000, node, graph, after, count,
                     parameters)([&](Context& context) {
    require(parameters != nullptr);
    add_node(node, context.graphs[graph], after, count, context.make_launch(*parameters));
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return PLAIN_CALL(kQuestionCost)(
      [&](Context& context) { add_node(node, context.graphs[graph], after, count, Marker{}); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return PLAIN_CALL(kCallCost)([&](Context& context) {
    auto copy = std::make_shared<Graph>(context.graphs[child]);
    add_node(node, context.graphs[graph], after, count, Marker{}).child = std::move(copy);
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(parameters != nullptr);
    add_node(node, context.graphs[graph], after, count, context.make_fill(*parameters));
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* target,
                                     const void* source, size_t bytes, cudaMemcpyKind kind) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    add_node(node, context.graphs[graph], after, count,
             context.make_copy(target, source, bytes, kind));
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(parameters != nullptr);
    add_node(node, context.graphs[graph], after, count,
             HostFunction{[call = *parameters] { call.fn(call.userData); }});
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                     size_t count) {
  if (data != nullptr) cannot_run("cudaGraphAddDependencies with edge data");
  return add_edges(graph, {from, count}, {to, count});
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* /*data*/, size_t* count) {
  return list_dependencies(node, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* /*data*/, size_t* count) {
  return list_edges(graph, from, to, count);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* data, size_t count,
                             cudaGraphNodeParams* parameters) {
  if (data != nullptr) cannot_run("cudaGraphAddNode with edge data");
  return add_any_node(node, graph, after, count, *parameters);
}
#else
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return list_edges(graph, from, to, count);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             size_t count, cudaGraphNodeParams* parameters) {
  return add_any_node(node, graph, after, count, *parameters);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return add_edges(graph, {from, count}, {to, count});
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                            cudaGraphEdgeData* /*data*/, size_t* count) {
  return list_dependencies(node, nodes, count);
}
#endif

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    std::vector<cudaGraphNode_t> list;
    for (const auto& node : graph_at(graph).nodes()) list.push_back(node->handle());
    give_list(list, nodes, count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) { give(type, Node::from(node).type()); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    require(Node::from(node).child != nullptr);
    give(graph, reinterpret_cast<cudaGraph_t>(Node::from(node).child.get()));
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    Node& node = Node::from(handle);
    auto& launch = node.as<Launch>();
    node.argument_pointer = launch.argument.data();
    give(parameters, {const_cast<void*>(launch.handle), launch.grid, launch.block,
                      static_cast<unsigned>(launch.shared_bytes), &node.argument_pointer, nullptr});
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(parameters != nullptr);
    Node::from(node).replace_launch(context.make_launch(*parameters));
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    if (attribute != cudaLaunchAttributePriority)
      cannot_run("a node attribute other than priority");
    require(value != nullptr);
    value->priority = Node::from(node).as<Launch>().priority;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    if (attribute != cudaLaunchAttributePriority)
      cannot_run("a node attribute other than priority");
    require(value != nullptr);
    Node::from(node).as<Launch>().priority = value->priority;
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    const auto& fill = Node::from(node).as<Fill>();
    give(parameters, {fill.target, 0, fill.value, fill.element_bytes, fill.count, 1});
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return PLAIN_CALL(kQuestionCost)([&](Context&) {
    const auto& copy = Node::from(node).as<Copy>();
    give(parameters, {});
    parameters->srcPtr.ptr = const_cast<void*>(copy.source);
    parameters->dstPtr.ptr = copy.target;
    parameters->extent = {copy.bytes, 1, 1};
    parameters->kind = cudaMemcpyDefault;
  });
}
