#include "common/checks/checks.h"

#include <algorithm>

#include "common/analysis/order.h"

using namespace overlap;

namespace {

// What a loaded machine adds to a right measurement: the job starts later than it could have, and
// the host wakes later than the job ends.
Nanos delay_around(const Recording& run, int step) {
  const Operation* job = run.operation_of(step);
  if (job == nullptr) return 0;
  Nanos delay = job->start - run.ready_at(step);
  if (const int wait = host_wait_behind(run, step); wait != kNone) {
    delay += run.call_of(wait).end - run.ready_at(wait);
  }
  return delay;
}

// An answer can never be shorter than the kernel's own stamps. It can be longer by the cost of a
// launch, by a hiccup on the host (so one trial may be), and by other processes' turns on the GPU.
Finding answers_match_stamps(const Recording& run) {
  const Nanos pause =
      std::ranges::max(run.trace().executions, {}, &Execution::longest_pause).longest_pause;
  const std::vector<int> jobs = run.jobs("timed job");
  int too_long = 0;
  int delayed = 0;
  std::string observed;
  for (std::size_t trial = 0; trial < jobs.size(); ++trial) {
    const Interval span = span_of(*run.executions_of(jobs[trial]).front());
    const Nanos truth = span.end - span.start;
    const Nanos answer = noted(run, "answers_ns").at(trial);
    observed = fmt::format("The job ran for {:.2f} ms, and you answered {:.2f} ms.",
                           static_cast<double>(truth) / 1e6, static_cast<double>(answer) / 1e6);
    if (answer < truth - truth / 10) {
      return failed(Cause::kWrongResult,
                    observed +
                        " A launch returns before its kernel has run, and an event notes the time "
                        "only in the stream that it was recorded in.");
    }
    const Nanos excess = answer - (truth + truth / 10 + 300 * kMicrosecond + 3 * pause);
    if (excess <= 0) continue;
    if (excess <= delay_around(run, run.steps_of_job(jobs[trial]).at(0))) {
      ++delayed;
    } else if (++too_long == 2) {
      return failed(Cause::kWrongResult, observed + " That includes something besides the job.");
    }
  }
  if (too_long + delayed < 2) return passed(observed);
  return {Status::kInconclusive,
          "Your answers are too long, but by no more than the machine delayed the job's start and "
          "the host's waking. It is too busy to tell."};
}

}  // namespace

TEST_CASE("1.1: the answer is the job's time on the GPU") {
  const Recording& run = recorded("timing");
  CLAIM(work_is_right(run));
  CLAIM(answers_match_stamps(run));
}

TEST_CASE("1.2: the work is right") {
  const Recording& run = recorded("independent_jobs");
  CLAIM(work_is_right(run));
  CLAIM(waited_for(run, run.jobs()));
}

TEST_CASE("1.2: the jobs are resident together") {
  const Recording& run = recorded("independent_jobs");
  CLAIM(resident_together(run, run.jobs()));
}

TEST_CASE("1.3: the work is right") {
  const Recording& run = recorded("host_threads");
  CLAIM(work_is_right(run));
  CLAIM(waited_for(run, run.jobs("job")));
}

TEST_CASE("1.3: no thread waits for unrelated work") {
  const Recording& run = recorded("host_threads");
  CLAIM(returned_without_waiting_for(run, run.job("unrelated work")));
}

TEST_CASE("1.3: the threads' jobs are resident together") {
  const Recording& run = recorded("host_threads");
  CLAIM(resident_together(run, run.jobs("job")));
}

TEST_CASE("1.3: no thread waits for another's job") {
  const Recording& run = recorded("host_threads");
  for (int wait = 0; wait < std::ssize(run.steps()); ++wait) {
    const Call& call = run.call_of(wait);
    if (call.request.action != Action::kSyncStream || call.stream != kLegacyStream) continue;
    for (const Edge& edge : run.steps()[wait].after) {
      const Call& awaited = run.call_of(edge.from);
      const Action action = awaited.request.action;
      const bool is_queued_work = action == Action::kKernel || action == Action::kRecordEvent;
      if (!is_queued_work || awaited.thread == call.thread) continue;
      CLAIM(failed(Cause::kDefaultStream, "Expected each thread to wait only for its own job.",
                   call.line, "A wait for the default stream is one for every blocking stream."));
    }
  }
}

TEST_CASE("1.4: the work is right") {
  const Recording& run = recorded("two_chains");
  CLAIM(only_course_kernels(run));
  CLAIM(work_is_right(run));
  CLAIM(waited_for(run, run.jobs()));
}

TEST_CASE("1.4: the two chains overlap") {
  const Recording& run = recorded("two_chains");
  CLAIM(resident_together(run, {run.job("a.produce"), run.job("b.produce")}));
  CLAIM(resident_together(run, {run.job("a.accumulate"), run.job("b.accumulate")}));
}

TEST_CASE("1.5: the work is right") { CLAIM(work_is_right(recorded("diamond_behind_a_gate"))); }

TEST_CASE("1.5: the host does not wait") {
  const Recording& run = recorded("diamond_behind_a_gate");
  CLAIM(returned_without_waiting_for(run, run.job("earlier work")));
}

TEST_CASE("1.5: the branches are resident together") {
  const Recording& run = recorded("diamond_behind_a_gate");
  CLAIM(resident_together(run, {run.job("left"), run.job("right")}));
}
