// What a student has passed, and which hints they have seen. Kept in .overlap/progress.json.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "common/checks/finding.h"
#include "grading/runner/files.h"

namespace overlap {

struct TaskProgress {
  std::optional<Status> status;  // At the last check.
  bool modelled = false;
  int hints_shown = 0;

  // Untried or failed. A skipped or inconclusive task needs another device, not another answer.
  [[nodiscard]] bool needs_work() const { return status.value_or(Status::kFail) == Status::kFail; }
};

struct Progress {
  std::map<std::string, TaskProgress> tasks;

  // Both throw SetupError. A missing file is a fresh start.
  static Progress load();

  // Loads, changes and saves, in turn with any other command that does so.
  static void update(const std::function<void(Progress&)>& change);
};

}  // namespace overlap
