// What Gradescope shows of one submission.
#pragma once

#include <string>

#include "grading/records/records.h"

namespace overlap {

// The text of results.json, with a test for each task. One that is skipped or unjudged has no score
// and no status, and says why.
std::string gradescope_results(const StudentRecord& student, const Device& device);

}  // namespace overlap
