// Moodle's offline grading worksheet, in any language.
#pragma once

#include "grading/export/gradebook.h"

namespace overlap {

bool is_moodle_worksheet(const Table& table);

// A worksheet has one grade. Throws SetupError if a choice names any other column.
void check_moodle_choices(const Table& worksheet, const std::vector<Lab>& labs,
                          const ColumnChoices& choices);

// The grade is the sum of the chosen labs, or else of all that came with this assignment.
Upload fill_moodle_worksheet(const Table& worksheet, const ClassRecord& record,
                             const ColumnChoices& choices);

}  // namespace overlap
