// Spreadsheets of grades: the course's own, and those that Canvas and Moodle take back.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grading/intake/table.h"
#include "grading/records/records.h"

namespace overlap {

// The column's title that the instructor gave for a lab, by the lab's id.
using ColumnChoices = std::map<std::string, std::string>;

// Each option is LAB=COLUMN. Throws SetupError.
ColumnChoices parse_columns(const std::vector<std::string>& options);

// "100", "100.00", "100,00" or "1,000.00". Nothing for anything else, such as the unclear "1,000".
std::optional<double> parse_points(const std::string& cell);

// The sum of these labs, scaled to `out_of`. Empty unless all of them are final.
std::string grade_cell(const StudentRecord& student, const std::vector<std::size_t>& labs,
                       double out_of);

// "01 + 02".
std::string sum_text(const ClassRecord& record, const std::vector<std::size_t>& labs);

// Finds the student that a platform's row stands for.
class StudentFinder {
 public:
  using Field = std::string Student::*;

  // `fields` are the identifiers to go by, the surest first.
  StudentFinder(const ClassRecord& record, std::vector<Field> fields);

  // Null unless exactly one student fits, who has not been found for another row.
  const StudentRecord* find(const Student& wanted);

  // Names those who have work in `labs`, and were found for no row.
  void note_those_left_out(const std::vector<std::size_t>& labs,
                           std::vector<std::string>& notes) const;

 private:
  const std::vector<StudentRecord>& students_;
  std::vector<Field> fields_;
  std::vector<std::multimap<std::string, std::size_t>> by_field_;
  std::vector<bool> found_;
};

// The grades in a gradebook that an upload changes. The instructor may have entered them by hand.
class ReplacedGrades {
 public:
  void compare(const std::string& name, const std::string& before, const std::string& grade);
  void add_note(std::vector<std::string>& notes) const;

 private:
  std::vector<std::string> cells_;
};

struct Upload {
  std::vector<Row> rows;  // None if there is nothing to upload.
  std::vector<std::string> notes;
};

std::vector<Row> grade_rows(const ClassRecord& record);

}  // namespace overlap
