#include "grading/grade/stations.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "grading/runner/errors.h"
#include "grading/runner/parallel.h"

namespace overlap {
namespace {

constexpr const char* kVisible = "CUDA_VISIBLE_DEVICES";

// Values for CUDA_VISIBLE_DEVICES, one for each GPU that may be there.
std::vector<std::string> candidates() {
  std::vector<std::string> names;
  if (const char* given = std::getenv(kVisible)) {
    std::istringstream list(given);
    for (std::string name; std::getline(list, name, ',');) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    return names.empty() ? std::vector<std::string>{""} : names;
  }
  const std::regex gpu_node(R"(nvidia\d+)");
  for (const fs::path& node : fs::directory_iterator("/dev")) {
    if (std::regex_match(node.filename().string(), gpu_node)) {
      names.push_back(std::to_string(names.size()));
    }
  }
  return names.empty() ? std::vector<std::string>{"0"} : names;  // WSL has no such nodes.
}

Station station_on(const DeviceChoice& choice, const Isolation& isolation) {
  return {choice, isolation, Runner(choice, isolation).device()};
}

Isolation with_only(const std::string& gpu, const Isolation& isolation) {
  return [=](Command command, const Access& access) {
    command.environment[kVisible] = gpu;
    return isolation(std::move(command), access);
  };
}

}  // namespace

int Station::seats() const {
  if (device.modelled()) return static_cast<int>(usable_cores());
  if (device.exclusive) return 1;
  // A long line keeps the driver busy while one student's code runs into its time limit. But each
  // one's contexts take up to 2 GB of the GPU's memory, and 1 GB of the host's.
  const int most = std::clamp(static_cast<int>(usable_cores()) * 3 / 4, 3, 12);
  return std::clamp(device.memory_mib / 4096, 1, most);
}

std::vector<Station> find_stations(const DeviceChoice& choice, const Isolation& isolation) {
  if (choice.device == "model") return {station_on(choice, isolation)};
  std::vector<Station> stations;
  for (const std::string& gpu : candidates()) {
    try {
      stations.push_back(station_on({"gpu"}, with_only(gpu, isolation)));
    } catch (const GpuAbsent& error) {
      if (!stations.empty()) break;  // As CUDA does, at the first that is not there.
      throw SetupError(
          fmt::format("{}\nGrading needs a GPU, unless you ask for the model with "
                      "--device model.",
                      error.what()));
    }
    require_usable_together(stations.front().device, stations.back().device);
  }
  return stations;
}

void require_usable_together(const Device& first, const Device& other) {
  require_comparable(first, other);
  // Each file is compiled once, to machine code that only one generation of GPUs can load.
  if (first.major != other.major) {
    throw SetupError(fmt::format(
        "{} and {} are of different generations. Choose GPUs of one with CUDA_VISIBLE_DEVICES.",
        first.name, other.name));
  }
}

void require_comparable(const Device& earlier, const Device& device) {
  if (earlier.kind != device.kind || (device.modelled() && earlier.name != device.name)) {
    throw SetupError(fmt::format(
        "these results come from {}, and one class needs one kind of device. {}", earlier.name,
        earlier.modelled()
            ? "Ask for the same model, or give --device gpu to run everyone again on the GPU."
            : "Leave out --device model, or choose another folder for --out."));
  }
  for (const Lab& lab : all_labs()) {
    for (const Task& task : lab.tasks) {
      if (task.reason_to_skip(earlier).empty() == task.reason_to_skip(device).empty()) continue;
      throw SetupError(fmt::format(
          "only one of {} and {} can run task {}, so their grades cannot be compared. Choose GPUs "
          "of one kind with CUDA_VISIBLE_DEVICES.",
          earlier.name, device.name, task.id));
    }
  }
}

}  // namespace overlap
