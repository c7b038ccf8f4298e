// The file for Canvas's gradebook import.
#pragma once

#include "grading/export/gradebook.h"

namespace overlap {

// One of the gradebook's assignments, and the labs whose sum it takes.
struct CanvasColumn {
  std::size_t index = 0;
  std::string points_possible;
  std::vector<std::size_t> labs;
};

struct CanvasPlan {
  std::vector<CanvasColumn> columns;
  std::map<std::size_t, std::string> unplaced;  // Why the lab at this index has no column.
};

bool is_canvas_gradebook(const Table& table);

// The titles of the columns that say whose a row is, spelled and ordered as Canvas wants them.
Row identity_header(const Table& gradebook);

// Throws SetupError if a chosen column is not there, or if two could be one lab's.
CanvasPlan plan_canvas_columns(const Table& gradebook, const std::vector<Lab>& labs,
                               const ColumnChoices& choices);

// Has only the labs' columns, so that no other assignment can change. If the gradebook may be
// behind Canvas, its cells are never written back: a row that would need one is left out.
Upload fill_canvas_gradebook(const Table& gradebook, const ClassRecord& record,
                             const ColumnChoices& choices, bool may_be_behind);

// Without a gradebook: the students whose Canvas ids are known, and a new assignment for each lab.
Upload new_canvas_gradebook(const ClassRecord& record, bool may_be_behind);

}  // namespace overlap
