#include "grading/export/moodle.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "common/timeline/escape.h"
#include "grading/export/moodle_labs.h"
#include "grading/export/standing.h"
#include "grading/intake/text.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

constexpr std::string_view kCommentStart = "Overlap:";

struct Columns {
  std::size_t grade = 0;
  std::size_t maximum = 0;
  std::optional<std::size_t> comments;
};

std::size_t identifier_column(const Table& table) {
  return table.column({"Identifier"}).value_or(0);
}

// In any language, the maximum is the last column with one number all the way down, and the grade
// is just before it. The comments follow "Last modified (grade)", if they are enabled.
std::optional<Columns> find_columns(const Table& sheet) {
  if (const auto grade = sheet.column({"Grade"})) {
    const auto maximum = sheet.column({"Maximum Grade"});
    if (!maximum) return std::nullopt;
    return Columns{*grade, *maximum, sheet.column({"Feedback comments"})};
  }
  const std::size_t last = sheet.header.size() - 1;
  for (std::size_t i = last; i > 1; --i) {
    const auto fits = [&](const Row& row) {
      return row[i] == sheet.rows[0][i] && parse_points(row[i]) &&
             (row[i - 1].empty() || parse_points(row[i - 1]));
    };
    if (!std::ranges::all_of(sheet.rows, fits)) continue;
    const bool has_comments = !sheet.header[last].ends_with(')') && last > i + 2;
    return Columns{i - 1, i, has_comments ? std::optional(last) : std::nullopt};
  }
  return std::nullopt;
}

// Moodle shows it as HTML.
std::string comment_on(const StudentRecord& student, const std::vector<std::size_t>& labs,
                       const Device& device) {
  std::string text(kCommentStart);
  for (const std::size_t index : labs) {
    const LabRecord& lab = student.labs[index];
    text +=
        fmt::format(" Lab {}: {}{}.", lab.result.id, score_text(lab), lab.late() ? ", late" : "");
    for (const TaskResult& task : lab.result.tasks) {
      if (task.finding.status != Status::kFail) continue;
      text += fmt::format(" {} failed ({}).", task.id, name_of(task.finding.cause));
    }
    for (const Override& decision : lab.overrides) text += " [" + override_text(decision) + ']';
  }
  return escaped(text + ' ' + provenance(device));
}

// Takes the place of an earlier comment of ours, and keeps what people wrote around that. Ours ends
// with its provenance, which may name another device.
std::string with_comment(const std::string& cell, const std::string& comment) {
  const std::size_t start = cell.rfind(kCommentStart);
  for (const char* kind : {"gpu", "model"}) {
    std::string before_the_name = provenance({.kind = kind});
    before_the_name.pop_back();
    const std::size_t found = cell.find(before_the_name, start);
    if (found == std::string::npos) continue;
    static const std::regex full_stop(R"(\.(?!\w))");
    std::smatch end;
    const std::string rest = cell.substr(found + before_the_name.size());
    std::regex_search(rest, end, full_stop);
    return cell.substr(0, start) + comment + (end.empty() ? "" : end.suffix().str());
  }
  return trimmed(cell + ' ' + comment);
}

std::set<std::string> participants_of(const Table& sheet) {
  std::set<std::string> numbers;
  for (const Row& row : sheet.rows) numbers.insert(number_at_end(row[identifier_column(sheet)]));
  return numbers;
}

}  // namespace

bool is_moodle_worksheet(const Table& table) {
  if (table.column({"Identifier"}) && table.column({"Grade"})) return true;
  const auto is_participant = [](const Row& row) {
    return !number_at_end(row[0]).empty() && row[0].find_first_of("0123456789") > 1;
  };
  // "Last modified (grade)" is last, or else the comments follow it.
  const Row& header = table.header;
  return header.size() > 4 && !table.rows.empty() &&
         std::ranges::all_of(table.rows, is_participant) &&
         (header.back().ends_with(')') || header[header.size() - 2].ends_with(')'));
}

void check_moodle_choices(const Table& worksheet, const std::vector<Lab>& labs,
                          const ColumnChoices& choices) {
  const auto columns = find_columns(worksheet);
  const std::string grade = columns ? worksheet.header[columns->grade] : "Grade";
  for (const auto& [lab, title] : choices) {
    if (std::ranges::count(labs, lab, &Lab::id) == 0) {
      throw SetupError(fmt::format("--column names lab {}, which is not being graded", lab));
    }
    if (caseless(title) == caseless(grade) || caseless(title) == "grade") continue;
    throw SetupError(fmt::format(R"(--column: a Moodle worksheet's only grade is "{}", not "{}")",
                                 grade, title));
  }
}

Upload fill_moodle_worksheet(const Table& worksheet, const ClassRecord& record,
                             const ColumnChoices& choices) {
  check_moodle_choices(worksheet, record.labs, choices);
  const auto columns = find_columns(worksheet);
  if (!columns) {
    throw SetupError(
        "the worksheet has no Grade with a Maximum Grade beside it. Give the assignment points "
        "and not a scale, and download the worksheet again");
  }
  const std::vector<std::size_t> labs =
      labs_of_worksheet(participants_of(worksheet), record, choices);
  if (labs.empty()) return {};

  const std::size_t identifier = identifier_column(worksheet);
  const auto email = worksheet.column({"Email address"});
  StudentFinder finder(record, {&Student::email, &Student::moodle_id});
  std::vector<std::string> partial;
  ReplacedGrades replaced;
  Upload upload{{worksheet.header}};
  for (const Row& old : worksheet.rows) {
    if (number_at_end(old[identifier]).empty()) continue;  // Somebody's remark or sum.
    const auto maximum = parse_points(old[columns->maximum]);
    if (maximum.value_or(0) == 0) {
      throw SetupError(
          fmt::format(R"({} has "{}" as its Maximum Grade, which is no number of points)",
                      old[identifier], old[columns->maximum]));
    }
    Row& row = upload.rows.emplace_back();
    for (const std::string& cell : old) row.push_back(cell == "-" ? cell : as_text(cell));
    const StudentRecord* student = finder.find(
        {.email = email ? old[*email] : "", .moodle_id = number_at_end(old[identifier])});
    // Moodle passes over a blank grade, but not a blank comment.
    row[columns->grade] = student == nullptr ? "" : grade_cell(*student, labs, *maximum);
    if (student == nullptr) continue;
    replaced.compare(student->student.key, old[columns->grade], row[columns->grade]);
    if (row[columns->grade].empty()) {
      const auto missing = std::ranges::count_if(
          labs, [&](std::size_t lab) { return is_missing(student->labs[lab]); });
      if (missing > 0 && missing < std::ssize(labs)) partial.push_back(student->student.key);
    } else if (columns->comments) {
      std::string& comment = row[*columns->comments];
      comment = with_comment(comment, comment_on(*student, labs, record.device));
    }
  }

  upload.notes.push_back(fmt::format(R"(lab {} goes into "{}", scaled to "{}".)",
                                     sum_text(record, labs), worksheet.header[columns->grade],
                                     worksheet.header[columns->maximum]));
  for (const std::size_t lab : labs_in_use(record)) {
    if (std::ranges::count(labs, lab) > 0) continue;
    upload.notes.push_back(
        fmt::format("lab {} is left out, as {}.", record.labs[lab].id,
                    choices.empty() ? "another assignment's" : "--column does not name it"));
  }
  if (!partial.empty()) {
    upload.notes.push_back(fmt::format(
        "these students lack a lab, and get no grade until it arrives or an override gives it "
        "points: {}.",
        some_of(partial)));
  }
  replaced.add_note(upload.notes);
  finder.note_those_left_out(labs, upload.notes);
  return upload;
}

}  // namespace overlap
