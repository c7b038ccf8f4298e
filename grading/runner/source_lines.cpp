#include "grading/runner/source_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "common/trace/kernel_name.h"
#include "grading/runner/layout.h"
#include "grading/runner/process.h"

namespace overlap {
namespace {

struct Place {
  std::string function;
  std::string file;
  int line;
};

// For each address, innermost first: an address in inlined code has several.
using Places = std::map<std::uint64_t, std::vector<Place>>;

// "scale" for "void image::scale<float>".
std::string bare_name(std::string name) {
  name.resize(std::min(name.size(), name.find('<')));
  return name.substr(name.find_last_of(": ") + 1);
}

void look_up(const fs::path& binary, Places& places) {
  Command command{layout().addr2line, {"--addresses", "--inlines", "--functions", "-e", binary}};
  for (const auto& [address, found] : places)
    command.arguments.push_back(fmt::format("{:x}", address));
  std::istringstream output(run_to_end(command, std::chrono::seconds(60)).output);
  std::vector<Place>* current = nullptr;
  for (std::string function, place; std::getline(output, function);) {
    if (function.starts_with("0x")) {
      current = &places[std::stoull(function, nullptr, 16)];
    } else if (current != nullptr && std::getline(output, place)) {
      const std::size_t colon = place.rfind(':');
      const std::string file = place.substr(0, colon);
      const auto line = static_cast<int>(std::strtol(&place[colon + 1], nullptr, 10));
      const bool foreign =
          file.find("/include/") != std::string::npos || file.find("tmpxft") != std::string::npos;
      if (line > 0 && !foreign)
        current->push_back(
            {bare_name(kernel_name(function.c_str())), fs::path(file).filename(), line});
    }
  }
}

Line line_at(const Frames& frames, const std::string& kernel, const Places& places, Trace& trace) {
  Line line;
  const std::string wrapper = bare_name(kernel);
  for (const std::uint64_t address : frames) {
    for (const Place& place : places.at(address)) {
      // nvcc gives a kernel a host function of the same name, on the line of its definition.
      if (!line && place.function == wrapper) continue;
      auto file = std::ranges::find(trace.files, place.file);
      if (line && (file - trace.files.begin() != line.file || place.line != line.number)) {
        if (file - trace.files.begin() == line.file) line.called_from = place.line;
        return line;
      }
      if (file == trace.files.end()) file = trace.files.insert(file, place.file);
      line = {place.line, static_cast<int>(file - trace.files.begin())};
    }
  }
  return line;
}

}  // namespace

void resolve_lines(const fs::path& binary, std::span<Trace> traces) {
  const auto for_each_stack = [&](const auto& visit) {
    for (Trace& trace : traces) {
      for (Call& call : trace.calls) visit(trace, call.frames, call.request.kernel, call.line);
      if (trace.failure) visit(trace, trace.failure->frames, "", trace.failure->line);
    }
  };
  Places places;
  for_each_stack([&](Trace&, const Frames& frames, const std::string&, Line&) {
    for (const std::uint64_t address : frames) places[address];
  });
  if (places.empty()) return;
  look_up(binary, places);
  for_each_stack([&](Trace& trace, Frames& frames, const std::string& kernel, Line& line) {
    if (!frames.empty()) line = line_at(std::exchange(frames, {}), kernel, places, trace);
  });
}

}  // namespace overlap
