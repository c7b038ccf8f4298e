#include "grading/export/moodle_labs.h"

#include <fmt/format.h>

#include <algorithm>

#include "grading/export/standing.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

using Texts = std::set<std::string>;

// Moodle numbers the participants of each assignment afresh, and a download's names hold those
// numbers. A group's folder holds the group's number, which tells nothing.
Texts senders_numbers(const ClassRecord& record, std::size_t lab) {
  Texts numbers;
  for (const StudentRecord& student : record.students) {
    const Student& who = student.student;
    for (const Attempt& attempt : student.labs[lab].attempts) {
      const std::size_t end = attempt.origin.find("_assignsubmission_");
      if (end == std::string::npos) continue;
      const std::string number = number_at_end(attempt.origin.substr(0, end));
      if (number == who.moodle_id || who.other_moodle_ids.contains(number)) numbers.insert(number);
    }
  }
  return numbers;
}

Texts batches_of(const ClassRecord& record, std::size_t lab) {
  Texts batches;
  for (const StudentRecord& student : record.students) {
    for (const Attempt& attempt : student.labs[lab].attempts) batches.insert(attempt.batch);
  }
  return batches;
}

bool intersect(const Texts& one, const Texts& other) {
  return std::ranges::any_of(one, [&](const std::string& text) { return other.contains(text); });
}

bool came_together(const ClassRecord& record, std::size_t one, std::size_t other) {
  const auto assignment = [&](std::size_t lab) {
    const auto found = record.assignments.find(record.labs[lab].id);
    return found == record.assignments.end() ? 0 : found->second;
  };
  return assignment(one) == assignment(other) &&
         intersect(batches_of(record, one), batches_of(record, other));
}

}  // namespace

std::string number_at_end(std::string_view text) {
  return std::string(text.substr(text.find_last_not_of("0123456789") + 1));
}

std::vector<std::size_t> labs_of_worksheet(const Texts& participants, const ClassRecord& record,
                                           const ColumnChoices& choices) {
  std::vector<std::size_t> labs;
  for (std::size_t lab = 0; lab < record.labs.size(); ++lab) {
    if (choices.empty() ? intersect(senders_numbers(record, lab), participants)
                        : choices.contains(record.labs[lab].id)) {
      labs.push_back(lab);
    }
  }
  const std::vector<std::size_t> in_use = labs_in_use(record);
  if (!labs.empty() || in_use.empty()) return labs;

  // What came as group work, or not from Moodle, could be any assignment's.
  for (const std::size_t lab : in_use) {
    if (senders_numbers(record, lab).empty()) labs.push_back(lab);
  }
  const auto came_with_the_first = [&](std::size_t lab) {
    return came_together(record, labs.front(), lab);
  };
  if (!labs.empty() && std::ranges::all_of(labs, came_with_the_first)) return labs;
  throw SetupError(
      fmt::format("{}. Name this worksheet's labs with `regrade --column LAB=Grade`",
                  labs.empty() ? "every lab came with the download of another assignment"
                               : "labs " + sum_text(record, labs) +
                                     " did not come together, and nothing shows whose they are"));
}

}  // namespace overlap
