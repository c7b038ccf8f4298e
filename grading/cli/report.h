// A lab's result, as the student reads it.
#pragma once

#include <string>

#include "grading/runner/files.h"
#include "grading/runner/result.h"

namespace overlap {

struct ReportContext {
  Device device;
  std::uint64_t seed = 0;
  std::string file_name;  // As the student knows it.
  fs::path traces;
  std::string options;  // Those that a command must repeat to check the same file.
  std::string program = "./overlap";
  fs::path docs = "docs";
};

std::string report_text(const LabResult& lab, const ReportContext& context);

// One task's part of it, if the file could be run. Throws TraceError if its trace is gone.
std::string task_text(const LabResult& lab, const TaskResult& task, const ReportContext& context);

// What happened, after the line where it did. Empty if the finding does not say.
std::string reason_text(const Finding& finding, const std::string& file_name);

// Where the file as a whole failed, every task has the same finding and no check. Otherwise null.
const Finding* whole_file_failure(const LabResult& lab);

}  // namespace overlap
