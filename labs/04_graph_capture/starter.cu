// Overlap lab 04: graph capture. Keep this line first: it tells the grader which lab this is.
//
// README.md teaches the ideas, and lab.h says exactly what each function must do.
#include "lab.h"

namespace {

void launch(const Job& job, cudaStream_t stream) {
  work<<<job.blocks, job.threads, 0, stream>>>(job);
}

// A graph that runs the jobs one after another.
cudaGraph_t capture_in_order(const Job* jobs, int count) {
  cudaStream_t stream;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < count; ++i) launch(jobs[i], stream);
  cudaGraph_t graph;
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaStreamDestroy(stream));
  return graph;
}

// Adds a node that runs `job` after the `count` nodes in `after`.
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

// TASK 4.1: Capture the diamond so that `left` and `right` can run together.
// This version captures one stream, and so gets a straight line.
// Check: ./overlap check 04 --task 4.1
cudaGraph_t capture_diamond(Diamond diamond) {
  const Job jobs[] = {diamond.source, diamond.left, diamond.right, diamond.sink};
  return capture_in_order(jobs, 4);
}

// TASK 4.2: Give the graph exactly the edges that the diamond needs.
// This version has none at all.
// Check: ./overlap check 04 --task 4.2
cudaGraph_t build_diamond(Diamond diamond) {
  cudaGraph_t graph;
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  add_job(graph, diamond.source, nullptr, 0);
  add_job(graph, diamond.left, nullptr, 0);
  add_job(graph, diamond.right, nullptr, 0);
  add_job(graph, diamond.sink, nullptr, 0);
  return graph;
}

// TASK 4.3: Instantiate only when the number of jobs has changed.
// This version is right, but pays for an instantiation at every step.
// Check: ./overlap check 04 --task 4.3
void run_step(StepCache& cache, const Job* jobs, int count, cudaStream_t stream) {
  cudaGraph_t graph = capture_in_order(jobs, count);
  if (cache.exec != nullptr) CUDA_CHECK(cudaGraphExecDestroy(cache.exec));
  CUDA_CHECK(cudaGraphInstantiate(&cache.exec, graph, 0));
  CUDA_CHECK(cudaGraphDestroy(graph));
  CUDA_CHECK(cudaGraphLaunch(cache.exec, stream));
}

// TASK 4.4: Make `urgent`, and only `urgent`, run at the highest priority.
// In this version neither node has a priority. Giving it one is half of the task.
// Check: ./overlap check 04 --task 4.4
cudaGraphExec_t make_prioritised_graph(Job urgent, Job routine) {
  cudaGraph_t graph;
  CUDA_CHECK(cudaGraphCreate(&graph, 0));
  add_job(graph, urgent, nullptr, 0);
  add_job(graph, routine, nullptr, 0);
  cudaGraphExec_t exec;
  CUDA_CHECK(cudaGraphInstantiate(&exec, graph, 0));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return exec;
}

// TASK 4.5: Run the same kernels with far fewer calls from the host.
// Each of these kernels takes less time to run than to launch.
// Check: ./overlap check 04 --task 4.5
void replay_chain(const Job* chain, int length, int repeats, cudaStream_t stream) {
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (int i = 0; i < length; ++i) launch(chain[i], stream);
  }
}
