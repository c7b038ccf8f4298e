#include "grading/runner/judge.h"

#include <fmt/format.h>

#include "common/checks/finding_fields.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

std::vector<CheckResult> run_checks(const Lab& lab, const fs::path& traces, const Device& device) {
  std::string filter;
  for (const Task& task : lab.tasks) {
    if (task.reason_to_skip(device).empty()) filter += task.id + ":*,";
  }
  if (filter.empty()) return {};
  const Finished checks = run_to_end({lab.checks_program(), {traces, "--test-case=" + filter}},
                                     std::chrono::seconds(60));
  if (checks.status != 0) {
    throw SetupError(fmt::format("the checks of lab {} broke, with status {}: {}", lab.id,
                                 checks.status, checks.output));
  }
  return Json::parse(checks.output).get<std::vector<CheckResult>>();
}

// The first failure decides, or else the first check that could not tell.
void decide(TaskResult& task, const std::vector<CheckResult>& checks) {
  bool checked = false;
  for (const auto& [id, name, finding, scenario] : checks) {
    if (id != task.id) continue;
    checked = true;
    if (task.finding.status == Status::kFail) break;
    if (finding.status == Status::kFail || (task.finding.holds() && !finding.holds())) {
      task.check = name;
      task.scenario = scenario;
      task.finding = finding;
    } else if (task.finding.holds() && !finding.message.empty()) {
      task.finding.message = finding.message;
    }
  }
  if (!checked) throw SetupError(fmt::format("task {} has no checks", task.id));
}

LabResult score(const Lab& lab, const Device& device, const auto& decide_task) {
  LabResult result{.id = lab.id, .title = lab.title};
  for (const Task& task : lab.tasks) {
    TaskResult& verdict = result.tasks.emplace_back(TaskResult{task.id, task.title, task.points});
    if (std::string reason = task.reason_to_skip(device); !reason.empty()) {
      verdict.finding = {Status::kSkipped, std::move(reason)};
    } else {
      decide_task(verdict);
    }
  }
  return result;
}

}  // namespace

fs::path trace_file(const fs::path& folder, const ScenarioSpec& scenario) {
  return folder / (scenario.name + ".jsonl");
}

LabResult judge(const Lab& lab, const fs::path& traces, const Device& device) {
  const std::vector<CheckResult> checks = run_checks(lab, traces, device);
  return score(lab, device, [&](TaskResult& task) { decide(task, checks); });
}

LabResult fail_whole_lab(const Lab& lab, const Finding& failure, const Device& device) {
  return score(lab, device, [&](TaskResult& task) { task.finding = failure; });
}

}  // namespace overlap
