// What instructors, students and learning platforms read, made from a class's records.
#pragma once

#include <string>
#include <vector>

#include "grading/records/records.h"

namespace overlap {

struct ExportOptions {
  // A roster that is a Canvas gradebook or a Moodle worksheet is also filled in.
  fs::path roster;
  std::vector<std::string> columns;  // Each is LAB=COLUMN, where the column's title does not tell.
  // Grades may have been uploaded, and others entered by hand, that the roster does not show.
  bool may_be_behind = false;
};

// Options that were given before hold until others are. A Canvas gradebook is the whole term's, so
// each lab keeps its column in a new export. A new Moodle worksheet may be another assignment's.
// A mere class list does not take a gradebook's place.
ExportOptions updated(const ExportOptions& earlier, ExportOptions given);

// Throws SetupError if the options cannot work, so that nobody learns it after an hour of grading.
void validate(const ExportOptions& options, const std::vector<Lab>& labs);

// Writes into the class's folder and the students'. Returns what the instructor should be told.
std::vector<std::string> write_exports(const ClassRecord& record, const ExportOptions& options);

// Removes the files that are meant for upload. Call it before a result changes, so that a run that
// is cut short leaves none with old grades. Throws SetupError if one of them is the roster.
void withdraw_gradebooks(const fs::path& folder, const ExportOptions& options);

}  // namespace overlap
