#include "grading/records/revision.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <sstream>

#include "grading/runner/fingerprint.h"
#include "grading/runner/lab_files.h"

namespace overlap {
namespace {

// Each LAB_SCENARIO's code by its name, and all else under "". Comment lines and spaces are left
// out.
std::map<std::string, std::string> code_by_scenario(const std::string& source) {
  constexpr std::string_view kStart = "LAB_SCENARIO(";
  std::map<std::string, std::string> code;
  std::string scenario;
  std::ptrdiff_t depth = 0;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\r'; });
    if (line.starts_with("//")) continue;
    if (line.starts_with(kStart)) {
      scenario = line.substr(kStart.size(), line.find(')') - kStart.size());
      depth = 0;
    }
    code[scenario] += line;
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    if (depth == 0 && line.ends_with('}')) scenario.clear();
  }
  return code;
}

Revision work_out(const Lab& lab) {
  const fs::path scenarios = lab.folder() / "scenarios.cpp";
  std::string source;
  for (const fs::path& header : headers_beside(scenarios)) source += read_file(header) + '\n';
  auto code = code_by_scenario(source + read_file(scenarios));
  Revision revision;
  std::string all = read_file(lab.checks_program());
  for (const Task& task : lab.tasks) {
    all += fmt::format("{} {} {}\n", task.id, task.title, task.points);
    for (const Need& need : task.needs) all += need.description;
    for (const ScenarioSpec& scenario : task.scenarios) {
      const std::string does = fmt::format("{} {} {} {}", code[""], code[scenario.name],
                                           static_cast<int>(scenario.context), scenario.choices);
      all += revision.scenarios[scenario.name] = fingerprint(does).substr(0, 12);
    }
  }
  revision.lab = fingerprint(all).substr(0, 12);
  return revision;
}

}  // namespace

const Revision& revision_of(const Lab& lab) {
  static std::mutex mutex;
  static std::map<std::string, Revision> known;
  const std::lock_guard lock(mutex);
  const auto found = known.find(lab.id);
  // `lab` may have been narrowed to some of its tasks.
  return found != known.end() ? found->second : known[lab.id] = work_out(find_lab(lab.id));
}

std::vector<std::string> stale_tasks(const Lab& lab, const Revision& recorded,
                                     const Device& device) {
  const auto is_stale = [&](const ScenarioSpec& scenario) {
    const auto found = recorded.scenarios.find(scenario.name);
    return found == recorded.scenarios.end() ||
           found->second != revision_of(lab).scenarios.at(scenario.name);
  };
  std::vector<std::string> stale;
  for (const Task& task : lab.tasks) {
    if (task.reason_to_skip(device).empty() && std::ranges::any_of(task.scenarios, is_stale)) {
      stale.push_back(task.id);
    }
  }
  return stale;
}

}  // namespace overlap
