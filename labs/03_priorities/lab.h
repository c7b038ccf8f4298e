// Lab 03: what each task's function must do. Edit lab.cu, not this file.
//
// Launch each job exactly once, on the kernel `work`. None of these functions may wait for the GPU.
#pragma once

#include "common/kernels/job.h"

using overlap::Job;
using overlap::work;

struct StreamPair {
  cudaStream_t urgent;
  cudaStream_t background;
};

extern "C" {

// 3.1  Creates two non-blocking streams: the most urgent that this GPU allows, and the least.
// The caller destroys them.
StreamPair make_streams();

// 3.2  Work in `busy` fills the GPU, and has many waves to go. Its priority is one step short of
// the most urgent. Launches `urgent` so that it starts as soon as the current wave makes room.
void launch_urgent(Job urgent, cudaStream_t busy);

// 3.3  Launches `bulk` in `stream`, with the job's own threads a block and a grid of your choice.
// It must fill the GPU, with at most 100,000 blocks, and no block may last longer than `budget_us`.
// The course then launches urgent work at the highest priority.
void launch_bulk(Job bulk, int budget_us, cudaStream_t stream);

// 3.4  Launches `background` in `stream`, with any grid of at most 100,000 blocks, of any size.
// The course then launches an urgent job: in one run at the same priority, and in another at the
// highest. The higher priority must let it start at least one wave sooner.
void start_background(Job background, cudaStream_t stream);

}  // extern "C"
