#include <algorithm>

#include "common/analysis/order.h"
#include "common/checks/checks.h"
#include "common/checks/stamp_claims.h"

using namespace overlap;

namespace {

// More launches, or a graph, would let the host do what the device is meant to.
Finding host_launches(const Recording& run, int allowed) {
  if (const auto graphs = student_calls(run, Action::kLaunchGraph); !graphs.empty()) {
    return rule(false, "This task allows no graph.", graphs.front()->line);
  }
  const auto launches = student_calls(run, Action::kKernel);
  return rule(std::ssize(launches) == allowed,
              fmt::format("Kernels launched by the host: {}. The task asks for exactly {}.",
                          launches.size(), allowed),
              launches.empty() ? Line{} : launches.back()->line);
}

// The kernels in the bodies of WHILE nodes.
std::vector<int> looping_steps(const Recording& run) {
  std::vector<int> steps;
  for (int index = 0; index < std::ssize(run.steps()); ++index) {
    const Step& step = run.steps()[index];
    if (step.node == kNone || step.request->action != Action::kKernel) continue;
    if (run.trace().graphs[run.call_of(index).graph].nodes[step.node].in_loop) {
      steps.push_back(index);
    }
  }
  return steps;
}

const char* what_the_count_suggests(const std::vector<std::int64_t>& taken,
                                    const std::vector<std::int64_t>& needed) {
  if (taken[0] == 0) return "The body never ran: what is the condition when the graph starts?";
  if (taken[0] == needed[0])
    return "Only the first was right: what resets the condition at a launch?";
  if (taken[0] == 1) return "The body ran once: does anything on the device ask for another turn?";
  if (taken[0] == needed[0] + 1) return "That is one too many: does the test see this turn's step?";
  return "The loop must go on for as long as the solver has steps left, and no longer.";
}

}  // namespace

TEST_CASE("10.1: the host launches one kernel") {
  const Recording& run = recorded("children_meet");
  CLAIM(host_launches(run, 1));
  CLAIM(launched_without_waiting(run));
}

TEST_CASE("10.1: the work is right") { CLAIM(work_is_right(recorded("children_meet"))); }

TEST_CASE("10.1: all the jobs are resident together") {
  const Recording& run = recorded("children_meet");
  CLAIM(resident_together(run, run.jobs()));
}

TEST_CASE("10.2: the host does not wait") {
  CLAIM(launched_without_waiting(recorded("slow_and_quick_chains")));
}

// Before the rule, where it can be, so that launches by the host show why they cannot do it.
TEST_CASE("10.2: no chain waits for another") {
  const Recording& run = recorded("slow_and_quick_chains");
  const int slow = run.job("slow.first 0");
  if (run.steps_of_job(slow).empty()) CLAIM(host_launches(run, 1));
  std::vector<int> firsts = run.jobs("slow.first");
  for (const int second : run.jobs("quick.second")) CLAIM(started_while_held(run, second, firsts));
  std::ranges::copy(run.jobs("quick.first"), std::back_inserter(firsts));
  CLAIM(resident_together(run, firsts));
  CLAIM(passed(fmt::format("{} quick chains reached their second job while {} slow ones were held.",
                           run.jobs("quick.first").size(), run.jobs("slow.first").size())));
}

TEST_CASE("10.2: the host launches one kernel") {
  CLAIM(host_launches(recorded("slow_and_quick_chains"), 1));
}

TEST_CASE("10.2: the work is right") { CLAIM(work_is_right(recorded("slow_and_quick_chains"))); }

TEST_CASE("10.3: the host launches two kernels") {
  const Recording& run = recorded("early_prologue");
  CLAIM(host_launches(run, 2));
  CLAIM(launched_without_waiting(run));
}

TEST_CASE("10.3: the work is right") { CLAIM(work_is_right(recorded("early_prologue"))); }

TEST_CASE("10.3: the prologue runs beside the producer") {
  const Recording& run = recorded("early_prologue");
  CLAIM(resident_together(run, {run.job("produce"), run.job("prologue")}));
}

TEST_CASE("10.3: the second kernel is a dependent launch") {
  const Recording& run = recorded("early_prologue");
  CLAIM(host_launches(run, 2));
  const Call& second = *student_calls(run, Action::kKernel).back();
  CLAIM(
      rule(second.request.starts_early, "This launch does not allow an early start.", second.line));
}

TEST_CASE("10.4: the body of the loop is in order") {
  const Recording& run = recorded("solve_twice");
  const std::vector<int>& steps = run.steps_of_job(run.job("step"));
  for (const int kernel : looping_steps(run)) {
    for (const int step : steps) {
      if (step == kernel || ordered(run, std::min(step, kernel), std::max(step, kernel))) continue;
      CLAIM(failed(Cause::kRace,
                   "The number of steps depends on timing, whether or not it came out right.",
                   run.line_of(step), "No edge orders step and another kernel of the loop."));
    }
  }
}

TEST_CASE("10.4: each launch takes the steps that it needs") {
  const Recording& run = recorded("solve_twice");
  const std::vector<std::int64_t>& needed = noted(run, "needed");
  const std::vector<std::int64_t>& taken = noted(run, "taken");
  const std::string observed =
      fmt::format("Steps taken in two launches of the graph: {} and {}.", taken.at(0), taken.at(1));
  if (taken != needed) {
    CLAIM(failed(taken < needed ? Cause::kMissingWork : Cause::kWrongResult,
                 fmt::format("{} The solver needed {} and {}. {}", observed, needed[0], needed[1],
                             what_the_count_suggests(taken, needed))));
  }
  CLAIM(passed(observed));
}

TEST_CASE("10.4: a WHILE node repeats the step") {
  const Recording& run = recorded("solve_twice");
  const auto is_step = [&](int step) { return run.steps()[step].job() == run.job("step"); };
  CLAIM(rule(std::ranges::any_of(looping_steps(run), is_step),
             "No WHILE node has the step in its body, on the kernel work."));
}

TEST_CASE("10.4: the work is right") { CLAIM(work_is_right(recorded("solve_twice"))); }
