#include "grading/runner/result.h"

#include <algorithm>

#include "common/trace/json_fields.h"

namespace overlap {
namespace {

constexpr int kResultVersion = 1;

Json task_json(const TaskResult& task) {
  const Finding& finding = task.finding;
  Json json{{"task", task.id},
            {"name", task.title},
            {"status", finding.status},
            {"points", task.points()},
            {"max", task.max}};
  const FieldWriter add{json};
  add("check", task.check);
  if (finding.status == Status::kFail) add("cause", finding.cause);
  add("line", finding.line.number, 0);
  add("called_from", finding.line.called_from, 0);
  json["message"] = finding.message + (finding.reason.empty() ? "" : " " + finding.reason);
  add("output", task.output);
  return json;
}

}  // namespace

int LabResult::score() const {
  int sum = 0;
  for (const TaskResult& task : tasks) sum += task.points();
  return sum;
}

int LabResult::max() const {
  int sum = 0;
  for (const TaskResult& task : tasks)
    sum += task.finding.status == Status::kSkipped ? 0 : task.max;
  return sum;
}

int LabResult::count(Status status) const {
  return static_cast<int>(std::ranges::count(
      tasks, status, [](const TaskResult& task) { return task.finding.status; }));
}

int CheckReport::exit_status() const {
  int status = 0;
  for (const LabResult& lab : labs) {
    if (lab.count(Status::kFail) > 0) return 1;
    if (lab.count(Status::kPass) < std::ssize(lab.tasks)) status = 3;
  }
  return status;
}

std::string CheckReport::to_json() const {
  Json json{{"version", kResultVersion},
            {"device", device_label(device)},
            {"seed", seed},
            {"labs", Json::array()}};
  for (const LabResult& lab : labs) {
    Json entry{{"id", lab.id}, {"score", lab.score()}, {"max", lab.max()}};
    FieldWriter{entry}("compiler_messages", lab.compiler_messages);
    for (const TaskResult& task : lab.tasks) entry["checks"].push_back(task_json(task));
    json["labs"].push_back(std::move(entry));
  }
  return json_text(json, 2);
}

}  // namespace overlap
