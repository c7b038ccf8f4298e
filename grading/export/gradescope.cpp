#include "grading/export/gradescope.h"

#include <fmt/format.h>

#include "common/trace/json_fields.h"
#include "grading/cli/report.h"
#include "grading/cli/terminal.h"
#include "grading/export/standing.h"

namespace overlap {
namespace {

// Gradescope states no limit, and a student's code can print without end.
std::string clipped(const std::string& text) {
  constexpr std::size_t kLongest = 16 << 10;
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + "\n[and more]\n";
}

// The report of `check`, with its timeline, if there is a trace to draw.
std::string output_of(const LabRecord& lab, const TaskResult& task, const Device& device) {
  std::string plain = printable(verdict_text(lab, task));
  if (task.finding.status != Status::kFail || task.scenario.empty()) return plain;
  try {
    const Override* decision = lab.override_of(task.id);
    return (decision == nullptr ? "" : override_text(*decision) + "\n\n") +
           task_text(lab.result, task, {device, lab.seed, "lab.cu", lab.traces, ""});
  } catch (const std::exception&) {  // Whatever the trace is like, there must be results.
    return plain;
  }
}

Json test_of(const LabRecord& lab, const TaskResult& task, const Device& device) {
  Json test{{"number", task.id}, {"name", task.title}};
  const std::string output = clipped(output_of(lab, task, device));
  if (!is_scored(lab, task)) {
    test["name"] = fmt::format("{} [{}]", task.title, name_of(task.finding.status));
    test["output"] = why_it_does_not_count(task) + '\n' + output;
    return test;
  }
  test["score"] = lab.points(task);
  test["max_score"] = task.max;
  test["status"] = lab.points(task) >= task.max ? "passed" : "failed";
  test["output"] = output;
  return test;
}

std::string overview(const StudentRecord& student, const Device& device) {
  std::string text = provenance(device) + '\n';
  for (const std::string& note : student.notes) text += note + '\n';
  for (const LabRecord& lab : student.labs) {
    const int skipped = lab.result.count(Status::kSkipped);
    text += fmt::format("Lab {}: {}{}\n", lab.result.id, score_text(lab),
                        skipped == 0 ? "" : fmt::format(" (skipped tasks: {})", skipped));
    if (const Override* decision = lab.override_of("")) text += override_text(*decision) + '\n';
  }
  if (total_of(student).unjudged > 0) text += fmt::format("{}\n", kNotFinal);
  for (const LabRecord& lab : student.labs) {
    if (lab.result.compiler_messages.empty()) continue;
    text += fmt::format("\nOn lab {}, the compiler said:\n{}", lab.result.id,
                        clipped(lab.result.compiler_messages));
  }
  return printable(text);
}

}  // namespace

std::string gradescope_results(const StudentRecord& student, const Device& device) {
  const Total total = total_of(student);
  // The default format is HTML, which would swallow <<<...>>>.
  Json results{{"score", total.score},       {"output", overview(student, device)},
               {"output_format", "text"},    {"test_output_format", "text"},
               {"test_name_format", "text"}, {"tests", Json::array()}};
  results["extra_data"] = {
      {"max", total.max}, {"unjudged", total.unjudged}, {"device", device_label(device)}};
  for (const LabRecord& lab : student.labs) {
    for (const TaskResult& task : lab.result.tasks) {
      results["tests"].push_back(test_of(lab, task, device));
    }
  }
  return json_text(results, 2) + '\n';
}

}  // namespace overlap
