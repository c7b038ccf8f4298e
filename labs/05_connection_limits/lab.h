// Lab 05: what each task's function must do. Edit lab.cu, not this file.
//
// Launch jobs as  work<<<job.blocks, job.threads, 0, stream>>>(job). Each has one block. The
// context has 8 connections, except in tasks 5.1 and 5.4.
#pragma once

#include "common/kernels/job.h"

using overlap::Job;
using overlap::peak_resident_blocks;
using overlap::work;

constexpr int kMostJobs = 160;

extern "C" {

// 5.1  The context has a hidden number of connections, at most half of `count`. Finds it by an
// experiment in which launches really stall, and returns it. Launch any of the jobs, as often as
// you like. They stay resident until the host waits, and then for one more millisecond.
int count_connections(const Job* jobs, int count);

// 5.2  Launches each job once, so that all are resident together. Creates done[i], and records it
// so that it stands for job i and no other. The caller destroys the events. Must not wait.
void launch_with_events(const Job* jobs, int count, cudaEvent_t* done);

// 5.3  Step s of chain c is jobs[c * length + s], and needs the step before it. Launches each job
// once, so that at every step all the chains are resident together. There is a stream for each
// chain, and they stay the caller's. Need not wait.
void issue_chains(const Job* jobs, int chains, int length, const cudaStream_t* streams);

// 5.4  The first thing that a new process does, before any other CUDA call. Returns the number of
// SMs. The course then launches 12 jobs in 12 streams, each between two timing events, and they
// must all be resident together.
int start_up();

// 5.5  Runs each job once. No more than `limit` may ever be in flight, and each job must run
// together with `limit` - 1 others. `count` is a multiple of `limit`, which is more than 8. Waits.
void run_limited(const Job* jobs, int count, int limit);

// 5.6  Finds how many kernels can be resident at once, by an experiment in which a launch really
// waits for that reason, and returns it. It is less than `count`. The jobs behave as in 5.1.
int find_grid_ceiling(const Job* jobs, int count);

}  // extern "C"
