#include "grading/export/canvas.h"

#include <fmt/format.h>

#include <algorithm>

#include "grading/export/standing.h"
#include "grading/intake/text.h"

namespace overlap {
namespace {

class CanvasFiller {
 public:
  CanvasFiller(const Table& gradebook, const ClassRecord& record, std::vector<CanvasColumn> columns,
               bool may_be_behind)
      : gradebook_(gradebook),
        may_be_behind_(may_be_behind),
        record_(record),
        columns_(std::move(columns)),
        finder_(record, {&Student::canvas_id, &Student::sis_id, &Student::login}) {}

  void fill(Upload& upload) {
    Row header = identity_header(gradebook_);
    std::vector<std::optional<std::size_t>> identity;
    for (const std::string& title : header) identity.push_back(gradebook_.column({title}));
    Row points(header.size());
    points[0] = "    Points Possible";
    for (const CanvasColumn& column : columns_) {
      header.push_back(gradebook_.header[column.index]);
      points.push_back(points_text(*parse_points(column.points_possible)));
    }
    upload.rows = {header, points};

    const auto id = gradebook_.column({"ID"});
    const auto id_at = std::ranges::find(header, "ID") - header.begin();
    const auto sis_id = gradebook_.column({"SIS User ID"});
    const auto login = gradebook_.column({"SIS Login ID"});
    for (const Row& old : gradebook_.rows) {
      const auto cell = [&](std::optional<std::size_t> at) { return at ? old[*at] : ""; };
      const Student who{.login = cell(login), .sis_id = cell(sis_id), .canvas_id = cell(id)};
      if (who == Student{}) continue;  // A row on the assignments, such as their points.
      const StudentRecord* student = finder_.find(who);
      if (may_be_behind_ && !has_every_grade(student, old)) {
        if (student != nullptr) left_out_.push_back(student->student.key);
        continue;
      }
      Row& row = upload.rows.emplace_back();
      for (const auto at : identity) row.push_back(as_text(cell(at)));
      // As the intake read it, in case a spreadsheet has made "4711" into "4,711".
      if (student != nullptr && !student->student.canvas_id.empty())
        row[id_at] = as_text(student->student.canvas_id);
      for (const CanvasColumn& column : columns_) {
        row.push_back(new_cell(grade_for(student, column, old), row[0], old[column.index]));
      }
    }
    add_notes(upload.notes);
  }

 private:
  static std::string grade_for(const StudentRecord* student, const CanvasColumn& column,
                               const Row& old) {
    if (student == nullptr || caseless(old[column.index]) == "ex") return "";
    return grade_cell(*student, column.labs, *parse_points(column.points_possible));
  }

  [[nodiscard]] bool has_every_grade(const StudentRecord* student, const Row& old) const {
    return std::ranges::none_of(columns_, [&](const CanvasColumn& column) {
      return grade_for(student, column, old).empty();
    });
  }

  // Canvas takes a blank as an order to erase, so a cell that gets no grade keeps what it had.
  std::string new_cell(const std::string& grade, const std::string& name,
                       const std::string& before) {
    if (grade.empty() && !before.empty()) kept_.push_back(fmt::format("{} ({})", name, before));
    replaced_.compare(name, before, grade);
    return grade.empty() ? as_text(before) : grade;
  }

  void add_notes(std::vector<std::string>& notes) const {
    std::vector<std::size_t> labs;
    for (const CanvasColumn& column : columns_) {
      notes.push_back(fmt::format(R"(lab {} goes into "{}", out of {}.)",
                                  sum_text(record_, column.labs), gradebook_.header[column.index],
                                  column.points_possible));
      labs.insert(labs.end(), column.labs.begin(), column.labs.end());
    }
    if (!kept_.empty()) notes.push_back("these cells keep what they had: " + some_of(kept_) + '.');
    replaced_.add_note(notes);
    if (!left_out_.empty()) {
      notes.push_back(fmt::format(
          "these students are left out, so that no entry made on Canvas is undone: {}. Each has a "
          "cell that gets no grade. To include them, give a new export to `regrade --roster`.",
          some_of(left_out_)));
    }
    finder_.note_those_left_out(labs, notes);
  }

  const Table& gradebook_;
  bool may_be_behind_;
  const ClassRecord& record_;
  std::vector<CanvasColumn> columns_;
  StudentFinder finder_;
  std::vector<std::string> kept_;
  ReplacedGrades replaced_;
  std::vector<std::string> left_out_;
};

Upload fill(const Table& gradebook, const ClassRecord& record, CanvasPlan plan,
            bool may_be_behind) {
  const auto in_use = [&](std::size_t lab) { return is_in_use(record, lab); };
  std::erase_if(plan.columns, [&](const CanvasColumn& column) {
    return std::ranges::none_of(column.labs, in_use);
  });
  Upload upload;
  if (!plan.columns.empty())
    CanvasFiller(gradebook, record, plan.columns, may_be_behind).fill(upload);
  for (const auto& [lab, why] : plan.unplaced) {
    if (!in_use(lab)) continue;
    upload.notes.push_back(fmt::format("lab {} is left out: {}", record.labs[lab].id, why));
  }
  return upload;
}

}  // namespace

Upload fill_canvas_gradebook(const Table& gradebook, const ClassRecord& record,
                             const ColumnChoices& choices, bool may_be_behind) {
  return fill(gradebook, record, plan_canvas_columns(gradebook, record.labs, choices),
              may_be_behind);
}

Upload new_canvas_gradebook(const ClassRecord& record, bool may_be_behind) {
  Table gradebook{.header = {"Student", "ID", "SIS User ID", "SIS Login ID", "Section"}};
  for (const StudentRecord& student : record.students) {
    const Student& who = student.student;
    if (who.canvas_id.empty()) continue;
    Row& row =
        gradebook.rows.emplace_back(Row{display_name(who), who.canvas_id, who.sis_id, who.login});
    row.resize(gradebook.header.size() + record.labs.size());
  }
  if (gradebook.rows.empty()) return {};
  CanvasPlan plan;
  for (std::size_t i = 0; i < record.labs.size(); ++i) {
    const int max = record.students[0].labs[i].result.max();
    if (max > 0) plan.columns.push_back({gradebook.header.size(), std::to_string(max), {i}});
    // No course is likely to have this title. One that did would get its points changed.
    gradebook.header.push_back(
        fmt::format("Overlap lab {}: {}", record.labs[i].id, record.labs[i].title));
  }
  Upload upload = fill(gradebook, record, plan, may_be_behind);
  upload.notes.emplace_back(
      "Canvas will offer to create these assignments. To fill existing ones instead, give its "
      "gradebook export as --roster.");
  return upload;
}

}  // namespace overlap
