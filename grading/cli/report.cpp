#include "grading/cli/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "common/timeline/timeline.h"
#include "common/trace/trace_file.h"
#include "grading/cli/terminal.h"
#include "grading/runner/judge.h"

namespace overlap {
namespace {

constexpr int kIndent = 6;

// The rest is in --json.
std::string first_lines(const std::string& text) {
  constexpr int kMostLines = 40;
  std::size_t end = 0;
  for (int line = 0; line < kMostLines && end < text.size(); ++line)
    end = std::min(text.find('\n', end), text.size()) + 1;
  return end >= text.size() ? text : text.substr(0, end) + "[and more, which --json has]\n";
}

// Whatever its name was, a file is compiled as lab.cu.
std::string renamed(const std::string& text, const ReportContext& context) {
  return boost::replace_all_copy(text, "lab.cu", context.file_name);
}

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

}  // namespace

std::string reason_text(const Finding& finding, const std::string& file_name) {
  const auto [line, file, caller] = finding.line;
  if (line == 0 || finding.reason.empty()) return finding.reason;
  const std::string from = caller == 0 ? "" : fmt::format(" (called from line {})", caller);
  return fmt::format("{}:{}{}: {}", file_name, line, from, finding.reason);
}

std::string task_text(const LabResult& lab, const TaskResult& task, const ReportContext& context) {
  const Finding& finding = task.finding;
  std::string text = headline(task) + wrapped(renamed(finding.message, context), kIndent);
  if (finding.status == Status::kFail) {
    const Recording recording(load_trace(trace_file(context.traces, {task.scenario})));
    const std::string timeline = text_timeline(recording, text_width() - kIndent);
    if (!timeline.empty()) text += '\n' + prefixed(timeline, std::string(kIndent, ' '));
  }
  if (!finding.reason.empty()) {
    text += '\n' + wrapped(reason_text(finding, context.file_name), kIndent);
  }
  if (!task.output.empty()) {
    text += wrapped("Your code printed:", kIndent) + prefixed(first_lines(task.output), "      | ");
  }
  if (finding.status == Status::kFail) {
    text += coloured(Colour::kDim, fmt::format("      Read: {}/causes.md#{}    Hint: {} hint {}\n",
                                               context.docs.string(), name_of(finding.cause),
                                               context.program, task.id));
  }
  if (finding.status == Status::kFail || finding.status == Status::kInconclusive) {
    text += coloured(Colour::kDim,
                     fmt::format("      Again: {} check {}{} --task {} --seed {}\n",
                                 context.program, lab.id, context.options, task.id, context.seed)) +
            '\n';
  }
  return text;
}

const Finding* whole_file_failure(const LabResult& lab) {
  const auto task = std::ranges::find_if(lab.tasks, [](const TaskResult& result) {
    return result.finding.status == Status::kFail && result.check.empty();
  });
  return task == lab.tasks.end() ? nullptr : &task->finding;
}

std::string report_text(const LabResult& lab, const ReportContext& context) {
  std::string text = coloured(Colour::kBold, fmt::format("Lab {}: {}", lab.id, lab.title)) + '\n' +
                     wrapped(provenance(context.device), 0) + '\n';
  if (!lab.compiler_messages.empty())
    text += prefixed(renamed(first_lines(lab.compiler_messages), context), "") + '\n';
  if (const Finding* failure = whole_file_failure(lab)) {
    text += fmt::format("{}  {} No task could run.\n      Read: {}/causes.md#{}\n",
                        badge(Status::kFail), printable(renamed(failure->message, context)),
                        context.docs.string(), name_of(failure->cause));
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
