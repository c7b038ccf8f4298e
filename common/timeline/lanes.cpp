#include "common/timeline/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/analysis/diagnosis.h"

namespace overlap {
namespace {

std::string stream_name(const Trace& trace, int stream) {
  if (stream == kNone) return "jobs";  // Known only from their stamps.
  if (stream == kLegacyStream) return "default";
  const int priority =
      std::clamp(trace.streams[stream].priority, std::min(trace.device.greatest_priority, 0), 0);
  std::string name = fmt::format("stream {}", stream);
  if (priority != 0) name += fmt::format(" ({})", priority);
  if (const int sms = trace.streams[stream].sm_count; sms > 0) name += fmt::format(", {} SMs", sms);
  return name;
}

}  // namespace

std::vector<Lane> stream_lanes(const Recording& recording) {
  const Trace& trace = recording.trace();
  std::map<int, std::vector<Lane>> by_stream;
  for (int index = 0; index < std::ssize(trace.operations); ++index) {
    const Operation& operation = trace.operations[index];
    const Call* call = operation.call == kNone ? nullptr : &trace.calls[operation.call];
    const int stream = call == nullptr ? kNone : call->stream;
    const bool in_order = stream != kNone && call->graph == kNone && !call->request.starts_early;
    std::vector<Lane>& lanes = by_stream[stream];
    auto lane = std::ranges::find_if(lanes, [&](const Lane& other) {
      // CUPTI can show a kernel starting a moment before its predecessor ends. In a stream, only a
      // dependent launch starts sooner than that.
      const Nanos moment = in_order ? kShortestWait : 3 * kMicrosecond;
      return trace.operations[other.operations.back()].end <= operation.start + moment;
    });
    if (lane == lanes.end()) {
      const std::string branch = lanes.empty() ? "" : fmt::format(" /{}", lanes.size() + 1);
      lane = lanes.insert(lane, Lane{stream_name(trace, stream) + branch});
    }
    lane->operations.push_back(index);
  }
  std::vector<Lane> all;
  for (auto& [stream, lanes] : by_stream) std::ranges::move(lanes, std::back_inserter(all));
  return all;
}

std::string operation_label(const Recording& recording, int operation) {
  const Operation& work = recording.trace().operations[operation];
  if (work.action == Action::kFill) return "memset";
  if (work.action == Action::kCopy)
    return work.to_host ? "download" : work.from_host ? "upload" : "copy";
  const int step = recording.step_of(operation);
  return step == kNone ? work.kernel : recording.label(step);
}

std::string kind_of(std::string label) {
  const std::size_t number = label.find_last_not_of("0123456789");
  if (number != std::string::npos && number + 1 < label.size() && label[number] == ' ')
    label.resize(number);
  return label;
}

bool is_programs_own(const Trace& trace, const Call& call) {
  return trace.jobs.empty() || call.by_student;
}

std::string operation_size(const Operation& operation) {
  if (operation.action != Action::kKernel) {
    return fmt::format("{} bytes{}", operation.bytes, operation.pageable ? ", pageable" : "");
  }
  if (operation.call == kNone) return fmt::format("{} blocks", operation.blocks);
  return fmt::format("{} x {} threads, {} registers, {} bytes of shared memory", operation.blocks,
                     operation.threads, operation.registers, operation.shared_bytes);
}

std::string time_text(Nanos time) {
  const auto ns = static_cast<double>(time);
  if (time < kMillisecond) return fmt::format("{:.0f} us", ns / 1e3);
  return time < 1000 * kMillisecond ? fmt::format("{:.2f} ms", ns / 1e6)
                                    : fmt::format("{:.2f} s", ns / 1e9);
}

std::string place_text(const Trace& trace, Line line) {
  if (!line) return {};
  const bool named = line.file >= 0 && line.file < std::ssize(trace.files);
  return fmt::format("{}{}", named ? trace.files[line.file] + ':' : "line ", line.number);
}

std::vector<std::pair<int, int>> crossing_dependencies(const Recording& recording,
                                                       const std::vector<Lane>& lanes) {
  std::vector<int> lane_of(recording.trace().operations.size());
  for (int lane = 0; lane < std::ssize(lanes); ++lane) {
    for (const int operation : lanes[lane].operations) lane_of[operation] = lane;
  }
  const auto& operations = recording.trace().operations;
  const auto& steps = recording.steps();
  std::vector<int> stands_for(steps.size(), kNone);  // A marker, for the last work behind it.
  std::vector<std::pair<int, int>> arrows;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const int own = steps[step].operation;
    int latest = kNone;
    for (const Edge& edge : steps[step].after) {
      const int earlier = stands_for[edge.from];
      if (earlier == kNone || edge.link >= Link::kPageableCopy) continue;
      if (own != kNone && lane_of[earlier] == lane_of[own]) continue;
      // An event wait matters for the other stream's work, not for its own stream's.
      if (own == kNone && edge.link == Link::kEventWait) {
        latest = earlier;
        break;
      }
      if (latest == kNone || operations[earlier].end > operations[latest].end) latest = earlier;
    }
    if (own != kNone && latest != kNone) arrows.emplace_back(latest, own);
    stands_for[step] = own == kNone ? latest : own;
  }
  return arrows;
}

}  // namespace overlap
