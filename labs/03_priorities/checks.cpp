#include "common/checks/checks.h"

using namespace overlap;

namespace {

int waves_before_urgent(const Recording& run) {
  return waves_of(execution_of(run, "background"), span_of(execution_of(run, "urgent")).start);
}

}  // namespace

TEST_CASE("3.1: the streams are at the ends of the range") {
  const Recording& run = recorded("two_streams");
  const Device& device = run.device();
  const auto& priorities = noted(run, "priorities");
  const std::string observed = fmt::format("The priorities read back as {} (urgent) and {}.",
                                           priorities.at(0), priorities.at(1));
  const bool right =
      priorities.at(0) == device.greatest_priority && priorities.at(1) == device.least_priority;
  CLAIM(right ? passed(observed)
              : failed(Cause::kWrongResult,
                       fmt::format("{} On this GPU the most urgent is {}, and the least is {}.",
                                   observed, device.greatest_priority, device.least_priority)));
}

TEST_CASE("3.1: the streams are non-blocking") {
  for (const std::int64_t non_blocking : noted(recorded("two_streams"), "non_blocking")) {
    CLAIM(rule(non_blocking != 0, "A stream is blocking: it would wait for the default stream."));
  }
}

TEST_CASE("3.2: the work is right") { CLAIM(work_is_right(recorded("urgent_during_bulk"))); }

TEST_CASE("3.2: the host does not wait") {
  const Recording& run = recorded("urgent_during_bulk");
  CLAIM(returned_without_waiting_for(run, run.job("bulk")));
}

TEST_CASE("3.2: the urgent job overtakes within a wave") {
  const Recording& run = recorded("urgent_during_bulk");
  CLAIM(overtook(run, run.job("urgent"), run.job("bulk")));
}

TEST_CASE("3.3: the work is right") {
  const Recording& run = recorded("latency_budget");
  CLAIM(work_is_right(run));
  CLAIM(returned_without_waiting_for(run, run.job("bulk")));
}

TEST_CASE("3.3: the bulk work fills the GPU") {
  const Recording& run = recorded("latency_budget");
  const auto blocks = std::ssize(execution_of(run, "bulk").blocks);
  const std::int64_t wave = noted(run, "wave").at(0);
  CLAIM(rule(blocks >= wave, fmt::format("The grid has {} blocks, and {} fit.", blocks, wave)));
}

TEST_CASE("3.3: the urgent job gets in within the budget") {
  const Recording& run = recorded("latency_budget");
  CLAIM(work_is_right(run));
  // Counted in tiles, each of which takes a fixed time, so a busy GPU cannot stretch it.
  const JobInfo& bulk = run.trace().jobs[run.job("bulk")];
  const auto blocks = std::ssize(execution_of(run, "bulk").blocks);
  const std::int64_t longest_us = (bulk.tiles + blocks - 1) / blocks * bulk.tile_ns / kMicrosecond;
  const std::int64_t budget_us = noted(run, "budget_us").at(0);
  const std::string observed = fmt::format(
      "With {} blocks for {} tiles, the longest block lasts {} us. The budget is {} us.", blocks,
      bulk.tiles, longest_us, budget_us);
  if (longest_us > budget_us) {
    CLAIM(failed_because(run, observed,
                         explain_absence(run, run.steps_of_job(run.job("bulk")),
                                         run.steps_of_job(run.job("urgent")).at(0))));
  }
  CLAIM(overtook(run, run.job("urgent"), run.job("bulk")));
  CLAIM(passed(observed));
}

TEST_CASE("3.4: the work is right") {
  for (const char* scenario : {"equal_priority", "highest_priority"}) {
    const Recording& run = recorded(scenario);
    CLAIM(work_is_right(run));
    CLAIM(returned_without_waiting_for(run, run.job("background")));
  }
}

TEST_CASE("3.4: priority makes a difference") {
  const int at_equal = waves_before_urgent(recorded("equal_priority"));
  const int at_highest = waves_before_urgent(recorded("highest_priority"));
  const std::string observed = fmt::format(
      "Waves of background work that ended before the urgent job started: {} at equal priority, "
      "and {} at the highest.",
      at_equal, at_highest);
  CLAIM(rule(at_highest < at_equal,
             observed + (at_equal == 0 ? " There was room for it at once, so nothing to overtake."
                                       : " No whole wave was waiting that it could overtake.")));
  CLAIM(passed(observed));
}
