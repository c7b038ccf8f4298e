// Compiles a student's file into a library that a worker can load.
#pragma once

#include <optional>
#include <string>

#include "common/checks/finding.h"
#include "grading/runner/isolation.h"
#include "grading/runner/manifest.h"
#include "grading/runner/source_file.h"

namespace overlap {

struct Compiled {
  fs::path library;
  std::string messages;            // The compiler's errors or warnings.
  std::optional<Finding> failure;  // If there is no library.
};

// The model runs no machine code, so any will do. The oldest shows that the file suits every GPU.
inline int capability_to_compile_for(const Device& device) {
  return device.modelled() ? kOldestCapability : capability_of(device);
}

struct CompileOptions {
  int capability = 0;
  std::vector<std::string> extra_flags;
  Isolation isolation = no_isolation;
  std::chrono::seconds limit{60};
};

// Into a scratch folder of its own. Safe to call from several threads.
Compiled compile(const Lab& lab, const std::string& source, const CompileOptions& options);

}  // namespace overlap
