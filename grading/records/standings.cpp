#include "grading/records/standings.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cmath>
#include <ctime>

#include "grading/records/overrides.h"
#include "grading/records/store_fields.h"
#include "grading/runner/judge.h"
#include "grading/runner/parallel.h"

namespace overlap {
namespace {

std::vector<fs::path> stale_traces(const Lab& lab, const GradedRun& run) {
  std::vector<fs::path> stale;
  for (const auto& [scenario, revision] : revision_of(lab).scenarios) {
    const auto recorded = run.revision.scenarios.find(scenario);
    const fs::path trace = trace_file(run.folder, {scenario});
    if (recorded != run.revision.scenarios.end() && recorded->second != revision &&
        fs::exists(trace)) {
      stale.push_back(trace);
    }
  }
  return stale;
}

LabRecord load_lab_record(const Store& store, const std::string& key, const Lab& lab,
                          const Device& device) {
  LabRecord record{.attempts = store.attempts(key, lab.id)};
  Finding for_all = failed(Cause::kMissingFile, "lab.cu is missing.");
  if (!record.attempts.empty()) {
    const Attempt& attempt = record.attempts.back();
    std::optional<GradedRun> run = last_run(attempt);
    if (run && run->device.kind == device.kind) {
      record.result = std::move(run->result);
      record.seed = run->seed;
      record.revision = run->revision.lab;
      record.device_name = run->device.name;
      if (run->compiled) record.traces = run->folder;
      record.stale_traces = stale_traces(lab, *run);
      return record;
    }
    for_all = {Status::kInconclusive,
               attempt.problem.empty() ? "It has not been run yet." : attempt.problem};
  }
  record.result = fail_whole_lab(lab, for_all, device);
  return record;
}

// A whole number is written as one, as `check` does.
Json number(double value) {
  return value == std::floor(value) ? Json(static_cast<int>(value)) : Json(value);
}

void add_grading(Json& lab, const LabRecord& record, const fs::path& folder) {
  lab["score"] = number(record.score());
  lab["unjudged"] = record.unjudged();
  lab["late"] = record.late();
  lab["attempts"] = record.attempts.size();
  const FieldWriter add{lab};
  if (!record.revision.empty()) {
    add("device", record.device_name);
    add("seed", record.seed);
    add("revision", record.revision);
    add("source", record.attempts.back().source().lexically_relative(folder).string());
  }
  add("traces", record.traces.lexically_relative(folder).string());
  for (std::size_t i = 0; i < record.result.tasks.size(); ++i) {
    lab["checks"][i]["points"] = number(record.points(record.result.tasks[i]));
  }
  for (const Override& decided : record.overrides) {
    lab["overrides"].push_back({{"task", decided.task.empty() ? record.result.id : decided.task},
                                {"points", number(decided.points)},
                                {"reason", decided.reason}});
  }
}

// That of `check --json`, and more.
Json result_json(const StudentRecord& student, const Device& device) {
  CheckReport report{.device = device};
  for (const LabRecord& lab : student.labs) report.labs.push_back(lab.result);
  Json json = Json::parse(report.to_json());
  json.erase("seed");
  json["student"] = student.student;
  FieldWriter{json}("notes", student.notes);
  for (std::size_t i = 0; i < student.labs.size(); ++i) {
    add_grading(json["labs"][i], student.labs[i], student.folder);
  }
  return json;
}

std::string standing(const Json& lab) {
  if (lab.value("attempts", 0) == 0 && !lab.contains("overrides")) return "missing";
  const int unjudged = lab.value("unjudged", 0);
  return fmt::format("{}/{}{}", lab.at("score").dump(), lab.at("max").dump(),
                     unjudged == 0 ? "" : fmt::format(" ({} unjudged)", unjudged));
}

std::string changed_tasks(const Json& before, const Json& after) {
  std::string tasks;
  for (const Json& task : after.at("checks")) {
    for (const Json& earlier : before.at("checks")) {
      if (earlier.at("task") != task.at("task") || earlier.at("points") == task.at("points"))
        continue;
      tasks += fmt::format("{}{}: {} -> {}", tasks.empty() ? "" : ", ",
                           task.at("task").get<std::string>(), earlier.at("points").dump(),
                           task.at("points").dump());
    }
  }
  return tasks;
}

std::vector<std::string> changes_from(const fs::path& file, const Json& result,
                                      const std::string& key) try {
  std::vector<std::string> changes;
  if (!fs::exists(file)) return changes;
  const Json published = Json::parse(read_file(file));
  for (const Json& after : result.at("labs")) {
    for (const Json& before : published.at("labs")) {
      if (before.at("id") != after.at("id")) continue;
      const std::string tasks = standing(before) == "missing" ? "" : changed_tasks(before, after);
      if (tasks.empty() && standing(before) == standing(after)) continue;
      changes.push_back(fmt::format("{}, lab {}: {} -> {}{}", key,
                                    after.at("id").get<std::string>(), standing(before),
                                    standing(after), tasks.empty() ? "" : "  [" + tasks + "]"));
    }
  }
  return changes;
} catch (const Json::exception&) {
  return {key + ": result.json was damaged, and has been written anew"};
}

}  // namespace

ClassRecord load_class(const Store& store) {
  const Course course = store.course();
  ClassRecord record{store.folder(), course.device.value_or(Device{}), find_labs(course.labs),
                     store.students(), course.assignments};
  parallel_for(record.students.size(), [&](std::size_t i) {
    StudentRecord& student = record.students[i];
    for (const Lab& lab : record.labs) {
      student.labs.push_back(load_lab_record(store, student.student.key, lab, record.device));
    }
  });
  apply_overrides(store.overrides(), record);
  return record;
}

std::vector<std::string> write_results(const ClassRecord& record) {
  const fs::path log = record.folder / "changes.log";
  const std::string now = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  std::vector<std::string> all_changes;
  for (const StudentRecord& student : record.students) {
    const fs::path file = student.folder / "result.json";
    const Json result = result_json(student, record.device);
    for (const std::string& change : changes_from(file, result, student.student.key)) {
      append_to_file(log, fmt::format("{} {}\n", now, change));
      all_changes.push_back(change);
    }
    update_file(file, json_text(result, 2) + '\n');
  }
  return all_changes;
}

}  // namespace overlap
