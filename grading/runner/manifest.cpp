#include "grading/runner/manifest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>
#include <sstream>

#include "grading/runner/layout.h"
#include "grading/runner/yaml.h"

namespace overlap {
namespace {

using Choices = decltype(ScenarioSpec::choices);

// As numbers, so that 12.10 comes after 12.9.
using Version = std::pair<int, int>;

Version read_version(const YAML::Node& node) {
  std::istringstream text(node.as<std::string>());
  Version version;
  char dot = 0;
  if (!(text >> version.first >> dot >> version.second) || dot != '.' || !text.eof()) {
    reject(node, "write a version as in 9.0");
  }
  return version;
}

Need least_capability(Version least) {
  return {fmt::format("compute capability {}.{} or higher", least.first, least.second),
          [least](const Device& device) { return Version{device.major, device.minor} >= least; }};
}

Need least_cuda(Version least) {
  return {fmt::format("CUDA {}.{} or newer, in both the toolkit and the driver", least.first,
                      least.second),
          [least](const Device& device) {
            const int older = std::min(device.runtime_version, device.driver_version);
            return Version{older / 1000, older % 1000 / 10} >= least;
          }};
}

// A word, or a word with a least version.
Need read_need(const YAML::Node& node) {
  if (node.IsMap() && node.size() == 1) {
    allow_keys(node, {"compute-capability", "cuda"});
    const Version least = read_version(node.begin()->second);
    return node["cuda"] ? least_cuda(least) : least_capability(least);
  }
  const auto name = node.as<std::string>();
  if (name == "gpu") return {"a real GPU", [](const Device& device) { return !device.modelled(); }};
  if (name != "stream-priorities") reject(node, "unknown need " + name);
  return {"stream priorities",
          [](const Device& device) { return device.greatest_priority < device.least_priority; }};
}

Build read_build(const YAML::Node& lab) {
  if (!lab["build"]) return {};
  if (!lab["build"].IsMap()) reject(lab["build"], "write build as in {device-linking: true}");
  allow_keys(lab["build"], {"device-linking", "driver-library"});
  return {optional<bool>(lab["build"], "device-linking"),
          optional<bool>(lab["build"], "driver-library")};
}

Choices read_environment(const YAML::Node& owner, Choices inherited) {
  for (const auto& entry : owner["environment"]) {
    const YAML::Node values = entry.second;
    if (values.IsSequence() && values.size() == 0) reject(values, "the list of choices is empty");
    inherited[entry.first.as<std::string>()] = values.IsSequence()
                                                   ? values.as<std::vector<std::string>>()
                                                   : std::vector{values.as<std::string>()};
  }
  return inherited;
}

ScenarioSpec read_scenario(const YAML::Node& node, const Choices& environment) {
  if (node.IsScalar()) return {.name = node.as<std::string>(), .choices = environment};
  allow_keys(node, {"name", "context", "environment"});
  static const std::map<std::string, ContextNeed> contexts{
      {"shared", ContextNeed::kShared},
      {"fresh", ContextNeed::kFresh},
      {"not-yet-created", ContextNeed::kNotYetCreated}};
  const auto context = contexts.find(node["context"].as<std::string>("shared"));
  if (context == contexts.end()) reject(node, "context must be shared, fresh or not-yet-created");
  return {required(node, "name"), context->second, read_environment(node, environment)};
}

Task read_task(const YAML::Node& node, const Choices& environment) {
  allow_keys(node, {"id", "title", "points", "needs", "scenarios", "hints"});
  Task task{.id = required(node, "id"),
            .title = required(node, "title"),
            .points = required<int>(node, "points"),
            .hints = required<std::vector<std::string>>(node, "hints")};
  if (task.hints.empty()) throw YAML::Exception(node.Mark(), "a task needs at least one hint");
  for (const auto& need : optional<std::vector<YAML::Node>>(node, "needs")) {
    task.needs.push_back(read_need(need));
  }
  for (const auto& scenario : node["scenarios"]) {
    task.scenarios.push_back(read_scenario(scenario, environment));
  }
  if (task.scenarios.empty()) reject(node, "the task has no scenarios");
  return task;
}

template <class Items, class Member>
std::string listed(const Items& items, Member member) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.*member);
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Environment ScenarioSpec::environment(std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  Environment chosen;
  for (const auto& [variable, values] : choices)
    chosen[variable] = values[random() % values.size()];
  return chosen;
}

std::string Task::reason_to_skip(const Device& device) const {
  for (const Need& need : needs) {
    if (!need.met_by(device)) return fmt::format("This task needs {}.", need.description);
  }
  return {};
}

fs::path Lab::folder() const { return layout().source / "labs" / name; }
fs::path Lab::student_file() const { return layout().work / "labs" / name / "lab.cu"; }
fs::path Lab::solutions() const { return layout().source / "solutions" / name; }

fs::path Lab::scenarios_library() const {
  return layout().build / "labs" / fmt::format("lab{}-scenarios.so", id);
}

fs::path Lab::checks_program() const {
  return layout().build / "labs" / fmt::format("lab{}-checks", id);
}

Lab Lab::only(const std::string& task) const {
  Lab narrowed = *this;
  std::erase_if(narrowed.tasks, [&](const Task& other) { return other.id != task; });
  if (narrowed.tasks.empty()) {
    throw SetupError(
        fmt::format("lab {} has no task {}; it has {}", id, task, listed(tasks, &Task::id)));
  }
  return narrowed;
}

Lab load_lab(const fs::path& folder) {
  return read_yaml(folder / "lab.yaml", [&](const YAML::Node& root) {
    allow_keys(root, {"title", "build", "environment", "tasks"});
    const std::string name = folder.filename();
    Lab lab{name.substr(0, name.find('_')), name, required(root, "title"), {}, read_build(root)};
    const Choices environment = read_environment(root, {});
    for (const auto& task : root["tasks"]) lab.tasks.push_back(read_task(task, environment));
    if (lab.tasks.empty()) reject(root, "the lab has no tasks");
    return lab;
  });
}

const std::vector<Lab>& all_labs() {
  static const std::vector<Lab> labs = [] {
    std::vector<Lab> found;
    for (const auto& entry : fs::directory_iterator(layout().source / "labs")) {
      if (fs::exists(entry.path() / "lab.yaml")) found.push_back(load_lab(entry.path()));
    }
    std::ranges::sort(found, {}, &Lab::name);
    return found;
  }();
  return labs;
}

const Lab& find_lab(const std::string& name) {
  const std::string last_part = (fs::path(name) / "").parent_path().filename();
  for (const Lab& lab : all_labs()) {
    if (last_part == lab.name || name == lab.id || "0" + name == lab.id) return lab;
  }
  throw SetupError(
      fmt::format("there is no lab {}; the labs are {}", name, listed(all_labs(), &Lab::name)));
}

bool names_a_task(const std::string& name) {
  return name.find('.') != std::string::npos &&
         name.find_first_not_of("0123456789.") == std::string::npos;
}

Lab find_task(const std::string& id) {
  if (!names_a_task(id)) throw SetupError(fmt::format("{} is not a task: write one as in 1.2", id));
  return find_lab(id.substr(0, id.find('.'))).only(id);
}

std::vector<Lab> find_labs(const std::vector<std::string>& names) {
  if (names.empty()) return all_labs();
  std::vector<Lab> labs;
  for (const std::string& name : names) {
    const Lab& lab = find_lab(name);
    if (std::ranges::find(labs, lab.id, &Lab::id) == labs.end()) labs.push_back(lab);
  }
  return labs;
}

}  // namespace overlap
