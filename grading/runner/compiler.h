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

inline constexpr int kOldestCapability = 75;

// 90 for compute capability 9.0.
inline int capability_of(const Device& device) { return device.major * 10 + device.minor; }

struct CompileOptions {
  int capability = 0;
  std::vector<std::string> extra_flags;
  Isolation isolation = no_isolation;
  std::chrono::seconds limit{60};
};

// Into a scratch folder of its own. Safe to call from several threads.
Compiled compile(const Lab& lab, const std::string& source, const CompileOptions& options);

}  // namespace overlap
