// The runtime's calls that capture, instantiate, update and launch graphs.
#include "common/model/runtime/call.h"

using namespace overlap;
using namespace overlap::model;

namespace {

auto instantiating(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
  return [=](Context& context) {
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
      cannot_run("a graph for device launch");
    const Graph& source = context.graphs[graph];
    static_cast<void>(source.in_order());  // Fails on a cycle.
    auto executable = std::make_unique<Executable>();
    executable->graph = std::make_unique<Graph>(source);
    executable->source = source.id();
    executable->uses_node_priority = (flags & cudaGraphInstantiateFlagUseNodePriority) != 0;
    give(exec, context.executables.add(std::move(executable)));
  };
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return TRACED_CALL(kCallCost, cudaStreamBeginCapture_v10000, handle, mode)([&](Context& context) {
    const Stream stream = context.stream(handle);
    context.captures.begin(stream.number, stream.blocking, mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return TRACED_CALL(kCallCost, cudaStreamEndCapture_v10000, stream, graph)([&](Context& context) {
    give(graph, nullptr);
    *graph = context.graphs.add(context.captures.end(context.stream(stream).number));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    give(status, context.captures.status(context.stream(stream).number));
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return PLAIN_CALL(kQuestionCost)([&](Context& context) {
    require(flags == 0);
    give(graph, context.graphs.add(std::make_unique<Graph>()));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return PLAIN_CALL(kCallCost)([&](Context& context) {
    give(clone, context.graphs.add(std::make_unique<Graph>(context.graphs[original])));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return PLAIN_CALL(kCallCost)([&](Context& context) { context.graphs.destroy(graph); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return TRACED_CALL(kInstantiateCost, cudaGraphInstantiate_v12000, exec, graph,
                     flags)(instantiating(exec, graph, flags));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return TRACED_CALL(kInstantiateCost, cudaGraphInstantiateWithFlags_v11040, exec, graph,
                     flags)(instantiating(exec, graph, flags));
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  const cudaError_t status = cudaGraphInstantiateWithFlags(exec, graph, parameters->flags);
  parameters->result_out =
      status == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return status;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return TRACED_CALL(kCallCost, cudaGraphExecUpdate_v10020, exec, graph,
                     info)([&](Context& context) {
    require(info != nullptr);
    *info = {context.executables[exec].update(context.graphs[graph]), nullptr, nullptr};
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return TRACED_CALL(kQuestionCost, cudaGraphExecKernelNodeSetParams_v10010, exec, node,
                     parameters)([&](Context& context) {
    const Executable& executable = context.executables[exec];
    const Node& original = Node::from(node);
    require(original.owner->id() == executable.source && parameters != nullptr &&
            original.index < std::ssize(executable.graph->nodes()));
    executable.graph->nodes()[original.index]->replace_launch(context.make_launch(*parameters));
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return PLAIN_CALL(kCallCost)([&](Context& context) {
    static_cast<void>(context.executables[exec]);
    context.stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return TRACED_CALL(kLaunchCost, cudaGraphLaunch_v10000, exec, stream)([&](Context& context) {
    context.launch_graph(context.stream(stream), context.executables[exec]);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return PLAIN_CALL(kCallCost)([&](Context& context) { context.executables.destroy(exec); });
}
