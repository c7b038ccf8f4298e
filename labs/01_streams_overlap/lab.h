// Lab 01: what each task's function must do. Edit lab.cu, not this file.
//
// Launch each job exactly once, as  work<<<job.blocks, job.threads, 0, stream>>>(job).
// The streams and events that you create are yours to destroy. Those passed in are not.
#pragma once

#include "common/kernels/diamond.h"
#include "common/kernels/job.h"
#include "common/timing/host_clock.h"

using overlap::Diamond;
using overlap::host_clock_ms;
using overlap::Job;
using overlap::work;

constexpr int kMostJobs = 16;

// `accumulate` reads what `produce` wrote, and adds it into `totals`, which must be zero by then.
struct Chain {
  Job produce;
  Job accumulate;
  void* totals;  // Device memory, full of rubbish at first.
  size_t totals_bytes;
};

extern "C" {

// 1.1  Runs `job` in `stream`, waits for it, and returns how long the GPU took over it. Earlier
// work may still be running in `stream`, and does not count.
float time_job_ms(Job job, cudaStream_t stream);

// 1.2  Runs up to kMostJobs independent jobs, all at the same time. Waits for them.
void run_together(const Job* jobs, int count);

// 1.3  Several host threads call this at once, each with its own job. The jobs must all run at
// the same time. Waits for this thread's job, and for no other work on the GPU.
void run_from_thread(Job job);

// 1.4  Runs both chains, side by side at each step. Waits for them. Clear the totals with a memset
// or a copy, and not with a kernel of your own.
void run_two_chains(Chain a, Chain b);

// 1.5  Queues the diamond as if it were one operation in `stream`: after the work that is already
// there, and before whatever comes next. `left` and `right` run together. Must not wait.
void fork_and_join(Diamond diamond, cudaStream_t stream);

}  // extern "C"
