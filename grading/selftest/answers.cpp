#include "grading/selftest/answers.h"

#include "grading/runner/yaml.h"

namespace overlap {
namespace {

constexpr int kWrongAnswersPerTask = 2;

std::size_t find_once(const std::string& source, const YAML::Node& text_node) {
  const auto text = text_node.as<std::string>();
  const std::size_t at = source.find(text);
  if (at == std::string::npos) reject(text_node, "the source does not contain: " + text);
  if (source.find(text, at + 1) != std::string::npos) {
    reject(text_node, "the source contains this more than once: " + text);
  }
  return at;
}

// A file of its own, or the solution, with the entry's edits made.
std::string read_source(const Lab& lab, const YAML::Node& entry) {
  std::string source = read_file(lab.solutions() / entry["file"].as<std::string>("lab.cu"));
  for (const auto& edit : entry["edits"]) {
    source.replace(find_once(source, edit.first), edit.first.as<std::string>().size(),
                   edit.second.as<std::string>());
  }
  return source;
}

ExpectedFailure read_failure(const YAML::Node& entry, const std::string& source) {
  const std::optional<Cause> cause = from_name<Cause>(required(entry, "cause"));
  if (!cause) reject(entry["cause"], "unknown cause");
  ExpectedFailure failure{optional(entry, "fails"), *cause};
  if (entry["blames"]) {
    const auto before = std::string_view(source).substr(0, find_once(source, entry["blames"]));
    failure.line = 1 + static_cast<int>(std::ranges::count(before, '\n'));
  }
  return failure;
}

Answer read_starter(const Lab& lab, const YAML::Node& entries) {
  const std::string source = read_file(lab.starter());
  Answer answer{AnswerKind::kStarter, "starter", {lab, source}, {}};
  for (const Task& task : lab.tasks) {
    if (!entries[task.id]) reject(entries, "nothing says how the starter fails task " + task.id);
    allow_keys(entries[task.id], {"fails", "cause", "blames"});
    answer.failures[task.id] = read_failure(entries[task.id], source);
  }
  return answer;
}

Answer read_correct(const Lab& lab, const YAML::Node& entry) {
  allow_keys(entry, {"name", "task", "file", "edits"});
  const Lab tasks = entry["task"] ? lab.only(required(entry, "task")) : lab;
  return {AnswerKind::kCorrect, required(entry, "name"), {tasks, read_source(lab, entry)}, {}};
}

Answer read_wrong(const Lab& lab, const YAML::Node& entry) {
  allow_keys(entry, {"name", "task", "file", "edits", "fails", "cause", "blames", "whole_lab",
                     "beyond_the_model"});
  const std::string task = required(entry, "task");
  const std::string source = read_source(lab, entry);
  return {AnswerKind::kWrong,
          required(entry, "name"),
          {optional<bool>(entry, "whole_lab") ? lab : lab.only(task), source},
          {{task, read_failure(entry, source)}},
          optional<bool>(entry, "beyond_the_model")};
}

std::string describe(const TaskResult& verdict) {
  const Finding& finding = verdict.finding;
  if (finding.holds()) return "it passed";
  return fmt::format("got {} on \"{}\" ({}, line {}): {} {}", name_of(finding.status),
                     verdict.check, name_of(finding.cause), finding.line.number, finding.message,
                     finding.reason);
}

}  // namespace

std::vector<Answer> load_answers(const Lab& lab) {
  return read_yaml(lab.solutions() / "answers.yaml", [&](const YAML::Node& root) {
    allow_keys(root, {"starter", "correct", "wrong"});
    std::vector<Answer> answers{
        {AnswerKind::kSolution, "solution", {lab, read_file(lab.solutions() / "lab.cu")}, {}},
        read_starter(lab, root["starter"])};
    for (const auto& entry : root["correct"]) answers.push_back(read_correct(lab, entry));
    if (answers.back().kind != AnswerKind::kCorrect) reject(root, "no other correct answer");
    for (const auto& entry : root["wrong"]) answers.push_back(read_wrong(lab, entry));
    for (const Task& task : lab.tasks) {
      const auto wrong = std::ranges::count_if(answers, [&](const Answer& answer) {
        return answer.kind == AnswerKind::kWrong && answer.failures.contains(task.id);
      });
      if (wrong < kWrongAnswersPerTask) reject(root, "too few wrong answers for task " + task.id);
    }
    return answers;
  });
}

std::string misjudgement(const Answer& answer, const TaskResult& verdict, Evidence evidence) {
  const Finding& finding = verdict.finding;
  const auto expected = answer.failures.find(verdict.id);
  if (expected == answer.failures.end()) {
    return finding.holds() ? "" : "should pass, but " + describe(verdict);
  }
  if (answer.beyond_the_model && evidence == Evidence::kModelled) {
    return finding.status == Status::kInconclusive
               ? ""
               : "should be inconclusive, but " + describe(verdict);
  }
  // Not those of a recorded trace, or editing a comment would call for a GPU.
  const bool check_lines = evidence != Evidence::kRecorded;
  const auto& [check, cause, line] = expected->second;
  if (finding.status == Status::kFail && finding.cause == cause &&
      (check.empty() || verdict.check == check) &&
      (!check_lines || line == 0 || finding.line.number == line)) {
    return {};
  }
  return fmt::format("should fail \"{}\" ({}, line {}), but {}", check, name_of(cause), line,
                     describe(verdict));
}

}  // namespace overlap
