#include "grading/grade/grade.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grading/cli/terminal.h"
#include "grading/grade/batch.h"
#include "grading/grade/grader.h"
#include "grading/grade/publish.h"
#include "grading/grade/rejudge.h"
#include "grading/grade/site.h"
#include "grading/grade/slurm.h"
#include "grading/records/overrides.h"
#include "grading/records/standings.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

std::vector<std::string> keys_of(const std::vector<StudentRecord>& students) {
  std::vector<std::string> keys;
  keys.reserve(students.size());
  for (const StudentRecord& record : students) keys.push_back(record.student.key);
  return keys;
}

ExportOptions export_options(const Store& store, ExportOptions given) {
  const fs::path roster = fs::exists(store.roster()) ? store.roster() : "";
  const Course course = store.course();
  return updated({.roster = roster, .columns = course.columns, .may_be_behind = !course.labs.empty()},
                 std::move(given));
}

// Keeps the options for later commands, and returns them with the roster as it was kept.
ExportOptions keep(const Store& store, ExportOptions exports) {
  Course course = store.course();
  course.columns = exports.columns;
  store.save(course);
  if (exports.roster.empty()) return exports;
  update_file(store.roster(), read_file(exports.roster));
  exports.roster = store.roster();
  return exports;
}

// The class's labs, once these have joined them.
std::vector<std::string> joined(const std::vector<std::string>& earlier,
                                const std::vector<Lab>& labs) {
  std::set<std::string> ids(earlier.begin(), earlier.end());
  for (const Lab& lab : labs) ids.insert(lab.id);
  return {ids.begin(), ids.end()};
}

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

std::vector<Student> identities_of(const std::vector<StudentRecord>& records) {
  std::vector<Student> students;
  students.reserve(records.size());
  for (const StudentRecord& record : records) students.push_back(record.student);
  return students;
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

// Leaves what this command is to grade, and refuses what it cannot.
void narrow(Intake& intake, const GradeOptions& options, const Course& course) {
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

// Returns the keys of those who are in the input.
std::vector<std::string> merge_all(const Store& store, const Batch& batch, const Intake& intake,
                                   const std::vector<StudentRecord>& known) {
  std::map<std::string, std::vector<std::string>> notes;
  for (const StudentRecord& record : known) notes[record.student.key] = record.notes;
  std::vector<std::string> present;
  for (const std::string& note : intake.notes) fmt::print("{}\n", printable(note));
  for (const Delivery& delivery : intake.deliveries) {
    const std::string& key = delivery.student.key;
    merge(store, batch, delivery, notes[key]);
    for (const std::string& note : delivery.notes)
      fmt::print("{}: {}\n", printable(key), printable(note));
    if (delivery.in_input) present.push_back(key);
  }
  std::fflush(stdout);
  return present;
}

}  // namespace

int grade_command(const GradeOptions& options) {
  const Store store(options.out);
  if (fs::exists(options.out) && fs::equivalent(options.out, options.submissions)) {
    throw SetupError("--out must not be the folder of submissions");
  }
  store.lock();
  const Course before = store.course();
  // A late batch with no --labs is for the labs that were graded so far.
  const std::vector<Lab> labs = find_labs(options.labs.empty() ? before.labs : options.labs);
  const std::vector<std::string> class_labs = joined(before.labs, labs);
  ExportOptions exports = export_options(store, {options.roster, options.columns});
  validate(exports, find_labs(class_labs));
  const std::vector<StudentRecord> known = store.students();
  Intake intake = take_in({options.submissions, labs, options.roster.empty() ? exports.roster : options.roster, identities_of(known), store.folder()});
  const Batch batch = batch_of(store, options.submissions, options.late, intake);
  narrow(intake, options, before);
  const std::vector<Station> stations =
      options.slurm ? std::vector<Station>{} : set_up_site(store, options);
  if (options.slurm) require_slurm(*options.slurm);

  withdraw_gradebooks(store.folder(), exports);
  Course course = store.course();
  course.labs = class_labs;
  for (const Lab& lab : labs) course.assignments.try_emplace(lab.id, before.labs.size());
  store.save(course);
  exports = keep(store, exports);
  std::vector<std::string> students = merge_all(store, batch, intake, known);
  if (!known.empty())
    load_class(store);  // A mistake in the overrides shows now, not after the runs.

  // When a class moves from the model to a GPU, all of it does.
  const bool moved = moves_to_a_gpu(before, options.device);
  if (moved) students = keys_of(store.students());
  const std::vector<Lab> wanted = moved ? find_labs(class_labs) : labs;
  rejudge_outdated(store, students, wanted);
  std::vector<Order> orders;
  orders.reserve(students.size());
  for (const std::string& key : students) {
    orders.push_back(make_order(store, key, wanted, moved || !options.students.empty()));
  }
  if (options.slurm) {
    carry_out_on_slurm(store, orders, options);
  } else {
    carry_out(store, orders, stations, options.seed);
  }
  return publish(store, exports, options.out);
}

int regrade_command(const fs::path& results, const ExportOptions& given) {
  const Store store(results);
  if (!store.exists()) {
    throw SetupError(
        fmt::format("{} is no folder of results: it has no class.json", results.string()));
  }
  store.lock();
  if (!store.course().device) throw SetupError("nothing has been graded there yet");
  const std::vector<Lab> labs = find_labs(store.course().labs);
  ExportOptions exports = export_options(store, given);
  const std::vector<StudentRecord> known = store.students();
  const Intake enrolled = given.roster.empty() ? Intake{} : take_in_roster(given.roster, identities_of(known));
  if (!given.roster.empty() || !given.columns.empty()) validate(exports, labs);
  withdraw_gradebooks(store.folder(), exports);
  exports = keep(store, exports);
  merge_all(store, {}, enrolled, known);
  rejudge_outdated(store, keys_of(store.students()), labs);
  return publish(store, exports, results);
}

}  // namespace overlap
