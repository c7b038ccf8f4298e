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
};

std::string report_text(const LabResult& lab, const ReportContext& context);

}  // namespace overlap
