#include <fmt/format.h>

#include <regex>

#include "grading/cli/commands.h"
#include "grading/cli/terminal.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

class Checkup {
 public:
  void fine(const char* subject, const std::string& state) {
    print(Colour::kGreen, "ok  ", subject, state);
  }
  void note(const char* subject, const std::string& state) {
    print(Colour::kYellow, "note", subject, state);
  }
  void broken(const char* subject, const std::string& state) {
    print(Colour::kRed, "FAIL", subject, state);
    status_ = 2;
  }

  [[nodiscard]] int status() const { return status_; }

 private:
  static void print(Colour colour, const char* mark, const char* subject,
                    const std::string& state) {
    constexpr int kIndent = 18;
    fmt::print("{}  {:<12}{}", coloured(colour, mark), subject,
               wrapped(state, kIndent).substr(kIndent));
  }

  int status_ = 0;
};

void examine_toolkit(Checkup& checkup) {
  try {
    const std::string banner =
        run_to_end({layout().nvcc, {"--version"}}, std::chrono::seconds(30)).output;
    std::smatch release;
    std::regex_search(banner, release, std::regex(R"(release ([\d.]+))"));
    const Lab& lab = all_labs().front();
    const Compiled starter =
        compile(lab, read_file(lab.starter()), {layout().architectures.front()});
    if (starter.failure) throw SetupError("a starter does not compile: " + starter.messages);
    checkup.fine("toolkit", fmt::format("CUDA {} at {} compiles the labs.", release.str(1),
                                        layout().nvcc.string()));
  } catch (const SetupError& error) {
    checkup.broken(
        "toolkit",
        fmt::format("{}. Delete build/ and run this again, to find or install a toolkit.",
                    error.what()));
  }
}

void examine_sharing(Checkup& checkup, Runner& runner) {
  const Trace trace = runner.run_alone({layout().demos(), "watch_for_others"}, {});
  if (trace.failure || trace.operations.empty() || trace.executions.empty()) {
    checkup.broken("CUPTI", fmt::format("A test kernel was not recorded: make sure that the driver "
                                        "is as new as the toolkit. {}",
                                        trace.failure ? trace.failure->message : ""));
    return;
  }
  checkup.fine("CUPTI", "It recorded a test kernel.");
  const Execution& watch = trace.executions.front();
  if (watch.gave_up || watch.longest_pause > 0) {
    checkup.note(
        "sharing",
        "Another process is using this GPU. Checks take longer, and a few may be inconclusive. "
        "nvidia-smi lists the processes, and CUDA_VISIBLE_DEVICES picks another GPU.");
  } else {
    checkup.fine("sharing", "No other process used the GPU during a 30 ms test.");
  }
}

void examine_gpu(Checkup& checkup) {
  try {
    Runner runner({.device = "gpu"});
    const Device device = runner.device();
    checkup.fine("driver",
                 fmt::format("It supports CUDA {}.", cuda_version_text(device.driver_version)));
    checkup.fine("GPU", fmt::format("{}: compute capability {}.{}, {} SMs.", device.name,
                                    device.major, device.minor, device.sm_count));
    if (device.drives_a_display) {
      checkup.note("display",
                   "This GPU drives a display, which takes turns with your kernels and ends any "
                   "that run for "
                   "seconds. Close animations and video while you check, or use another GPU.");
    }
    examine_sharing(checkup, runner);
  } catch (const GpuAbsent& absent) {
    checkup.note(
        "GPU",
        fmt::format(
            "Found {}. The labs run on a model, and tasks that need a GPU are skipped. If this "
            "machine has one, install NVIDIA's driver, or pass the GPU to the container.",
            absent.what()));
  } catch (const SetupError& error) {
    checkup.broken("GPU", fmt::format("{}. Until then, `--device model` runs the labs without it.",
                                      error.what()));
  }
}

void examine_model(Checkup& checkup) {
  try {
    checkup.fine("model", Runner({.device = "model"}).device().name + " starts.");
  } catch (const SetupError& error) {
    checkup.broken("model",
                   fmt::format("{}. It needs address space for the GPU's memory: lift `ulimit -v`.",
                               error.what()));
  }
}

void examine_environment(Checkup& checkup) {
  const Environment environment = current_environment();
  if (environment.contains("WSL_DISTRO_NAME") || fs::exists("/dev/dxg")) {
    checkup.note("WSL2",
                 "Windows schedules the GPU here, and lab 05's effects may differ. Turn on "
                 "hardware-accelerated "
                 "GPU scheduling, install no Linux driver, and compare with `--device model`.");
  }
  static const Environment effects{
      {"CUDA_LAUNCH_BLOCKING", "can make every launch wait for its kernel"},
      {"CUDA_DEVICE_MAX_CONNECTIONS", "changes which streams can stall each other"},
      {"CUDA_MODULE_LOADING", "changes whether first launches wait"},
      {"CUDA_GRAPHS_USE_NODE_PRIORITY", "overrides a graph's own choice about priorities"},
      {"CUDA_SCALE_LAUNCH_QUEUES", "changes how far the host can run ahead"},
      {"CUDA_INJECTION64_PATH", "attaches another profiler"},
      {"NVCC_APPEND_FLAGS", "changes how nvcc compiles"}};
  bool any = false;
  for (const auto& [name, effect] : effects) {
    if (!environment.contains(name)) continue;
    any = true;
    checkup.note(
        "variable",
        fmt::format(
            "{0} is set, which {1}. The labs ignore it, but your own programs do not: `unset {0}`.",
            name, effect));
  }
  if (!any) checkup.fine("variables", "None that changes CUDA's behaviour is set.");
}

}  // namespace

int doctor_command() {
  Checkup checkup;
  examine_toolkit(checkup);
  examine_gpu(checkup);
  examine_model(checkup);
  examine_environment(checkup);
  return checkup.status();
}

}  // namespace overlap
