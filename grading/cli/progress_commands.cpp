// `hint` and `list`: both read the student's progress, and neither needs a device.
#include <fmt/format.h>

#include <algorithm>

#include "grading/cli/commands.h"
#include "grading/cli/progress.h"
#include "grading/cli/terminal.h"
#include "grading/runner/manifest.h"

namespace overlap {

int hint_command(const std::string& subject) {
  Progress progress = Progress::load();
  const std::size_t dot = subject.find('.');
  const bool names_a_task = dot != std::string::npos && subject.find('/') == std::string::npos;
  const Lab lab = names_a_task ? find_lab(subject.substr(0, dot)).only(subject) : find_lab(subject);
  const auto task = std::ranges::find_if(lab.tasks, [&](const Task& candidate) {
    return names_a_task ||
           progress.tasks[candidate.id].status.value_or(Status::kFail) == Status::kFail;
  });
  if (task == lab.tasks.end()) {
    fmt::print("No task of lab {} failed at the last check.\n", lab.id);
    return 0;
  }
  const int count = static_cast<int>(task->hints.size());
  int& shown = progress.tasks[task->id].hints_shown;
  shown = std::clamp(shown + 1, 1, count);
  fmt::print("{}\n", coloured(Colour::kBold, fmt::format("{}  {}", task->id, task->title)));
  for (int i = 0; i < shown; ++i) {
    fmt::print("\nHint {} of {}\n{}", i + 1, count, wrapped(task->hints[i], 2));
  }
  if (shown < count) fmt::print("\nRun this again for the next one.\n");
  progress.save();
  return 0;
}

int list_command() {
  Progress progress = Progress::load();
  for (const Lab& lab : all_labs()) {
    fmt::print("{}  labs/{}/README.md\n", coloured(Colour::kBold, lab.id + " " + lab.title),
               lab.name);
    for (const Task& task : lab.tasks) {
      const auto& [status, modelled, hints_shown] = progress.tasks[task.id];
      const std::string state =
          status ? fmt::format("{}{}", name_of(*status), modelled ? " (modelled)" : "") : "-";
      fmt::print("  {:<18} {}  {} ({} {})\n", state, task.id, task.title, task.points,
                 task.points == 1 ? "point" : "points");
    }
  }
  return 0;
}

}  // namespace overlap
