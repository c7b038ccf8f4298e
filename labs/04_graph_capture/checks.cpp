#include "common/checks/checks.h"

using namespace overlap;

namespace {

Finding ran_in_graphs(const Recording& run, const std::vector<int>& jobs) {
  for (const int job : jobs) {
    for (const int step : run.steps_of_job(job)) {
      if (run.steps()[step].node != kNone) continue;
      return rule(false, run.label(step) + " was launched by itself, not as a node of a graph.",
                  run.line_of(step));
    }
  }
  return passed();
}

void check_diamond_work(const Recording& run) {
  CLAIM(work_is_right(run));
  CLAIM(ran_in_graphs(run, run.jobs()));
}

// Both the edges and what was seen to happen.
void check_diamond_overlap(const Recording& run) {
  const int left = run.job("left");
  const int right = run.job("right");
  CLAIM(independent(run, left, right));
  CLAIM(independent(run, right, left));
  CLAIM(resident_together(run, {left, right}));
}

// What lab.h calls the things that the host hands to CUDA.
std::int64_t things_handed_over(const Recording& run) {
  std::int64_t things = std::ssize(student_calls(run, Action::kLaunchGraph));
  for (const Step& step : run.steps()) things += step.job() != kNone && step.node == kNone ? 1 : 0;
  for (const Action action : {Action::kInstantiate, Action::kUpdateGraph}) {
    for (const Call* call : student_calls(run, action)) {
      const bool one_node = call->name.ends_with("SetParams");
      things += one_node ? 1 : std::ssize(run.trace().graphs[call->graph].nodes);
    }
  }
  return things;
}

}  // namespace

TEST_CASE("4.1: the graph does the work") { check_diamond_work(recorded("captured_diamond")); }

TEST_CASE("4.1: the graph is captured") {
  const Recording& run = recorded("captured_diamond");
  CLAIM(rule(student_calls(run, Action::kKernel).size() >= run.jobs().size(),
             "This task is to capture launches. Adding nodes by hand is the next one."));
}

TEST_CASE("4.1: the branches overlap") { check_diamond_overlap(recorded("captured_diamond")); }

TEST_CASE("4.2: the graph does the work") { check_diamond_work(recorded("built_diamond")); }

TEST_CASE("4.2: the graph is built without capture") {
  const auto captures = student_calls(recorded("built_diamond"), Action::kBeginCapture);
  CLAIM(captures.empty() ? passed() : rule(false, "This begins a capture.", captures[0]->line));
}

TEST_CASE("4.2: the branches overlap") { check_diamond_overlap(recorded("built_diamond")); }

TEST_CASE("4.3: each step runs its own jobs") {
  const Recording& run = recorded("simulation_steps");
  CLAIM(work_is_right(run));
  CLAIM(ran_in_graphs(run, run.jobs()));
}

TEST_CASE("4.3: only a new topology is instantiated") {
  const Recording& run = recorded("simulation_steps");
  const auto instantiations = student_calls(run, Action::kInstantiate);
  const std::size_t allowed = noted(run, "shapes").size();
  const std::string observed =
      fmt::format("{} instantiations for {} steps, among which {} had a new topology.",
                  instantiations.size(), student_calls(run, Action::kLaunchGraph).size(), allowed);
  CLAIM(instantiations.size() <= allowed ? passed(observed)
                                         : rule(false, observed, instantiations.back()->line));
}

TEST_CASE("4.4: the graph does the work") {
  const Recording& run = recorded("graph_during_bulk");
  CLAIM(work_is_right(run));
  CLAIM(ran_in_graphs(run, {run.job("urgent"), run.job("routine")}));
}

TEST_CASE("4.4: the urgent node overtakes") {
  const Recording& run = recorded("graph_during_bulk");
  CLAIM(independent(run, run.job("routine"), run.job("urgent")));
  CLAIM(independent(run, run.job("urgent"), run.job("routine")));
  CLAIM(overtook(run, run.job("urgent"), run.job("bulk")));
}

TEST_CASE("4.4: the routine node waits its turn") {
  const Recording& run = recorded("graph_during_bulk");
  const Execution& bulk = execution_of(run, "bulk");
  CLAIM(rule(waves_of(bulk, span_of(execution_of(run, "routine")).start) >= waves_of(bulk) - 1,
             "routine overtook the bulk work too. Only urgent should."));
}

TEST_CASE("4.5: the work is right") { CLAIM(work_is_right(recorded("tiny_kernels"))); }

TEST_CASE("4.5: the host does not launch each kernel") {
  const Recording& run = recorded("tiny_kernels");
  const std::int64_t kernels = std::ssize(run.jobs()) * run.trace().rounds;
  const std::int64_t things = things_handed_over(run);
  const std::string observed =
      fmt::format("To run {} kernels, the host handed CUDA {} launches and nodes. The limit is {}.",
                  kernels, things, kernels / 3);
  CLAIM(things <= kernels / 3 ? passed(observed) : rule(false, observed));
}
