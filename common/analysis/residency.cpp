#include "common/analysis/residency.h"

#include <algorithm>
#include <limits>
#include <map>

namespace overlap {

int peak_overlap(std::span<const Interval> intervals) {
  std::vector<std::pair<Nanos, int>> changes;  // At equal times, an end sorts before a start.
  for (const Interval& interval : intervals) {
    changes.emplace_back(interval.start, 1);
    changes.emplace_back(interval.end, -1);
  }
  std::ranges::sort(changes);
  int current = 0;
  int peak = 0;
  for (const auto& [time, change] : changes) peak = std::max(peak, current += change);
  return peak;
}

Interval span_of(const Execution& execution) {
  return {std::ranges::min(execution.blocks, {}, &BlockStamp::start).start,
          std::ranges::max(execution.blocks, {}, &BlockStamp::end).end};
}

Nanos first_end(const Execution& execution) {
  return std::ranges::min(execution.blocks, {}, &BlockStamp::end).end;
}

Nanos last_start(const Execution& execution) {
  return std::ranges::max(execution.blocks, {}, &BlockStamp::start).start;
}

std::set<int> sms_of(const Execution& execution) {
  std::set<int> sms;
  for (const BlockStamp& block : execution.blocks) sms.insert(block.sm);
  return sms;
}

int peak_blocks_per_sm(const Execution& execution) {
  std::map<int, std::vector<Interval>> by_sm;
  for (const BlockStamp& block : execution.blocks) {
    by_sm[block.sm].push_back({block.start, block.end});
  }
  int peak = 0;
  for (const auto& [sm, intervals] : by_sm) peak = std::max(peak, peak_overlap(intervals));
  return peak;
}

int waves_of(const Execution& execution, Nanos until) {
  std::vector<BlockStamp> blocks = execution.blocks;
  std::ranges::sort(blocks, {}, &BlockStamp::end);
  int waves = 0;
  Nanos wave_end = std::numeric_limits<Nanos>::min();
  for (const BlockStamp& block : blocks) {
    if (block.start < wave_end || block.end > until) continue;
    ++waves;
    wave_end = block.end;
  }
  return waves;
}

int blocks_started_before(const Execution& execution, Nanos moment) {
  return static_cast<int>(std::ranges::count_if(
      execution.blocks, [&](const BlockStamp& block) { return block.start < moment; }));
}

Nanos covered_time(std::vector<Interval> intervals) {
  std::ranges::sort(intervals, {}, &Interval::start);
  Nanos covered = 0;
  Nanos until = std::numeric_limits<Nanos>::min();
  for (const Interval& interval : intervals) {
    if (interval.end <= until) continue;
    covered += interval.end - std::max(interval.start, until);
    until = interval.end;
  }
  return covered;
}

}  // namespace overlap
