#include "grading/grade/slurm.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "common/trace/json_fields.h"
#include "grading/cli/terminal.h"
#include "grading/grade/grader.h"
#include "grading/grade/progress_bar.h"
#include "grading/grade/site.h"
#include "grading/runner/errors.h"

namespace overlap {

void fields(Order& order, auto& visit) {
  visit("student", order.student);
  visit("labs", order.labs);
}

// One array's work. Task i takes every order whose position leaves the remainder i.
struct Plan {
  std::string results;
  std::string submissions;
  DeviceChoice device;
  std::optional<std::uint64_t> seed;
  std::size_t tasks = 0;
  std::vector<Order> orders;
};

void fields(Plan& plan, auto& visit) {
  visit("results", plan.results);
  visit("submissions", plan.submissions);
  visit("device", plan.device.device);
  visit("profile", plan.device.profile);
  visit("seed", plan.seed);
  visit("tasks", plan.tasks);
  visit("orders", plan.orders);
}

namespace {

bool has_option(const SlurmOptions& options, std::initializer_list<const char*> prefixes) {
  return std::ranges::any_of(options.sbatch, [&](const std::string& word) {
    return std::ranges::any_of(prefixes,
                               [&](const char* prefix) { return word.starts_with(prefix); });
  });
}

Command sbatch_command(const fs::path& folder, const Plan& plan, const SlurmOptions& options) {
  const std::size_t files = plan.orders.size() / plan.tasks * plan.orders.front().labs.size();
  // The site's options come later, and so win.
  Command command{find_program("sbatch"),
                  {"--job-name=overlap", "--requeue", "--cpus-per-task=4",
                   fmt::format("--time={}", 15 + files / 4)}};
  std::vector<std::string>& words = command.arguments;
  if (plan.device.device != "model" && !has_option(options, {"--gres", "--gpus", "-G"})) {
    words.emplace_back("--gres=gpu:1");
  }
  words.insert(words.end(), options.sbatch.begin(), options.sbatch.end());
  words.insert(
      words.end(),
      {"--parsable", "--wait", "--nodes=1", "--ntasks=1",
       "--chdir=" + fs::canonical(folder).string(), "--output=task-%a.log", "--open-mode=append",
       fmt::format("--array=0-{}{}", plan.tasks - 1,
                   options.throttle > 0 ? fmt::format("%{}", options.throttle) : ""),
       folder / "task.sh", fs::canonical("/proc/self/exe"), folder / "plan.json"});
  command.environment.erase("CUDA_VISIBLE_DEVICES");  // It is this machine's.
  return command;
}

// Counts those that have been run at all, even inconclusively.
std::size_t count_served(const Store& store, const std::vector<Order>& orders) {
  return std::ranges::count_if(orders, [&](const Order& order) {
    return std::ranges::all_of(order.labs, [&](const auto& entry) {
      const Attempt attempt = store.attempts(order.student, entry.first).back();
      const std::optional<GradedRun> run = last_run(attempt);
      return !attempt.problem.empty() || (run && run->number >= entry.second);
    });
  });
}

// Returns whether every task ended well.
bool submit_and_wait(const Store& store, const fs::path& folder, const Plan& plan,
                     const SlurmOptions& options) {
  write_file(folder / "plan.json", json_text(plan));
  write_file(folder / "task.sh",
             "#!/bin/sh\nexec \"$1\" slurm-task \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n");
  Process sbatch(sbatch_command(folder, plan, options));
  std::string said;
  std::optional<std::string> line;
  while ((line = sbatch.read_line(std::chrono::minutes(10))) &&
         (line->empty() || std::isdigit(line->front()) == 0)) {
    said += *line + '\n';
  }
  if (!line) throw SetupError("sbatch did not take the job:\n" + said);
  fmt::print("Slurm job {} has {} tasks for {} students. It goes on if you stop this command.\n",
             line->substr(0, line->find(';')), plan.tasks, plan.orders.size());
  std::fflush(stdout);

  auto ended = std::async(std::launch::async, [&] {
    sbatch.read_rest(std::chrono::weeks(4));
    return sbatch.end();
  });
  ProgressBar bar("Grading", plan.orders.size());
  std::size_t served = 0;
  for (bool over = false; !over;) {
    over = ended.wait_for(std::chrono::seconds(5)) == std::future_status::ready;
    const std::size_t before = std::exchange(served, count_served(store, plan.orders));
    bar.advance(served - before);
  }
  return ended.get() == 0;
}

fs::path new_job_folder(const Store& store) {
  fs::create_directories(store.folder() / "slurm");
  for (int number = 1;; ++number) {
    fs::path folder = store.folder() / "slurm" / fmt::format("job-{}", number);
    if (fs::create_directory(folder)) return folder;
  }
}

}  // namespace

void require_slurm(const SlurmOptions& options) {
  if (find_program("sbatch").empty())
    throw SetupError("--slurm needs sbatch, which is not on PATH");
  if (has_option(options, {"--array", "-a"})) {
    throw SetupError("Overlap makes the array itself: use --tasks and --throttle");
  }
}

void await_earlier_jobs(const Store& store) {
  const Command squeue{find_program("squeue"), {"--noheader", "--format=%Z"}};
  if (squeue.program.empty() || !fs::exists(store.folder() / "slurm")) return;
  const auto is_queued = [&] {
    const std::string folders = run_to_end(squeue, std::chrono::minutes(1)).output;
    return folders.find(fs::canonical(store.folder()) / "slurm/job-") != std::string::npos;
  };
  if (!is_queued()) return;
  fmt::print("Waiting for an earlier Slurm job, which is still grading this class.\n");
  std::fflush(stdout);
  while (is_queued()) std::this_thread::sleep_for(std::chrono::seconds(5));
}

void carry_out_on_slurm(const Store& store, const std::vector<Order>& orders,
                        const GradeOptions& options) {
  constexpr std::size_t kStudentsForATask = 25;
  constexpr int kMostJobs = 3;
  const SlurmOptions slurm = options.slurm.value_or(SlurmOptions{});
  Plan plan{store.folder(), fs::absolute(options.submissions), options.device, options.seed, 0,
            orders};
  fs::path folder;
  for (int job = 0; job < kMostJobs; ++job) {
    plan.orders = unfinished(store, plan.orders);
    if (plan.orders.empty() && store.course().device) return;
    if (plan.orders.empty()) plan.orders.emplace_back();  // A task must still find the device.
    const std::size_t count = plan.orders.size();
    plan.tasks = slurm.tasks > 0 ? std::min<std::size_t>(slurm.tasks, count)
                                 : (count + kStudentsForATask - 1) / kStudentsForATask;
    folder = new_job_folder(store);
    if (submit_and_wait(store, folder, plan, slurm)) return;
    fmt::print("Some tasks failed. Their logs are in {}.\n", printable(folder.string()));
    // Another try would not bring a GPU or a sandbox that no task found.
    if (fs::exists(folder / "refusal") && count_served(store, plan.orders) == 0) {
      throw SetupError("on a compute node: " + read_file(folder / "refusal"));
    }
  }
  if (!store.course().device) {
    throw SetupError(fmt::format("no task could start. Can the compute nodes see {} and Overlap?",
                                 store.folder().string()));
  }
}

int slurm_task_command(const fs::path& plan_file, std::size_t index) {
  const auto plan = Json::parse(read_file(plan_file)).get<Plan>();
  const Store store(plan.results);
  std::vector<Station> stations;
  try {
    const char* given = std::getenv("CUDA_VISIBLE_DEVICES");
    if (plan.device.device != "model" && (given == nullptr || *given == '\0')) {
      throw SetupError("Slurm gave this task no GPU. Ask for one, as with -- --gres=gpu:1");
    }
    stations = set_up_site(store, {.submissions = plan.submissions, .device = plan.device});
  } catch (const SetupError& error) {
    write_file(plan_file.parent_path() / "refusal", error.what());
    throw;
  }
  std::vector<Order> share;
  for (std::size_t i = index; i < plan.orders.size(); i += plan.tasks)
    share.push_back(plan.orders[i]);
  carry_out(store, share, stations, plan.seed);
  return 0;
}

}  // namespace overlap
