#include "grading/explain/explanation.h"

#include <fmt/format.h>

#include "common/timeline/lanes.h"
#include "common/timeline/timeline.h"
#include "common/trace/json_fields.h"
#include "grading/cli/terminal.h"

namespace overlap {
namespace {

constexpr int kExplanationVersion = 1;
constexpr int kMostOfAKind = 5;

const char* heading_for(DelayKind kind) {
  switch (kind) {
    case DelayKind::kAvoidable:
      return "Worth fixing, if this work is independent:";
    case DelayKind::kCapacity:
      return "Waits for hardware that was busy:";
    default:
      return "Waits that the program asked for:";
  }
}

std::string delay_text(const Trace& trace, const Delay& delay) {
  const std::string place = place_text(trace, delay.diagnosis.line);
  const std::string_view cause = name_of(delay.diagnosis.cause);
  return fmt::format("  {}: {}, {} operation{}{}\n", coloured(Colour::kBold, cause),
                     time_text(delay.lost), delay.operations, delay.operations == 1 ? "" : "s",
                     delay.kind == DelayKind::kIntended
                         ? ""
                         : coloured(Colour::kDim, fmt::format("  (docs/causes.md#{})", cause))) +
         wrapped((place.empty() ? "" : place + ": ") + delay.diagnosis.message, 4);
}

}  // namespace

std::string causes_text(const Recording& recording, const Delays& delays) {
  std::string text;
  if (!delays.anything_to_fix())
    text += "Nothing to fix: no wait in this trace is clearly avoidable.\n";
  int shown = 0;
  for (const Delay* previous = nullptr; const Delay& delay : delays.ranked) {
    if (previous == nullptr || previous->kind != delay.kind) {
      text += wrapped(heading_for(delay.kind), 0);
      shown = 0;
    }
    if (++shown <= kMostOfAKind) text += delay_text(recording.trace(), delay);
    if (shown == kMostOfAKind + 1) text += "  Smaller ones are in --json and --html.\n";
    previous = &delay;
  }
  for (const std::string& remark : delays.remarks) text += wrapped(remark, 0);
  return text;
}

std::string explanation_text(const Recording& recording, const Delays& delays) {
  const Trace& trace = recording.trace();
  std::string text = coloured(Colour::kBold, printable(trace.scenario)) + '\n';
  if (trace.operations.empty()) {
    text += "No kernel, copy or memset ran.\n";
    for (const std::string& remark : delays.remarks) text += wrapped(remark, 0);
    return text;
  }
  text += wrapped(
      fmt::format("{} {} operations in {}, with the GPU busy for {}. Most kernels at once: {}.",
                  provenance(trace.device), trace.operations.size(), time_text(delays.span),
                  time_text(delays.busy), delays.peak_kernels),
      0);
  text += '\n' + printable(text_timeline(recording, text_width())) + '\n' +
          causes_text(recording, delays);
  if (trace.files.empty() && delays.anything_to_fix()) {
    text += wrapped(
        "There are no source lines. They need calls from the program's own file, compiled with -g.",
        0);
  }
  return text;
}

std::string explanation_json(const Recording& recording, const Delays& delays) {
  const Trace& trace = recording.trace();
  Json causes = Json::array();
  for (const Delay& delay : delays.ranked) {
    Json entry{{"kind", delay.kind},
               {"cause", delay.diagnosis.cause},
               {"lost_ns", delay.lost},
               {"operations", delay.operations}};
    const Line line = delay.diagnosis.line;
    if (line && line.file >= 0 && line.file < std::ssize(trace.files))
      entry["file"] = trace.files[line.file];
    if (line) entry["line"] = line.number;
    if (delay.diagnosis.culprit != kNone)
      entry["held_by"] = recording.label(delay.diagnosis.culprit);
    entry["message"] = delay.diagnosis.message;
    causes.push_back(std::move(entry));
  }
  return json_text({{"version", kExplanationVersion},
                    {"device", device_label(trace.device)},
                    {"program", trace.scenario},
                    {"operations", trace.operations.size()},
                    {"span_ns", delays.span},
                    {"busy_ns", delays.busy},
                    {"peak_kernels", delays.peak_kernels},
                    {"dropped_records", trace.dropped_records},
                    {"anything_to_fix", delays.anything_to_fix()},
                    {"causes", causes},
                    {"remarks", delays.remarks}},
                   2);
}

}  // namespace overlap
