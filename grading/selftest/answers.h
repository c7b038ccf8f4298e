// The answers that a lab is tested with, and what each must score.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "common/trace/names.h"
#include "grading/runner/result.h"
#include "grading/runner/runner.h"

namespace overlap {

enum class AnswerKind { kSolution, kCorrect, kStarter, kWrong };

template <>
struct Names<AnswerKind> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"solution", "correct", "starter", "wrong"});
};

struct ExpectedFailure {
  std::string check;
  Cause cause = Cause::kUnknown;
  int line = 0;  // Zero where no one line is to blame.
};

struct Answer {
  AnswerKind kind;
  std::string name;
  Submission submission;                            // Its lab has only the tasks to run.
  std::map<std::string, ExpectedFailure> failures;  // By task. All others must pass.
  bool beyond_the_model = false;                    // There, the failing task must be inconclusive.

  // Where its traces from a real GPU are kept.
  [[nodiscard]] fs::path recorded_traces() const {
    return submission.lab.solutions() / "traces" / name;
  }
};

// From the lab's answers.yaml. Throws SetupError if it is faulty or leaves a task uncovered.
std::vector<Answer> load_answers(const Lab& lab);

enum class Evidence { kObserved, kModelled, kRecorded };

// How the verdict differs from the right one. Empty if it does not.
std::string misjudgement(const Answer& answer, const TaskResult& verdict, Evidence evidence);

}  // namespace overlap
