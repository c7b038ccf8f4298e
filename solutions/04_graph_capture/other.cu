// Overlap lab 04: another correct answer, which edits nodes and nests graphs.
#include "lab.h"

namespace {

// The parameters point at `arguments`, which point at `job`, so the three live together.
struct JobNode {
  explicit JobNode(Job for_job) : job(for_job) {}

  Job job;
  void* arguments[1] = {&job};
  cudaKernelNodeParams parameters{
      reinterpret_cast<void*>(work), dim3(job.blocks), dim3(job.threads), 0, arguments, nullptr};
};

cudaGraph_t new_graph() {
  cudaGraph_t graph;
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphNode_t add(cudaGraph_t graph, Job job, cudaGraphNode_t after = nullptr) {
  const JobNode kernel(job);
  cudaGraphNode_t node;
  CUDA_CHECK(cudaGraphAddKernelNode(&node, graph, &after, after != nullptr, &kernel.parameters));
  return node;
}

}  // namespace

cudaGraph_t capture_diamond(Diamond diamond) {
  const Job jobs[] = {diamond.source, diamond.left, diamond.right, diamond.sink};
  cudaStream_t streams[3];
  cudaEvent_t done[3];
  for (int i = 0; i < 3; ++i) {
    CUDA_CHECK(cudaStreamCreate(&streams[i]));
    CUDA_CHECK(cudaEventCreate(&done[i]));
  }
  CUDA_CHECK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeThreadLocal));
  for (int i = 0; i < 3; ++i) {
    if (i > 0) CUDA_CHECK(cudaStreamWaitEvent(streams[i], done[0]));
    work<<<jobs[i].blocks, jobs[i].threads, 0, streams[i]>>>(jobs[i]);
    CUDA_CHECK(cudaEventRecord(done[i], streams[i]));
    if (i > 0) CUDA_CHECK(cudaStreamWaitEvent(streams[0], done[i]));
  }
  work<<<jobs[3].blocks, jobs[3].threads, 0, streams[0]>>>(jobs[3]);
  cudaGraph_t graph;
  CUDA_CHECK(cudaStreamEndCapture(streams[0], &graph));
  for (int i = 0; i < 3; ++i) {
    CUDA_CHECK(cudaStreamDestroy(streams[i]));
    CUDA_CHECK(cudaEventDestroy(done[i]));
  }
  return graph;
}

cudaGraph_t build_diamond(Diamond diamond) {
  cudaGraph_t branches = new_graph();
  add(branches, diamond.left);
  add(branches, diamond.right);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t source = add(graph, diamond.source);
  cudaGraphNode_t middle;
  CUDA_CHECK(cudaGraphAddChildGraphNode(&middle, graph, &source, 1, branches));
  add(graph, diamond.sink, middle);
  CUDA_CHECK(cudaGraphDestroy(branches));
  return graph;
}

void run_step(StepCache& cache, const Job* jobs, int count, cudaStream_t stream) {
  if (count != cache.count) {
    if (cache.exec != nullptr) CUDA_CHECK(cudaGraphExecDestroy(cache.exec));
    if (cache.graph != nullptr) CUDA_CHECK(cudaGraphDestroy(cache.graph));
    cache = {.graph = new_graph(), .count = count};
    for (int i = 0; i < count; ++i) {
      cache.nodes[i] = add(cache.graph, jobs[0], i == 0 ? nullptr : cache.nodes[i - 1]);
    }
    CUDA_CHECK(cudaGraphInstantiateWithFlags(&cache.exec, cache.graph));
  }
  for (int i = 0; i < count; ++i) {
    const JobNode kernel(jobs[i]);
    CUDA_CHECK(cudaGraphExecKernelNodeSetParams(cache.exec, cache.nodes[i], &kernel.parameters));
  }
  CUDA_CHECK(cudaGraphLaunch(cache.exec, stream));
}

cudaGraphExec_t make_prioritised_graph(Job urgent, Job routine) {
  cudaGraph_t graph = new_graph();
  add(graph, routine);
  cudaKernelNodeAttrValue value{};
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(nullptr, &value.priority));
  CUDA_CHECK(
      cudaGraphKernelNodeSetAttribute(add(graph, urgent), cudaLaunchAttributePriority, &value));
  cudaGraphExec_t exec;
  CUDA_CHECK(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagUseNodePriority));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return exec;
}

void replay_chain(const Job* chain, int length, int repeats, cudaStream_t stream) {
  // The chain in two halves, each a graph.
  cudaGraphExec_t halves[2];
  for (int half = 0; half < 2; ++half) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t last = nullptr;
    for (int i = half * length / 2; i < (half + 1) * length / 2; ++i)
      last = add(graph, chain[i], last);
    CUDA_CHECK(cudaGraphInstantiate(&halves[half], graph, 0));
    CUDA_CHECK(cudaGraphDestroy(graph));
  }
  for (int i = 0; i < 2 * repeats; ++i) CUDA_CHECK(cudaGraphLaunch(halves[i % 2], stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
  for (cudaGraphExec_t half : halves) CUDA_CHECK(cudaGraphExecDestroy(half));
}
