// Lab 04: what each task's function must do. Edit lab.cu, not this file.
//
// Every job runs on the kernel `work`, with its own blocks and threads, and in tasks 4.1 to 4.4
// only as a node of a graph. None of these functions needs to wait for the GPU.
#pragma once

#include "common/kernels/diamond.h"
#include "common/kernels/job.h"

using overlap::Diamond;
using overlap::Job;
using overlap::work;

constexpr int kMostStepJobs = 8;

// Yours to use as you like, from one step to the next. It starts as all zeros. After the last
// step, the caller destroys `exec` and `graph`, if they are set.
struct StepCache {
  cudaGraphExec_t exec;
  cudaGraph_t graph;
  cudaGraphNode_t nodes[kMostStepJobs];
  int count;
};

extern "C" {

// 4.1  Returns the diamond as a graph, made by stream capture, in which `left` and `right` can run
// together. Runs nothing. The caller launches the graph twice, and destroys it.
cudaGraph_t capture_diamond(Diamond diamond);

// 4.2  The same, made node by node, with no capture.
cudaGraph_t build_diamond(Diamond diamond);

// 4.3  Called once for each step of a simulation. Runs the step's jobs once, in order, as a graph
// in `stream`. The jobs are new at every step, but their number seldom changes. Instantiates only
// at the first step, and when that number has changed.
void run_step(StepCache& cache, const Job* jobs, int count, cudaStream_t stream);

// 4.4  Returns an executable graph of two independent jobs. The caller launches it, into a stream
// of the least priority, while other work of that priority fills the GPU. `urgent` must overtake
// that work, and `routine` must not. The caller destroys it.
cudaGraphExec_t make_prioritised_graph(Job urgent, Job routine);

// 4.5  Runs the chain's tiny jobs in order in `stream`, `repeats` times over. The host may hand
// CUDA at most a third as many things as there are kernels to run. Each launch counts as
// one thing, and so does each node that is instantiated or updated.
void replay_chain(const Job* chain, int length, int repeats, cudaStream_t stream);

}  // extern "C"
