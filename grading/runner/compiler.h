// Compiles a student's file into a library that a worker can load.
#pragma once

#include <optional>
#include <string>

#include "common/checks/finding.h"
#include "grading/runner/manifest.h"

namespace overlap {

inline constexpr std::size_t kLargestSource = 1 << 20;

struct Compiled {
  fs::path library;
  std::string messages;            // The compiler's errors or warnings.
  std::optional<Finding> failure;  // If there is no library.
};

// `capability` is 90 for compute capability 9.0. Safe to call from several threads.
Compiled compile(const Lab& lab, const std::string& source, int capability,
                 const std::vector<std::string>& extra_flags = {});

}  // namespace overlap
