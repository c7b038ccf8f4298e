#include "grading/grade/grade.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grading/cli/terminal.h"
#include "grading/grade/admission.h"
#include "grading/grade/batch.h"
#include "grading/grade/grader.h"
#include "grading/grade/publish.h"
#include "grading/grade/rejudge.h"
#include "grading/grade/site.h"
#include "grading/grade/slurm.h"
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

fs::path if_it_exists(const fs::path& file) { return fs::exists(file) ? file : ""; }

ExportOptions export_options(const Store& store, ExportOptions given) {
  const fs::path roster =
      if_it_exists(fs::exists(store.gradebook()) ? store.gradebook() : store.roster());
  const Course course = store.course();
  return updated(
      {.roster = roster, .columns = course.columns, .may_be_behind = !course.labs.empty()},
      std::move(given));
}

// Keeps the options for later commands, and returns them with the roster as it was kept.
ExportOptions keep(const Store& store, const fs::path& roster, ExportOptions exports) {
  Course course = store.course();
  course.columns = exports.columns;
  store.save(course);
  if (exports.roster.empty()) return exports;
  const std::string last_given = roster.empty() ? "" : read_file(roster);
  update_file(store.gradebook(), read_file(exports.roster));
  if (!roster.empty()) update_file(store.roster(), last_given);
  exports.roster = store.gradebook();
  return exports;
}

// The class's labs, once these have joined them.
std::vector<std::string> joined(const std::vector<std::string>& earlier,
                                const std::vector<Lab>& labs) {
  std::set<std::string> ids(earlier.begin(), earlier.end());
  for (const Lab& lab : labs) ids.insert(lab.id);
  return {ids.begin(), ids.end()};
}

std::vector<Student> identities_of(const std::vector<StudentRecord>& records) {
  std::vector<Student> students;
  students.reserve(records.size());
  for (const StudentRecord& record : records) students.push_back(record.student);
  return students;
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
  await_earlier_jobs(store);
  const Course before = store.course();
  // A late batch with no --labs is for the labs that were graded so far.
  const std::vector<Lab> labs = find_labs(options.labs.empty() ? before.labs : options.labs);
  const std::vector<std::string> class_labs = joined(before.labs, labs);
  ExportOptions exports = export_options(store, {options.roster, options.columns});
  validate(exports, find_labs(class_labs));
  const std::vector<StudentRecord> known = store.students();
  Intake intake = take_in({options.submissions, labs,
                           options.roster.empty() ? if_it_exists(store.roster()) : options.roster,
                           identities_of(known), store.folder()});
  const Batch batch = batch_of(store, options.submissions, options.late, intake);
  admit(intake, options, before);
  const std::vector<Station> stations =
      options.slurm ? std::vector<Station>{} : set_up_site(store, options);
  if (options.slurm) require_slurm(*options.slurm);

  withdraw_gradebooks(store.folder(), exports);
  Course course = store.course();
  course.labs = class_labs;
  for (const Lab& lab : labs) course.assignments.try_emplace(lab.id, before.labs.size());
  store.save(course);
  exports = keep(store, options.roster, exports);
  const std::vector<std::string> students = merge_all(store, batch, intake, known);
  if (!known.empty())
    load_class(store);  // A mistake in the overrides shows now, not after the runs.

  rejudge_outdated(store, students, labs);
  std::vector<Order> orders;
  orders.reserve(students.size());
  for (const std::string& key : students) {
    orders.push_back(make_order(store, key, labs, !options.students.empty()));
  }
  if (options.device.device != "model") add_modelled_work(store, orders);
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
  await_earlier_jobs(store);
  if (!store.course().device) throw SetupError("nothing has been graded there yet");
  const std::vector<Lab> labs = find_labs(store.course().labs);
  ExportOptions exports = export_options(store, given);
  const std::vector<StudentRecord> known = store.students();
  const Intake enrolled =
      given.roster.empty() ? Intake{} : take_in_roster(given.roster, identities_of(known));
  if (!given.roster.empty() || !given.columns.empty()) validate(exports, labs);
  withdraw_gradebooks(store.folder(), exports);
  exports = keep(store, given.roster, exports);
  merge_all(store, {}, enrolled, known);
  rejudge_outdated(store, keys_of(store.students()), labs);
  return publish(store, exports, results);
}

}  // namespace overlap
