// The JSON of the files in a folder of results.
#pragma once

#include "common/checks/finding_fields.h"
#include "grading/records/store.h"

namespace overlap {

void fields(Course& course, auto& visit) {
  visit("labs", course.labs);
  visit("assignments", course.assignments);
  visit("device", course.device);
  visit("columns", course.columns);
}

void fields(Student& student, auto& visit) {
  visit("key", student.key);
  visit("name", student.name);
  visit("email", student.email);
  visit("login", student.login);
  visit("sis_id", student.sis_id);
  visit("canvas_id", student.canvas_id);
  visit("moodle_id", student.moodle_id);
  visit("other_moodle_ids", student.other_moodle_ids);
  visit("group", student.group);
}

void fields(StudentRecord& record, auto& visit) {
  fields(record.student, visit);
  visit("notes", record.notes);
}

void fields(Attempt& attempt, auto& visit) {
  visit("batch", attempt.batch);
  visit("origin", attempt.origin);
  visit("late", attempt.late, false);
  visit("submitted_at", attempt.submitted_at);
  visit("problem", attempt.problem);
}

void fields(TaskResult& task, auto& visit) {
  visit("task", task.id);
  visit("name", task.title);
  visit("max", task.max);
  visit("check", task.check);
  visit("scenario", task.scenario);
  fields(task.finding, visit);
  visit("output", task.output);
}

void fields(GradedRun& run, auto& visit) {
  visit("lab", run.result.id);
  visit("title", run.result.title);
  visit("seed", run.seed);
  visit("revision", run.revision.lab);
  visit("scenario_revisions", run.revision.scenarios);
  visit("device", run.device);
  visit("compiled", run.compiled);
  visit("compiler_messages", run.result.compiler_messages);
  visit("tasks", run.result.tasks);
}

}  // namespace overlap
