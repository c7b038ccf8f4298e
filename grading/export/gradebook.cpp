#include "grading/export/gradebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "grading/export/standing.h"
#include "grading/intake/roster.h"
#include "grading/intake/text.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

// On a cluster, one student's labs may have run on different GPUs.
std::string device_names(const StudentRecord& student, const Device& device) {
  std::set<std::string> names;
  for (const LabRecord& lab : student.labs) names.insert(lab.device_name);
  names.erase("");
  return names.empty() ? device.name : some_of({names.begin(), names.end()});
}

}  // namespace

ColumnChoices parse_columns(const std::vector<std::string>& options) {
  ColumnChoices choices;
  for (const std::string& option : options) {
    const std::size_t equals = option.find('=');
    const std::string title = equals == std::string::npos ? "" : trimmed(option.substr(equals + 1));
    if (title.empty()) {
      throw SetupError(
          fmt::format(R"(--column "{}" is not LAB=COLUMN, such as "2=Homework 3")", option));
    }
    const Lab& lab = find_lab(trimmed(option.substr(0, equals)));
    if (choices.try_emplace(lab.id, title).first->second != title) {
      throw SetupError(fmt::format("--column gives lab {} two columns", lab.id));
    }
  }
  return choices;
}

std::optional<double> parse_points(const std::string& cell) {
  static const std::regex number(R"((\d{1,9}|\d{1,3}[,. ']\d{3}(?=[.,]))(?:[.,](\d\d?|\d{4,9}))?)");
  constexpr std::size_t kLongest = 20;
  std::smatch parts;
  if (cell.size() > kLongest || !std::regex_match(cell, parts, number)) return std::nullopt;
  std::string whole = parts[1];
  std::erase_if(whole, [](char letter) { return letter < '0' || letter > '9'; });
  return std::stod(whole + '.' + parts[2].str());
}

std::string grade_cell(const StudentRecord& student, const std::vector<std::size_t>& labs,
                       double out_of) {
  Total total;
  for (const std::size_t lab : labs) {
    if (!student.labs[lab].is_final()) return "";
    total += student.labs[lab];
  }
  return total.max == 0 ? "" : points_text(total.score * out_of / total.max);
}

std::string sum_text(const ClassRecord& record, const std::vector<std::size_t>& labs) {
  std::string text;
  for (const std::size_t lab : labs) text += (text.empty() ? "" : " + ") + record.labs[lab].id;
  return text;
}

StudentFinder::StudentFinder(const ClassRecord& record, std::vector<Field> fields)
    : students_(record.students), fields_(std::move(fields)), found_(students_.size()) {
  for (const Field field : fields_) {
    auto& index = by_field_.emplace_back();
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const std::string& value = students_[i].student.*field;
      if (!value.empty()) index.emplace(comparable_id(value), i);
      if (field != &Student::moodle_id) continue;
      for (const std::string& id : students_[i].student.other_moodle_ids) index.emplace(id, i);
    }
  }
}

const StudentRecord* StudentFinder::find(const Student& wanted) {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const auto [first, end] = by_field_[i].equal_range(comparable_id(wanted.*fields_[i]));
    if (first == end) continue;
    if (std::next(first) != end || found_[first->second]) return nullptr;
    found_[first->second] = true;
    return &students_[first->second];
  }
  return nullptr;
}

void StudentFinder::note_those_left_out(const std::vector<std::size_t>& labs,
                                        std::vector<std::string>& notes) const {
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < students_.size(); ++i) {
    const auto has_work = [&](std::size_t lab) { return !is_missing(students_[i].labs[lab]); };
    if (!found_[i] && std::ranges::any_of(labs, has_work)) keys.push_back(students_[i].student.key);
  }
  if (keys.empty()) return;
  notes.push_back("no row is theirs, so enter these grades by hand: " + some_of(keys) + '.');
}

void ReplacedGrades::compare(const std::string& name, const std::string& before,
                             const std::string& grade) {
  if (grade.empty() || before.empty() || parse_points(before) == parse_points(grade)) return;
  cells_.push_back(fmt::format("{} ({})", name, before));
}

void ReplacedGrades::add_note(std::vector<std::string>& notes) const {
  if (cells_.empty()) return;
  notes.push_back(fmt::format(
      "these grades in the gradebook will change: {}. To keep one, add it to overrides.csv.",
      some_of(cells_)));
}

std::vector<Row> grade_rows(const ClassRecord& record) {
  std::vector<Row> rows{{"student", "score", "unjudged", "max", "status", "late"}};
  for (const Lab& lab : record.labs) rows[0].push_back("lab" + lab.id);
  rows[0].insert(rows[0].end(), {"name", "email", "login", "sis_id", "canvas_id", "moodle_id",
                                 "device", "device_name"});
  const std::vector<std::size_t> in_use = labs_in_use(record);
  for (const StudentRecord& student : record.students) {
    const Student& who = student.student;
    const Total total = total_of(student);
    Row& row = rows.emplace_back(Row{as_text(who.key), points_text(total.score),
                                     std::to_string(total.unjudged), std::to_string(total.max),
                                     status_of(student, in_use), is_late(student) ? "yes" : "no"});
    for (const LabRecord& lab : student.labs) {
      row.push_back(lab.is_final() ? points_text(lab.score()) : "");
    }
    for (const std::string& cell :
         {who.name, who.email, who.login, who.sis_id, who.canvas_id, who.moodle_id,
          record.device.kind, device_names(student, record.device)}) {
      row.push_back(as_text(cell));
    }
  }
  return rows;
}

}  // namespace overlap
