#include "grading/grade/grader.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "grading/grade/progress_bar.h"
#include "grading/grade/seats.h"
#include "grading/runner/judge.h"
#include "grading/runner/parallel.h"

namespace overlap {
namespace {

// An errand on its way through the compiler, a station and the checks.
struct Job {
  Errand errand;
  std::uint64_t seed = 0;
  Compiled compiled;
  Runner::Begun begun;
  std::vector<Trace> traces;
  std::string breakdown;  // Why it got no verdicts.

  // The student's code may be what broke the worker, so this must cost nobody else anything.
  void attempt(const auto& step) {
    try {
      if (breakdown.empty()) step();
    } catch (const std::exception& error) {
      breakdown = error.what();
    }
  }
};

// The student's workers start while the one before still has the GPU, and end with the turn.
Device record(std::vector<Job>& jobs, Seats& seats) {
  const Seat seat(seats);
  const Station& station = seat.station();
  std::unique_lock<std::mutex> turn;
  Runner runner(station.choice, station.isolation, station.device);
  seat.set_up([&] {
    for (const Job& job : jobs) {
      if (!job.compiled.failure) runner.warm_up(job.errand.lab, job.seed, /*in_turn=*/true);
    }
  });
  turn = seat.await_turn();
  for (Job& job : jobs) {
    job.attempt([&] { job.begun = runner.begin(job.errand.lab, job.compiled, job.seed); });
  }
  for (Job& job : jobs) {
    job.attempt([&] {
      job.traces = runner.record(job.errand.lab, job.compiled, job.seed, std::move(job.begun));
    });
  }
  return station.device;
}

GradedRun run_from(Job& job, const Device& device) {
  const Lab& lab = job.errand.lab;
  GradedRun run = job.errand.kept.value_or(GradedRun{});
  const fs::path kept_traces = std::exchange(run.folder, make_scratch_folder());
  if (!kept_traces.empty()) fs::copy(kept_traces, run.folder);
  run.device = device;
  run.seed = job.seed;
  run.compiled = !job.compiled.failure;
  run.revision.lab = revision_of(lab).lab;

  LabResult result;
  job.attempt(
      [&] { result = conclude(lab, job.compiled, std::move(job.traces), device, run.folder); });
  if (!job.breakdown.empty()) {
    result = fail_whole_lab(lab, {Status::kInconclusive, "The run broke down: " + job.breakdown},
                            device);
  }
  for (const Task& task : lab.tasks) {
    for (const ScenarioSpec& scenario : task.scenarios) {
      const bool recorded = job.breakdown.empty() && task.reason_to_skip(device).empty();
      run.revision.scenarios[scenario.name] =
          recorded ? revision_of(lab).scenarios.at(scenario.name) : "";
    }
  }
  if (job.errand.kept) {
    for (TaskResult& task : run.result.tasks) {
      const auto anew = std::ranges::find(result.tasks, task.id, &TaskResult::id);
      if (anew != result.tasks.end()) task = *anew;
    }
  } else {
    run.result = std::move(result);
  }
  return run;
}

void grade_student(const Store& store, const Order& order, const Station& first, Seats& seats,
                   std::uint64_t seed, std::size_t compilers) {
  std::vector<Job> jobs;
  for (Errand& errand : errands_of(store, order, first.device)) {
    const std::uint64_t its_seed = errand.kept ? errand.kept->seed : seed;
    jobs.push_back({std::move(errand), its_seed});
  }
  const auto compile_one = [&](std::size_t i) {
    Job& job = jobs[i];
    job.compiled = compile(
        job.errand.lab, read_file(job.errand.attempt.source()),
        {.capability = capability_to_compile_for(first.device), .isolation = first.isolation});
    if (job.compiled.failure && job.errand.kept) {
      job.errand = {find_lab(job.errand.lab.id), job.errand.attempt};  // It fails as a whole now.
    }
  };
  parallel_for(jobs.size(), compile_one, compilers);
  const Device device = record(jobs, seats);
  for (Job& job : jobs) {
    const GradedRun run = run_from(job, device);
    add_run(job.errand.attempt, run);
    fs::remove_all(run.folder);
    if (!job.compiled.library.empty()) fs::remove_all(job.compiled.library.parent_path());
  }
}

void grade_each(const Store& store, const std::vector<Order>& orders,
                const std::vector<Station>& stations, std::optional<std::uint64_t> seed,
                bool is_retry) {
  if (orders.empty()) return;
  // Its code runs on the others too.
  const Station& oldest = *std::ranges::min_element(
      stations, {}, [](const Station& station) { return capability_of(station.device); });
  Seats seats(stations, is_retry);
  ProgressBar bar(is_retry ? "Retrying" : "Grading", orders.size());
  // A thread that has a seat on a GPU mostly waits, and leaves its core to a compiler.
  const std::size_t threads = usable_cores() + (oldest.device.modelled() ? 0 : seats.count());
  const auto grade_one = [&](std::size_t i) {
    // The first students' labs compile side by side, so that no GPU waits long for its first.
    const bool hurry = i < 2 * stations.size() && !oldest.device.modelled();
    const std::size_t compilers = hurry ? usable_cores() : 1 + (usable_cores() - 1) / orders.size();
    grade_student(store, orders[i], oldest, seats, seed.value_or(std::random_device{}()),
                  compilers);
    bar.advance();
  };
  parallel_for(orders.size(), grade_one, threads);
}

}  // namespace

void carry_out(const Store& store, const std::vector<Order>& orders,
               const std::vector<Station>& stations, std::optional<std::uint64_t> seed) {
  constexpr int kRetries = 2;
  std::vector<Order> left = orders;
  for (int pass = 0; pass <= kRetries; ++pass) {
    left = unfinished(store, std::move(left));
    grade_each(store, left, stations, seed, pass > 0);
  }
}

}  // namespace overlap
