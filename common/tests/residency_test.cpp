#include "common/analysis/residency.h"

#include <doctest/doctest.h>

using namespace overlap;

TEST_CASE("intervals that only touch do not overlap") {
  CHECK(peak_overlap(std::vector<Interval>{{0, 10}, {10, 20}}) == 1);
  CHECK(peak_overlap(std::vector<Interval>{{0, 11}, {10, 20}, {5, 6}}) == 2);
  CHECK(peak_overlap({}) == 0);
}

TEST_CASE("waves, SMs and blocks per SM follow from order, not from durations") {
  // Two blocks on SM 7 and one on SM 3, then a partial wave after a long pause.
  const Execution execution{.blocks = {{7, 0, 100}, {7, 2, 103}, {3, 5, 101}, {3, 9000, 9100}}};
  CHECK(waves_of(execution) == 2);
  CHECK(waves_of(execution, 9050) == 1);
  CHECK(waves_of(execution, 50) == 0);
  CHECK(peak_blocks_per_sm(execution) == 2);
  CHECK(sms_of(execution) == std::set{3, 7});
  CHECK(blocks_started_before(execution, 5) == 2);
}
