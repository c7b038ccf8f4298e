// Which of a batch's files a command may grade.
#pragma once

#include "grading/grade/grade.h"
#include "grading/intake/intake.h"
#include "grading/records/store.h"

namespace overlap {

// Leaves what this command is to grade. Throws SetupError if that is unclear or unsafe.
void admit(Intake& intake, const GradeOptions& options, const Course& course);

}  // namespace overlap
