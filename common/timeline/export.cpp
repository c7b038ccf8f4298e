// Both files are written piece by piece: a JSON tree of a large trace would not fit in memory.
#include <fmt/format.h>

#include <array>
#include <ostream>
#include <utility>

#include "common/timeline/bars.h"
#include "common/timeline/lanes.h"
#include "common/timeline/timeline.h"
#include "common/trace/json_fields.h"

namespace overlap {
namespace {

constexpr std::array kGroupNames{"Host", "Streams", "SMs"};

// With no "<" in it, no name can end the script element that holds it.
std::string for_a_page(const Json& json) {
  std::string safe;
  for (const char letter : json_text(json))
    safe += letter == '<' ? std::string("\\u003c") : std::string(1, letter);
  return safe;
}

Json summary_of(const Recording& recording, const Delays& delays) {
  const Trace& trace = recording.trace();
  Json found = Json::array();
  for (const Delay& delay : delays.ranked) {
    const int operation = recording.steps()[delay.step].operation;
    found.push_back({{"kind", delay.kind},
                     {"cause", delay.diagnosis.cause},
                     {"place", place_text(trace, delay.diagnosis.line)},
                     {"message", delay.diagnosis.message},
                     {"lost", time_text(delay.lost)},
                     {"from", delays.waits[operation].during.start},
                     {"to", trace.operations[operation].end}});
  }
  return {{"title", trace.scenario},
          {"provenance", provenance(trace.device)},
          {"delays", found},
          {"remarks", delays.remarks}};
}

double microseconds(Nanos time) { return static_cast<double>(time) / kMicrosecond; }

}  // namespace

void write_html(const Recording& recording, const Delays& delays, std::string_view page,
                std::ostream& out) {
  constexpr std::string_view kPlaceholder = "\"THE DATA\"";
  const std::size_t at = page.find(kPlaceholder);
  const Bars bars(recording, delays);
  out << page.substr(0, at) << "{\"summary\":" << for_a_page(summary_of(recording, delays))
      << ",\"texts\":" << for_a_page(bars.texts) << ",\"rows\":[";
  for (const char* separator = ""; const Row& row : bars.rows) {
    out << std::exchange(separator, ",") << "\n{\"group\":" << static_cast<int>(row.group)
        << ",\"name\":" << for_a_page(row.name) << ",\"bars\":[";
    for (const char* comma = ""; const Bar& bar : row.bars) {
      out << fmt::format("{}{},{},{},{},{},{}", std::exchange(comma, ","), bar.start,
                         bar.end - bar.start, bar.label, bar.details, bar.cause,
                         bar.start - bar.waited_from);
    }
    out << "]}";
  }
  out << "],\n\"arrows\":[";
  for (const char* comma = ""; const Arrow& arrow : bars.arrows) {
    out << fmt::format("{}{},{},{},{}", std::exchange(comma, ","), arrow.from_row, arrow.from,
                       arrow.to_row, arrow.to);
  }
  out << "]}" << page.substr(at + kPlaceholder.size());
}

void write_perfetto(const Recording& recording, const Delays& delays, std::ostream& out) {
  const Bars bars(recording, delays);
  std::vector<std::string> quoted;
  quoted.reserve(bars.texts.size());
  for (const std::string& text : bars.texts) quoted.push_back(json_text(text));
  const auto track = [&](int row) {
    return fmt::format(R"("pid":{},"tid":{})", static_cast<int>(bars.rows[row].group) + 1,
                       row + 10);
  };
  const Device& device = recording.device();
  out << R"({"displayTimeUnit":"ns","otherData":)"
      << json_text({{"provenance", provenance(device)}}) << R"(,"traceEvents":[)";
  for (std::size_t group = 0; group < kGroupNames.size(); ++group) {
    out << fmt::format(R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":"{}{}"}}}})",
                       group == 0 ? "\n" : ",\n", group + 1, kGroupNames[group],
                       device.modelled() ? " (modelled)" : "");
  }
  for (int row = 0; row < std::ssize(bars.rows); ++row) {
    const std::string where = track(row);
    out << fmt::format(
        ",\n"
        R"({{"ph":"M","name":"thread_name",{},"args":{{"name":{}}}}})",
        where, json_text(bars.rows[row].name));
    const std::vector<Bar>& list = bars.rows[row].bars;
    for (std::size_t i = 0; i < list.size(); ++i) {
      // Perfetto drops a slice that overlaps its neighbour, however slightly.
      const Nanos end =
          i + 1 < list.size() ? std::min(list[i].end, list[i + 1].start) : list[i].end;
      out << fmt::format(
          ",\n"
          R"({{"ph":"X","name":{},{},"ts":{:.3f},"dur":{:.3f},"args":{{"details":{},"waited for":{}}}}})",
          quoted[list[i].label], where, microseconds(list[i].start),
          microseconds(end - list[i].start), quoted[list[i].details], quoted[list[i].cause]);
    }
  }
  for (int id = 0; const Arrow& arrow : bars.arrows) {
    constexpr std::string_view kFlow =
        ",\n"
        R"({{"ph":"{}","bp":"e","name":"dependency","cat":"order","id":{},{},"ts":{:.3f}}})";
    // Each end lies just inside its slice, which is how Perfetto finds the slice.
    out << fmt::format(kFlow, 's', ++id, track(arrow.from_row),
                       microseconds(std::min(arrow.from, arrow.to) - 10));
    out << fmt::format(kFlow, 'f', id, track(arrow.to_row), microseconds(arrow.to + 10));
  }
  out << "\n]}\n";
}

}  // namespace overlap
