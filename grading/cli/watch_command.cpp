#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "grading/cli/commands.h"
#include "grading/cli/progress.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

// By contents, not by events or times: editors replace files in many ways, and on network and
// Windows drives no event arrives.
void wait_for_a_change(const Submission& checked) {
  const auto current = [&] {
    try {
      return read_submission(checked.lab, checked.lab.student_file()).source;
    } catch (const SetupError&) {
      return checked.source;  // The editor has just moved or locked the file, in order to save it.
    }
  };
  for (std::optional<std::string> previous = checked.source;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
    std::optional<std::string> now = current();
    if (now != checked.source && now == previous) return;  // Twice the same: the save is complete.
    previous = std::move(now);
  }
}

bool has_work_left(const Lab& lab, Progress& progress) {
  return std::ranges::any_of(
      lab.tasks, [&](const Task& task) { return progress.tasks[task.id].needs_work(); });
}

}  // namespace

int watch_command(CheckOptions options) {
  std::vector<Lab> labs = find_labs(options.labs);
  if (options.labs.empty()) {
    Progress progress = Progress::load();
    labs.erase(labs.begin(),
               std::ranges::find_if(labs.begin(), labs.end() - 1,
                                    [&](const Lab& lab) { return has_work_left(lab, progress); }));
  }
  Runner runner(options.device);
  int status = 0;
  for (const Lab& lab : labs) {
    for (;; ++options.seed) {
      const Submission submission = read_submission(lab, lab.student_file());
      const int verdict = check_and_report(runner, {submission}, options);
      if (verdict != 1) {
        fmt::print("\nLab {} {}.\n\n", lab.id,
                   verdict == 0
                       ? "is done"
                       : "has no failure. The rest of it needs another device, or an idle one");
        status = std::max(status, verdict);
        break;
      }
      fmt::print("\nWatching labs/{}/lab.cu. Save it to check again. Ctrl-C stops.\n", lab.name);
      std::fflush(stdout);
      wait_for_a_change(submission);
      fmt::print("{}", isatty(STDOUT_FILENO) != 0 ? "\x1b[2J\x1b[H" : "\n");
    }
  }
  return status;
}

}  // namespace overlap
