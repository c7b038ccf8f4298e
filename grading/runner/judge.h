// From traces to a score, through the lab's checks. Needs no GPU, and loads no student code.
#pragma once

#include "grading/runner/manifest.h"
#include "grading/runner/result.h"

namespace overlap {

fs::path trace_file(const fs::path& folder, const ScenarioSpec& scenario);

// `traces` holds a file for each scenario of each task that `device` can run.
LabResult judge(const Lab& lab, const fs::path& traces, const Device& device);

// For a file that cannot be run at all: every task that `device` can run fails alike.
LabResult fail_whole_lab(const Lab& lab, const Finding& failure, const Device& device);

}  // namespace overlap
