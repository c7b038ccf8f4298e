// Runs one scenario against the student's code, under the recorder.
#pragma once

#include <functional>
#include <string>

#include "common/trace/trace.h"

namespace overlap {

class Run;
using Scenario = std::function<void(Run&)>;

// Records into `trace`, whose scenario and seed are set. Whatever goes wrong in the student's
// code ends up in `trace.failure`. Returns whether this process is fit for another scenario.
// `student_library` may be empty, for a scenario that calls no student code.
bool perform(const Scenario& scenario, const std::string& student_library, Trace& trace);

// For a debugger or another profiler: no recorder, and exceptions are not caught.
void perform_unrecorded(const Scenario& scenario, const std::string& student_library, Trace& trace);

}  // namespace overlap
