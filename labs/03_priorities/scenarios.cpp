#include "common/scenario/workloads.h"
#include "lab.h"

using namespace overlap;

namespace {

// Urgent work arrives at the worst moment: the first wave has just begun.
void interrupt(Run& run, const Job& running, Gate gate, const Job& urgent, int priority) {
  const Stream stream = make_stream(priority);
  run.wait_until_started(running);
  run.launch(urgent, stream);
  run.open_once_settled(gate);
}

void background_then_urgent(Run& run, int urgent_priority) {
  const Gate gate = run.gate();
  const Job background = run.job({.name = "background",
                                  .gate = gate,
                                  .threads = 1,
                                  .any_blocks = true,
                                  .any_threads = true,
                                  .tile_us = 300});
  const Job urgent = make_small_job(run, "urgent");
  const Stream stream = make_stream(run.device().least_priority);
  STUDENT(start_background)(background, GivenStream(stream).get());
  interrupt(run, background, gate, urgent, urgent_priority);
}

}  // namespace

LAB_SCENARIO(two_streams) {
  const StreamPair streams = STUDENT(make_streams)();
  for (cudaStream_t stream : {streams.urgent, streams.background}) {
    int priority = 0;
    unsigned flags = 0;
    CUDA_CHECK(cudaStreamGetPriority(stream, &priority));
    CUDA_CHECK(cudaStreamGetFlags(stream, &flags));
    CUDA_CHECK(cudaStreamDestroy(stream));
    run.note("priorities", priority);
    run.note("non_blocking", flags & cudaStreamNonBlocking);
  }
}

LAB_SCENARIO(urgent_during_bulk) {
  const Gate gate = run.gate();
  const Job bulk = make_bulk(run, gate);
  const Job urgent = make_small_job(run, "urgent");
  const Stream busy = make_stream(run.device().greatest_priority + 1);
  run.launch(bulk, busy);
  run.wait_until_started(bulk);
  STUDENT(launch_urgent)(urgent, busy.get());
  run.open_once_settled(gate);
}

LAB_SCENARIO(latency_budget) {
  constexpr int kTileUs = 200;
  const int wave = run.wave(kBulkThreads);
  const int budget_us = kTileUs * run.random(2, 3) + run.random(1, kTileUs - 1);
  const Gate gate = run.gate();
  // No number of tiles a block divides these evenly.
  const Job bulk = run.job({.name = "bulk",
                            .gate = gate,
                            .blocks = wave,
                            .threads = kBulkThreads,
                            .any_blocks = true,
                            .tiles = 12 * wave + 6 * run.random(1, 9) + 1,
                            .tile_us = kTileUs});
  const Job urgent = make_small_job(run, "urgent");
  const Stream stream = make_stream(run.device().least_priority);
  run.note("wave", wave);
  run.note("budget_us", budget_us);
  STUDENT(launch_bulk)(bulk, budget_us, GivenStream(stream).get());
  interrupt(run, bulk, gate, urgent, run.device().greatest_priority);
}

LAB_SCENARIO(equal_priority) { background_then_urgent(run, run.device().least_priority); }

LAB_SCENARIO(highest_priority) { background_then_urgent(run, run.device().greatest_priority); }
