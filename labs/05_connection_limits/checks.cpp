#include "common/checks/checks.h"

#include <algorithm>

#include "common/analysis/holds.h"
#include "common/rules/sm_room.h"

using namespace overlap;

namespace {

// Whether some job was held for this cause while exactly `count` kernels were resident.
bool held_beside(const Recording& run, Cause cause, std::int64_t count) {
  const Holds holds(run);
  for (int step = 0; step < std::ssize(run.steps()); ++step) {
    const Operation* job = run.operation_of(step);
    if (job == nullptr || run.steps()[step].job() == kNone) continue;
    const std::optional<Diagnosis> hold = holds.explain(step);
    if (hold && hold->cause == cause &&
        holds.index().kernels_at((run.ready_at(step) + job->start) / 2) == count) {
      return true;
    }
  }
  return false;
}

Finding shown_by_experiment(const Recording& run, Cause cause, const char* what) {
  const std::int64_t answer = noted(run, "answer").at(0);
  return rule(held_beside(run, cause, answer),
              fmt::format("You answered {0}, but the trace has no experiment that shows it: no job "
                          "waited for {1} while {0} were resident.",
                          answer, what));
}

std::int64_t hidden_connections(const Recording& run) {
  return std::stoi(run.trace().environment.at("CUDA_DEVICE_MAX_CONNECTIONS"));
}

}  // namespace

TEST_CASE("5.1: both hidden counts are found") {
  for (const char* scenario : {"few_connections", "many_connections"}) {
    const Recording& run = recorded(scenario);
    CLAIM(answer_is("Connections", noted(run, "answer").at(0), hidden_connections(run)));
  }
}

TEST_CASE("5.1: an experiment backs each answer") {
  const Recording& few = recorded("few_connections");
  const Recording& many = recorded("many_connections");
  CLAIM(shown_by_experiment(few, Cause::kSharedConnection, "a connection"));
  CLAIM(shown_by_experiment(many, Cause::kSharedConnection, "a connection"));
  CLAIM(passed(fmt::format("Launches stalled behind {} jobs in one context, and {} in the other.",
                           hidden_connections(few), hidden_connections(many))));
}

TEST_CASE("5.2: each event stands for its own job") {
  CLAIM(work_is_right(recorded("completion_events")));
}

TEST_CASE("5.2: all the jobs are resident together") {
  const Recording& run = recorded("completion_events");
  CLAIM(resident_together(run, run.jobs("job")));
}

TEST_CASE("5.2: the host does not wait") {
  const Recording& run = recorded("completion_events");
  for (const int job : run.jobs("job")) CLAIM(returned_without_waiting_for(run, job));
}

TEST_CASE("5.2: no event stands for another job") {
  const Recording& run = recorded("completion_events");
  const std::vector<int> readers = run.jobs("the reader");
  for (const int job : run.jobs("job")) {
    for (int other = 0; other < std::ssize(readers); ++other) {
      if (other != job) CLAIM(independent(run, job, readers[other]));
    }
  }
}

TEST_CASE("5.3: the work is right") { CLAIM(work_is_right(recorded("many_chains"))); }

TEST_CASE("5.3: the chains are resident together at every step") {
  const Recording& run = recorded("many_chains");
  for (const char* step : {"step 0", "step 1", "step 2"}) {
    CLAIM(resident_together(run, run.jobs(step)));
  }
}

TEST_CASE("5.4: the work is right") {
  const Recording& run = recorded("timed_streams");
  CLAIM(answer_is("SMs", noted(run, "answer").at(0), run.device().sm_count));
  CLAIM(work_is_right(run));
}

TEST_CASE("5.4: the timed jobs are resident together") {
  const Recording& run = recorded("timed_streams");
  CLAIM(resident_together(run, run.jobs()));
}

TEST_CASE("5.5: the work is right") {
  const Recording& run = recorded("limited_flight");
  CLAIM(work_is_right(run));
  CLAIM(waited_for(run, run.jobs()));
}

TEST_CASE("5.5: no more than the limit can be in flight") {
  const Recording& run = recorded("limited_flight");
  std::vector<int> steps;
  for (const int job : run.jobs()) {
    std::ranges::copy(run.steps_of_job(job), std::back_inserter(steps));
  }
  const int width = order_width(run, steps);
  const std::int64_t limit = noted(run, "limit").at(0);
  CLAIM(
      rule(width <= limit,
           fmt::format("The limit is {}, but the streams, events and waits allow {} jobs at once.",
                       limit, width)));
}

TEST_CASE("5.5: the limit is reached every time") {
  const Recording& run = recorded("limited_flight");
  CLAIM(resident_together(run, run.jobs(), static_cast<int>(noted(run, "limit").at(0))));
}

TEST_CASE("5.6: the ceiling is found") {
  const Recording& run = recorded("grid_ceiling");
  const std::int64_t answer = noted(run, "answer").at(0);
  CLAIM(answer == kResidentGridLimit
            ? passed(fmt::format("The most resident kernels: {}.", answer))
            : failed(Cause::kWrongResult,
                     fmt::format("You answered {}, which is not the GPU's limit.", answer)));
}

TEST_CASE("5.6: an experiment backs the answer") {
  CLAIM(shown_by_experiment(recorded("grid_ceiling"), Cause::kGridLimit, "the ceiling"));
}
