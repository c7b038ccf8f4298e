#pragma once

#include <string>
#include <vector>

#include "grading/intake/student.h"
#include "grading/intake/table.h"
#include "grading/runner/files.h"

namespace overlap {

struct Enrolment {
  Student student;  // With no key.
  std::string group;
};

// Each student once. Throws SetupError.
std::vector<Enrolment> read_roster(const fs::path& file);

// The titles of Canvas's and Moodle's own id column, the latter in several languages.
const Row& id_titles();

// Whether the table comes from Canvas, so that its column "ID" holds Canvas's ids.
bool has_canvas_ids(const Table& table);

// For comparing: spreadsheets drop the zeros in front of a number, and people change letter case.
std::string comparable_id(const std::string& id);

}  // namespace overlap
