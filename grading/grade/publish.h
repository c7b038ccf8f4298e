#pragma once

#include "grading/export/export.h"
#include "grading/records/store.h"

namespace overlap {

// Writes every result.json and export, and prints what changed and what needs the instructor.
// Returns the exit status: 3 if someone's points are still unjudged.
int publish(const Store& store, const ExportOptions& exports, const fs::path& shown_as);

}  // namespace overlap
