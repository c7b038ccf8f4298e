// The course's five questions, each answered by experiments that a reader can vary.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/analysis/recording.h"
#include "grading/runner/runner.h"

namespace overlap {

using Settings = std::map<std::string, int>;

// Runs a demo's experiments, and prints what each showed.
class Stage {
 public:
  using Observer = std::function<std::string(const Recording&)>;

  // `traces`, unless empty, is a folder for every experiment's trace.
  Stage(const DeviceChoice& device, Settings options, fs::path traces);

  [[nodiscard]] int option(const std::string& name) const { return options_.at(name); }
  const Device& device() { return runner_.device(); }

  // `changes` override the demo's options. Without `in_full`, only the observation is printed.
  void show(const std::string& title, const std::string& scenario, const Settings& changes,
            const Observer& observe, bool in_full = true);

  // For experiments that the model cannot run. With no GPU, it replays a recording.
  void show_gpu_only(const std::string& title, const std::string& scenario,
                     const Observer& observe);

 private:
  Trace run(const std::string& scenario, const Settings& changes, const fs::path& kernels);

  Runner runner_;
  Settings options_;
  fs::path traces_;
  int shown_ = 0;
};

struct DemoOption {
  const char* name;
  int usual;
  int least;
  int most;
  const char* help;
};

struct Demo {
  const char* name;
  const char* question;
  std::vector<DemoOption> options;
  void (*perform)(Stage&);
  const char* answer;
};

const std::vector<Demo>& all_demos();

int demo_command(const Demo& demo, const DeviceChoice& device, const Settings& options,
                 const fs::path& traces);

}  // namespace overlap
