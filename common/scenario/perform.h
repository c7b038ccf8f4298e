// Runs one scenario against the student's code, under the recorder.
#pragma once

#include <string>

#include "common/trace/trace.h"

namespace overlap {

class Run;
using Scenario = void (*)(Run&);

// Records into `trace`, whose scenario and seed are set. Whatever goes wrong in the student's
// code ends up in `trace.failure`. Returns whether this process is fit for another scenario.
bool perform(Scenario scenario, const std::string& student_library, Trace& trace);

}  // namespace overlap
