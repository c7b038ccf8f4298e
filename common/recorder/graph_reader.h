// Reads the nodes and edges out of a cudaGraph_t.
#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include "common/recorder/recorder.h"

namespace overlap {

struct GraphSnapshot {
  GraphInfo info;
  std::vector<cudaGraphNode_t> handles;  // Of `info.nodes`.
};

// Nodes come out in dependency order, with child graphs spliced in.
GraphSnapshot read_graph(cudaGraph_t graph, const RecorderHooks& hooks);

// Serves cudaKernelNodeParams, and the launch calls' parameters once copied into one.
Request kernel_request(const cudaKernelNodeParams& parameters, const RecorderHooks& hooks);

}  // namespace overlap
