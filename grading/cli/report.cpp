#include "grading/cli/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "grading/cli/terminal.h"

namespace overlap {
namespace {

constexpr int kIndent = 6;

std::string badge(Status status) {
  switch (status) {
    case Status::kPass:
      return coloured(Colour::kGreen, "PASS");
    case Status::kFail:
      return coloured(Colour::kRed, "FAIL");
    case Status::kSkipped:
      return coloured(Colour::kYellow, "SKIP");
    default:
      return coloured(Colour::kYellow, "????");
  }
}

std::string headline(const TaskResult& task) {
  const bool judged = task.finding.holds() || task.finding.status == Status::kFail;
  const std::string score = judged ? fmt::format("{}/{}", task.points(), task.max)
                                   : std::string(name_of(task.finding.status));
  const std::string title = fmt::format("{}  {}", task.id, task.title);
  const auto gap = std::max<std::ptrdiff_t>(
      2, std::min(text_width(), 80) - kIndent - std::ssize(title) - std::ssize(score));
  return fmt::format("{}  {}{:{}}{}\n", badge(task.finding.status), title, "", gap, score);
}

std::string task_text(const LabResult& lab, const TaskResult& task, const ReportContext& context) {
  const Finding& finding = task.finding;
  std::string text = headline(task) + wrapped(finding.message, kIndent);
  if (!finding.reason.empty()) {
    const auto [line, file, caller] = finding.line;
    const std::string from = caller == 0 ? "" : fmt::format(" (called from line {})", caller);
    const std::string place =
        line == 0 ? "" : fmt::format("{}:{}{}: ", context.file_name, line, from);
    text += '\n' + wrapped(place + finding.reason, kIndent);
  }
  if (!task.output.empty()) {
    text += wrapped("Your code printed:", kIndent) + prefixed(task.output, "      | ");
  }
  if (finding.status == Status::kFail) {
    text += coloured(Colour::kDim,
                     fmt::format("      Read: docs/causes.md#{}    Hint: ./overlap hint {}\n",
                                 name_of(finding.cause), task.id));
  }
  if (finding.status == Status::kFail || finding.status == Status::kInconclusive) {
    text += coloured(Colour::kDim,
                     fmt::format("      Again: ./overlap check {}{} --task {} --seed {}\n", lab.id,
                                 context.options, task.id, context.seed)) +
            '\n';
  }
  return text;
}

// Where the file as a whole failed, every task has the same finding and no check.
const Finding* whole_file_failure(const LabResult& lab) {
  const auto task = std::ranges::find_if(lab.tasks, [](const TaskResult& result) {
    return result.finding.status == Status::kFail && result.check.empty();
  });
  return task == lab.tasks.end() ? nullptr : &task->finding;
}

}  // namespace

std::string report_text(const LabResult& lab, const ReportContext& context) {
  std::string text = coloured(Colour::kBold, fmt::format("Lab {}: {}", lab.id, lab.title)) + '\n' +
                     wrapped(provenance(context.device), 0) + '\n';
  if (!lab.compiler_messages.empty()) text += prefixed(lab.compiler_messages, "") + '\n';
  if (const Finding* failure = whole_file_failure(lab)) {
    text += fmt::format("{}  {} No task could run.\n", badge(Status::kFail), failure->message);
  } else {
    for (const TaskResult& task : lab.tasks) text += task_text(lab, task, context);
  }
  if (!text.ends_with("\n\n")) text += '\n';
  text += fmt::format("Lab {}: {}/{}", lab.id, lab.score(), lab.max());
  for (const Status status : {Status::kSkipped, Status::kInconclusive}) {
    if (lab.count(status) > 0) text += fmt::format(", {} {}", lab.count(status), name_of(status));
  }
  return text + (context.device.modelled() ? " (modelled)\n" : "\n");
}

}  // namespace overlap
