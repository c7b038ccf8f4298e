// What block stamps show. All of it rests on order, sets and counts, not on microseconds.
#pragma once

#include <limits>
#include <set>
#include <span>
#include <vector>

#include "common/trace/trace.h"

namespace overlap {

// From `start` up to, but not including, `end`.
struct Interval {
  Nanos start;
  Nanos end;
};

// The most intervals that share a moment.
int peak_overlap(std::span<const Interval> intervals);

// From the first block's start to the last block's end.
Interval span_of(const Execution& execution);

// When its first block ended, and when its last one started.
Nanos first_end(const Execution& execution);
Nanos last_start(const Execution& execution);

std::set<int> sms_of(const Execution& execution);

// The most of its blocks that any one SM held at once.
int peak_blocks_per_sm(const Execution& execution);

// The longest run of its blocks in which each started only after the one before had ended.
// Blocks that end after `until` do not count.
int waves_of(const Execution& execution, Nanos until = std::numeric_limits<Nanos>::max());

int blocks_started_before(const Execution& execution, Nanos moment);

// The time in which at least one of the intervals holds.
Nanos covered_time(std::vector<Interval> intervals);

}  // namespace overlap
