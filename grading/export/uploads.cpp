#include "grading/export/uploads.h"

#include <fmt/format.h>

#include "grading/export/canvas.h"
#include "grading/export/moodle.h"
#include "grading/intake/roster.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

constexpr const char* kCanvasFile = "canvas.csv";
constexpr const char* kMoodleFile = "moodle.csv";

enum class Platform { kNone, kCanvas, kMoodle };

struct Gradebook {
  Platform platform = Platform::kNone;
  Table table;
  ColumnChoices choices;
};

Table table_of(const fs::path& roster) {
  if (!fs::exists(roster)) throw SetupError("cannot find the roster " + roster.string());
  try {
    Row titles = id_titles();
    titles.insert(titles.end(), {"Student", "LastName", "FirstName", "SIS User ID", "SIS Login ID",
                                 "Section", "Status", "Grade", "Maximum Grade"});
    return read_table(roster, titles);
  } catch (const SetupError&) {
    return {};  // Some other kind of roster. The intake says what is wrong with it, if anything.
  }
}

bool is_gradebook(const fs::path& roster) {
  if (roster.empty()) return false;
  const Table table = table_of(roster);
  return is_canvas_gradebook(table) || is_moodle_worksheet(table);
}

Gradebook read_gradebook(const ExportOptions& options) {
  Gradebook book{.table = options.roster.empty() ? Table{} : table_of(options.roster),
                 .choices = parse_columns(options.columns)};
  if (is_canvas_gradebook(book.table)) {
    book.platform = Platform::kCanvas;
  } else if (is_moodle_worksheet(book.table)) {
    book.platform = Platform::kMoodle;
  } else if (!book.choices.empty()) {
    throw SetupError(
        "--column needs a --roster that is a Canvas gradebook export or a Moodle worksheet");
  }
  return book;
}

}  // namespace

ExportOptions updated(const ExportOptions& earlier, ExportOptions given) {
  if (!is_gradebook(given.roster)) {
    given.may_be_behind = earlier.may_be_behind;
    if (given.roster.empty() || is_gradebook(earlier.roster)) given.roster = earlier.roster;
    if (given.columns.empty()) return {given.roster, earlier.columns, given.may_be_behind};
  }
  if (earlier.columns.empty() || !is_canvas_gradebook(table_of(earlier.roster)) ||
      !is_canvas_gradebook(table_of(given.roster))) {
    return given;
  }
  const ColumnChoices chosen_anew = parse_columns(given.columns);
  for (const auto& [lab, title] : parse_columns(earlier.columns)) {
    if (!chosen_anew.contains(lab)) given.columns.push_back(fmt::format("{}={}", lab, title));
  }
  return given;
}

void validate(const ExportOptions& options, const std::vector<Lab>& labs) {
  const Gradebook book = read_gradebook(options);
  if (book.platform == Platform::kCanvas) plan_canvas_columns(book.table, labs, book.choices);
  if (book.platform == Platform::kMoodle) check_moodle_choices(book.table, labs, book.choices);
}

void withdraw_gradebooks(const fs::path& folder, const ExportOptions& options) {
  for (const char* name : {kCanvasFile, kMoodleFile}) {
    std::error_code absent;
    if (fs::equivalent(folder / name, options.roster, absent)) {
      throw SetupError(fmt::format("the roster {} is where the grades are written: move it first",
                                   options.roster.string()));
    }
  }
  for (const char* name : {kCanvasFile, kMoodleFile}) fs::remove(folder / name);
}

std::vector<std::string> write_uploads(const ClassRecord& record, const ExportOptions& options) {
  Upload upload;
  const char* name = kCanvasFile;
  try {
    const auto [platform, table, choices] = read_gradebook(options);
    if (platform == Platform::kMoodle) {
      name = kMoodleFile;
      upload = fill_moodle_worksheet(table, record, choices);
    } else {
      upload = platform == Platform::kCanvas
                   ? fill_canvas_gradebook(table, record, choices, options.may_be_behind)
                   : new_canvas_gradebook(record, options.may_be_behind);
    }
  } catch (const SetupError& error) {
    // The grades stand all the same, and so the other exports are still wanted.
    return {fmt::format("There is no file to upload: {}.", error.what())};
  }
  if (!upload.rows.empty()) write_file(record.folder / name, csv_text(upload.rows));
  for (std::string& note : upload.notes) {
    note = fmt::format("{}{}: {}", name, upload.rows.empty() ? " is not written" : "", note);
  }
  return upload.notes;
}

}  // namespace overlap
