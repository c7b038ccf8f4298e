// What an H100 does with blocks, priorities and carve-outs.
#include <doctest/doctest.h>

#include <algorithm>

#include "common/model/tests/experiment.h"
#include "common/timing/host_clock.h"

using namespace overlap;

namespace {

// The host's own delays blur any time by some tens of microseconds.
bool near(double us, double expected_us) {
  return std::abs(us - expected_us) <= 60 + 0.02 * expected_us;
}

// "second" is launched as soon as "first" has started.
Experiment pair(JobSpec first, JobSpec second, int second_priority = 0, Kernel kernel = work) {
  first.name = "first";
  second.name = "second";
  return Experiment([&](Run& run) {
    const Stream one = make_stream();
    const Stream other = make_stream(second_priority);
    const Job a = run.job(first);
    const Job b = run.job(second);
    run.launch(a, one, kernel);
    run.launch(b, other, kernel);
  });
}

// "urgent" is issued while the first wave of "bulk" is resident.
Experiment interrupted(int blocks, int block_us, int priority) {
  return Experiment([&](Run& run) {
    const Stream busy = make_stream();
    const Stream express = make_stream(priority);
    const Job bulk =
        run.job({.name = "bulk", .blocks = blocks, .threads = 1024, .tile_us = block_us});
    const Job urgent = run.job({.name = "urgent", .blocks = 8, .threads = 1024});
    run.launch(bulk, busy);
    const double until_ms = host_clock_ms() + 0.3;
    while (host_clock_ms() < until_ms) {
    }
    run.launch(urgent, express);
  });
}

// Whether a guest can join a kernel that is on every SM and that nobody has tuned.
bool joins(JobSpec guest, int resident_threads, int carveout = cudaSharedmemCarveoutDefault) {
  const Experiment experiment([&](Run& run) {
    const auto streams = make_streams(2);
    const auto* kernel = reinterpret_cast<const void*>(work_untuned);
    const auto attribute = cudaFuncAttributePreferredSharedMemoryCarveout;
    const Job resident = run.job({.name = "resident",
                                  .blocks = run.device().sm_count,
                                  .threads = resident_threads,
                                  .tile_us = 2000});
    guest.name = "guest";
    const Job joining = run.job(guest);
    CUDA_CHECK(cudaFuncSetAttribute(kernel, attribute, carveout));
    run.launch(resident, streams[0], work_untuned);
    run.wait_until_started(resident, resident.blocks);
    CUDA_CHECK(cudaFuncSetAttribute(kernel, attribute, cudaSharedmemCarveoutDefault));
    run.launch(joining, streams[1], work_untuned);
  });
  return experiment.start_us("guest") < 1500;
}

}  // namespace

TEST_CASE("a rendezvous of eight needs eight streams") {
  for (const int stream_count : {8, 7}) {
    const Experiment experiment([&](Run& run) {
      const auto streams = make_streams(stream_count);
      for (const Job& job : run.jobs(8, {.name = "job", .meeting = run.meeting(8)})) {
        run.launch(job, streams[job.id % stream_count]);
      }
    });
    CHECK(experiment.execution("job 0").gave_up == (stream_count == 7));
  }
}

TEST_CASE("two kernels overlap only where the first leaves room") {
  struct Row {
    int blocks;
    double first_us;
    double overlap_us;
    int shared_sms;
  };
  for (const Row& row :
       {Row{1, 500, 500, 0}, Row{66, 500, 500, 0}, Row{132, 500, 500, 132}, Row{264, 500, 0, 132},
        Row{1320, 2500, 0, 132}, Row{1400, 3000, 500, 132}}) {
    CAPTURE(row.blocks);
    const JobSpec grid{.blocks = row.blocks, .threads = 1024, .tile_us = 500};
    const Experiment experiment = pair(grid, grid);
    const std::set<int> first_sms = sms_of(experiment.execution("first"));
    CHECK(near(experiment.duration_us("first"), row.first_us));
    CHECK(near(experiment.overlap_us("first", "second"), row.overlap_us));
    CHECK(std::ranges::count_if(sms_of(experiment.execution("second")),
                                [&](int sm) { return first_sms.contains(sm); }) == row.shared_sms);
  }
}

TEST_CASE("a later kernel that would fit waits behind an earlier grid, unless it is more urgent") {
  const JobSpec large{.blocks = 4 * 264, .threads = 768, .tile_us = 500};
  const JobSpec small{.threads = 256};
  CHECK(near(pair(large, small).start_us("second"), 1500));
  CHECK(near(pair(large, small, -1).start_us("second"), 0));
}

TEST_CASE("an SM's carve-out locks out a kernel that wants a larger one") {
  CHECK_FALSE(joins({.threads = 256, .shared_bytes = 4096}, 256));
  CHECK_FALSE(joins({.threads = 32}, 768));
  CHECK(joins({.threads = 256}, 768));
  CHECK(joins({.threads = 512}, 768));
  CHECK(joins({.threads = 256, .shared_bytes = 4096}, 256, cudaSharedmemCarveoutMaxShared));
  CHECK(joins({.threads = 32}, 768, cudaSharedmemCarveoutMaxShared));
}

TEST_CASE("priority overtakes waiting blocks, and never resident ones") {
  CHECK(near(interrupted(20 * 264, 500, 0).start_us("urgent"), 10'000));
  CHECK(near(interrupted(20 * 264, 500, -5).start_us("urgent"), 500));
  CHECK(near(interrupted(200 * 264, 50, -5).start_us("urgent"), 350));
  CHECK(near(interrupted(264, 10'000, -5).start_us("urgent"), 10'000));
  CHECK(near(interrupted(1, 10'000, 0).start_us("urgent"), 300));
}

TEST_CASE("a priority out of range is clamped") {
  int priority = -1;
  CUDA_CHECK(cudaStreamGetPriority(make_stream(2).get(), &priority));
  CHECK(priority == 0);
  CUDA_CHECK(cudaStreamGetPriority(make_stream(-100).get(), &priority));
  CHECK(priority == -5);
}

TEST_CASE("the course's kernels use the registers that the model assumes") {
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(work)));
  CHECK(attributes.numRegs == 32);
  CUDA_CHECK(
      cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(work_with_many_registers)));
  CHECK(attributes.numRegs == 96);
}
