#include "grading/grade/admission.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grading/grade/batch.h"
#include "grading/records/overrides.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

// `submit` packs every lab. So last week's batch can hold drafts of this week's lab, which must not
// take the place of the finished files.
void require_one_assignment(Course course, const Intake& intake) {
  std::set<std::string> labs;
  std::set<std::size_t> assignments;
  for (const Delivery& delivery : intake.deliveries) {
    for (const HandIn& hand_in : delivery.hand_ins) {
      labs.insert(hand_in.lab);
      assignments.insert(course.assignments[hand_in.lab]);
    }
  }
  if (assignments.size() < 2) return;
  throw SetupError(fmt::format(
      "this batch has files for labs {}, which were not all set together. Say with --labs which it "
      "was handed in for, so that no draft takes the place of a finished file",
      fmt::join(labs, " ")));
}

void keep_only(Intake& intake, const std::vector<std::string>& names) {
  std::vector<StudentRecord> everyone;
  everyone.reserve(intake.deliveries.size());
  for (const Delivery& delivery : intake.deliveries) everyone.push_back({delivery.student});
  std::set<std::string> keys;
  for (const std::string& name : names)
    keys.insert(everyone[find_student(everyone, name)].student.key);
  std::erase_if(intake.deliveries,
                [&](const Delivery& delivery) { return !keys.contains(delivery.student.key); });
  for (Delivery& delivery : intake.deliveries) delivery.in_input = true;
  intake.notes.clear();
}

// Clones hold labs that are not due yet, and their zeros must not reach a gradebook unasked.
void require_labs_to_be_due(const Intake& intake, bool has_roster) {
  bool fills_a_gradebook = has_roster;
  std::map<std::string, int> more_untouched;
  for (const Delivery& delivery : intake.deliveries) {
    fills_a_gradebook = fills_a_gradebook || !delivery.student.canvas_id.empty();
    for (const HandIn& hand_in : delivery.hand_ins) {
      more_untouched[hand_in.lab] += is_untouched_starter(hand_in) ? 1 : -1;
    }
  }
  if (!fills_a_gradebook || more_untouched.size() < 2) return;
  for (const auto& [lab, excess] : more_untouched) {
    if (excess <= 0) continue;
    throw SetupError(
        fmt::format("most files for lab {} are untouched starters, which would be zeros "
                    "in the gradebook. Name the labs that are due with --labs.",
                    lab));
  }
}

}  // namespace

void admit(Intake& intake, const GradeOptions& options, const Course& course) {
  if (!options.students.empty()) keep_only(intake, options.students);
  if (options.labs.empty()) require_one_assignment(course, intake);
  if (options.labs.empty() && course.labs.empty()) {
    require_labs_to_be_due(intake, !options.roster.empty());
  }
  if (!options.as_user.empty()) {
    std::set<std::string> files;  // A group's members hand in the same ones.
    for (const Delivery& delivery : intake.deliveries) {
      if (!delivery.hand_ins.empty()) files.insert(delivery.hand_ins.front().origin);
    }
    if (files.size() > 1) {
      throw SetupError(
          "--as-user cannot keep students from each other, so it takes one submission");
    }
  }
}

}  // namespace overlap
