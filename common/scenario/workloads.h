// Sets of jobs that several labs use.
#pragma once

#include "common/kernels/diamond.h"
#include "common/scenario/run.h"

namespace overlap {

// Its jobs are named as its members are. `left` and `right` have a meeting.
inline Diamond make_diamond(Run& run, std::optional<Buffer> input = std::nullopt) {
  const MeetingPoint branches = run.meeting(2);
  const Job source = run.job({.name = "source", .input = input});
  const Job left = run.job({.name = "left", .input = run.output_of(source), .meeting = branches});
  const Job right = run.job({.name = "right", .input = run.output_of(source), .meeting = branches});
  const Job sink =
      run.job({.name = "sink", .input = run.output_of(left), .other_input = run.output_of(right)});
  return {source, left, right, sink};
}

// Divides the threads of an SM evenly on every GPU, so such blocks leave no gap beside them.
inline constexpr int kBulkThreads = 512;

// "bulk": six waves that fill the GPU. The first is held at `gate`, so that whatever is issued
// meanwhile finds the same state however slow the host is.
inline Job make_bulk(Run& run, Gate gate) {
  return run.job({.name = "bulk",
                  .gate = gate,
                  .blocks = 6 * run.wave(kBulkThreads),
                  .threads = kBulkThreads,
                  .tile_us = 300});
}

// A few blocks that cannot squeeze in beside a wave of bulk work.
inline Job make_small_job(Run& run, const std::string& name) {
  return run.job({.name = name, .blocks = 2, .threads = kBulkThreads});
}

}  // namespace overlap
