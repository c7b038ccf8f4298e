#include "common/checks/checks.h"

using namespace overlap;

namespace {

// One block of the probe, and the filler's block whose place it took.
struct Sighting {
  std::int64_t sm;
  Interval time;
  BlockStamp predecessor;
  Nanos filler_end;
};

std::vector<Sighting> sightings_in(const Recording& run) {
  std::vector<Sighting> sightings;
  for (std::size_t i = 0; i < noted(run, "sm").size(); ++i) {
    const Execution& filler = *run.executions_of(static_cast<int>(noted(run, "filler")[i])).at(0);
    CLAIM(rule(!filler.gave_up, "The probe took far longer than one call to linger() does."));
    sightings.push_back({noted(run, "sm")[i],
                         {noted(run, "start_ns")[i], noted(run, "end_ns")[i]},
                         filler.blocks.at(noted(run, "free_block")[i]),
                         span_of(filler).end});
  }
  return sightings;
}

Finding runs_on(const Recording& run, std::string_view job, std::string_view kernel) {
  const int step = run.steps_of_job(run.job(job)).at(0);
  const Operation* operation = run.operation_of(step);
  return rule(operation != nullptr && operation->kernel == fmt::format("overlap::{}", kernel),
              fmt::format("{} must run on the kernel {}.", job, kernel), run.line_of(step));
}

}  // namespace

TEST_CASE("2.1: each block reports the SM that it ran on") {
  for (const Sighting& sighting : sightings_in(recorded("one_free_sm"))) {
    CLAIM(answer_is("The only SM with room for the probe", sighting.sm, sighting.predecessor.sm));
  }
}

TEST_CASE("2.1: the times are on the GPU's global clock") {
  for (const Sighting& sighting : sightings_in(recorded("one_free_sm"))) {
    const auto [start, end] = sighting.time;
    if (start < sighting.predecessor.end || end > sighting.filler_end) {
      CLAIM(failed(Cause::kWrongResult,
                   fmt::format("By the course's stamps the probe ran between {} and {} ns. It "
                               "reported {} to {}.",
                               sighting.predecessor.end, sighting.filler_end, start, end)));
    }
    if (end - start < 10 * kMicrosecond) {
      CLAIM(failed(Cause::kWrongResult,
                   fmt::format("The two readings are {} ns apart, and linger() takes far longer. "
                               "Did the compiler move one of them, or merge the two?",
                               end - start)));
    }
  }
}

TEST_CASE("2.2: the blocks on each SM are as predicted") {
  const Recording& run = recorded("three_limits");
  CLAIM(work_is_right(run));
  for (const int job : run.jobs()) {
    CLAIM(answer_is("Blocks on one SM, for a kernel " + run.trace().jobs[job].name,
                    noted(run, "blocks_per_sm").at(job),
                    peak_blocks_per_sm(*run.executions_of(job).front())));
  }
}

TEST_CASE("2.2: the waves are as predicted") {
  const Recording& run = recorded("three_limits");
  for (const int job : run.jobs()) {
    const Execution& execution = execution_of(run, run.trace().jobs[job].name);
    CLAIM(
        answer_is(fmt::format("Waves for {} blocks, {} to each of {} SMs", execution.blocks.size(),
                              peak_blocks_per_sm(execution), run.device().sm_count),
                  noted(run, "waves").at(job), waves_of(execution)));
  }
}

TEST_CASE("2.3: the work is right") {
  const Recording& run = recorded("two_grids");
  CLAIM(work_is_right(run));
  CLAIM(runs_on(run, "light", "work"));
  CLAIM(runs_on(run, "heavy", "work_with_many_registers"));
}

TEST_CASE("2.3: all blocks of both kernels are resident together") {
  const Recording& run = recorded("two_grids");
  CLAIM(resident_together(run, run.jobs()));
}

TEST_CASE("2.3: no SM is idle") {
  const Recording& run = recorded("two_grids");
  const int sm_count = run.device().sm_count;
  std::set<int> used;
  for (const char* job : {"light", "heavy"}) {
    const Execution& execution = execution_of(run, job);
    CLAIM(rule(std::ssize(execution.blocks) >= sm_count / 2,
               fmt::format("{} has {} blocks, and needs one for every two of the {} SMs.", job,
                           execution.blocks.size(), sm_count)));
    used.merge(sms_of(execution));
  }
  CLAIM(rule(std::ssize(used) >= sm_count,
             fmt::format("Only {} of the {} SMs ran a block.", used.size(), sm_count)));
  CLAIM(passed(fmt::format("The two grids had blocks on all {} SMs.", sm_count)));
}

TEST_CASE("2.4: the work is right") {
  const Recording& run = recorded("guest_after_resident");
  CLAIM(work_is_right(run));
  CLAIM(runs_on(run, "resident", "work_untuned"));
}

TEST_CASE("2.4: the guest joins the resident kernel") {
  const Recording& run = recorded("guest_after_resident");
  CLAIM(resident_together(run, run.jobs()));
  if (!execution_of(recorded("lock_out_control"), "resident").gave_up) {
    CLAIM({Status::kInconclusive, "This GPU lets the guest in whatever the carve-out is."});
  }
}
