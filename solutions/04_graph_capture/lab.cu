// Overlap lab 04: graph capture. The reference solution; README.md walks through it.
#include "lab.h"

namespace {

void launch(const Job& job, cudaStream_t stream) {
  work<<<job.blocks, job.threads, 0, stream>>>(job);
  CUDA_CHECK(cudaGetLastError());
}

cudaStream_t new_stream(int priority = 0) {
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return stream;
}

// During a capture this makes an edge, and draws `to` into the capture if it was not in it.
void hand_off(cudaStream_t from, cudaStream_t to) {
  cudaEvent_t event;
  CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CUDA_CHECK(cudaEventRecord(event, from));
  CUDA_CHECK(cudaStreamWaitEvent(to, event));
  CUDA_CHECK(cudaEventDestroy(event));
}

// The graph of whatever `issue` puts into the stream that it is given.
template <class Issue>
cudaGraph_t capture(const Issue& issue) {
  cudaStream_t origin = new_stream();
  CUDA_CHECK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  issue(origin);
  cudaGraph_t graph;
  CUDA_CHECK(cudaStreamEndCapture(origin, &graph));
  CUDA_CHECK(cudaStreamDestroy(origin));
  return graph;
}

cudaGraph_t capture_in_order(const Job* jobs, int count) {
  return capture([&](cudaStream_t origin) {
    for (int i = 0; i < count; ++i) launch(jobs[i], origin);
  });
}

// Takes over the graph: an executable graph does not need it any more.
cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec;
  CUDA_CHECK(cudaGraphInstantiate(&exec, graph, flags));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return exec;
}

cudaGraphNode_t add_job(cudaGraph_t graph, Job job, const cudaGraphNode_t* after, int count) {
  void* arguments[] = {&job};  // CUDA copies the job before this function returns.
  const cudaKernelNodeParams parameters{.func = reinterpret_cast<void*>(work),
                                        .gridDim = dim3(job.blocks),
                                        .blockDim = dim3(job.threads),
                                        .kernelParams = arguments};
  cudaGraphNode_t node;
  CUDA_CHECK(cudaGraphAddKernelNode(&node, graph, after, count, &parameters));
  return node;
}

}  // namespace

cudaGraph_t capture_diamond(Diamond diamond) {
  cudaStream_t side = new_stream();
  cudaGraph_t graph = capture([&](cudaStream_t origin) {
    launch(diamond.source, origin);
    hand_off(origin, side);
    launch(diamond.left, origin);
    launch(diamond.right, side);
    hand_off(side, origin);  // Every stream must rejoin the origin before the capture ends.
    launch(diamond.sink, origin);
  });
  CUDA_CHECK(cudaStreamDestroy(side));
  return graph;
}

cudaGraph_t build_diamond(Diamond diamond) {
  cudaGraph_t graph;
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t source = add_job(graph, diamond.source, nullptr, 0);
  cudaGraphNode_t left = add_job(graph, diamond.left, &source, 1);
  cudaGraphNode_t right = add_job(graph, diamond.right, &source, 1);
  const cudaGraphNode_t branches[] = {left, right};
  add_job(graph, diamond.sink, branches, 2);
  return graph;
}

void run_step(StepCache& cache, const Job* jobs, int count, cudaStream_t stream) {
  // A graph holds copies of its kernels' arguments, so the new jobs need a new graph. Capturing
  // one is cheap. Instantiating it is not.
  cudaGraph_t graph = capture_in_order(jobs, count);
  if (count == cache.count) {
    cudaGraphExecUpdateResultInfo info{};
    CUDA_CHECK(cudaGraphExecUpdate(cache.exec, graph, &info));
    CUDA_CHECK(cudaGraphDestroy(graph));
  } else {
    if (cache.exec != nullptr) CUDA_CHECK(cudaGraphExecDestroy(cache.exec));
    cache.exec = instantiate(graph);
    cache.count = count;
  }
  CUDA_CHECK(cudaGraphLaunch(cache.exec, stream));
}

cudaGraphExec_t make_prioritised_graph(Job urgent, Job routine) {
  int greatest = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
  cudaStream_t express = new_stream(greatest);
  cudaGraph_t graph = capture([&](cudaStream_t origin) {
    hand_off(origin, express);
    launch(urgent, express);  // The node takes the stream's priority.
    launch(routine, origin);
    hand_off(express, origin);
  });
  CUDA_CHECK(cudaStreamDestroy(express));
  // Without the flag, every node runs at the priority of the stream that the graph is launched in.
  return instantiate(graph, cudaGraphInstantiateFlagUseNodePriority);
}

void replay_chain(const Job* chain, int length, int repeats, cudaStream_t stream) {
  cudaGraphExec_t once = instantiate(capture_in_order(chain, length));
  for (int repeat = 0; repeat < repeats; ++repeat) CUDA_CHECK(cudaGraphLaunch(once, stream));
  CUDA_CHECK(cudaGraphExecDestroy(once));  // Launches that are still queued will run.
}
