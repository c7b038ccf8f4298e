#include <fmt/format.h>

#include "common/timeline/timeline.h"
#include "common/trace/trace_file.h"
#include "grading/cli/terminal.h"
#include "grading/explain/demos.h"
#include "grading/explain/explanation.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

void print_observation(const std::string& title, const std::string& observation) {
  fmt::print("\n{}{}", coloured(Colour::kBold, wrapped(title, 0)), wrapped(observation, 2));
}

}  // namespace

Stage::Stage(const DeviceChoice& device, Settings options, fs::path traces)
    : runner_(device), options_(std::move(options)), traces_(std::move(traces)) {
  if (!traces_.empty()) fs::create_directories(traces_);
}

Trace Stage::run(const std::string& scenario, const Settings& changes, const fs::path& kernels) {
  Assignment assignment{layout().demos(), scenario, kernels};
  Settings settings = changes;
  settings.insert(options_.begin(), options_.end());
  for (const auto& [name, value] : settings) assignment.notes[name] = {value};
  const int connections = settings.contains("connections") ? settings["connections"] : 8;
  Trace trace =
      runner_.run_alone(assignment, {{"CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(connections)}});
  if (trace.failure)
    throw SetupError("the demo cannot run with these options: " + trace.failure->message);
  if (!traces_.empty()) save_trace(trace, traces_ / fmt::format("{}-{}.jsonl", ++shown_, scenario));
  return trace;
}

void Stage::show(const std::string& title, const std::string& scenario, const Settings& changes,
                 const Observer& observe, bool in_full) {
  const Recording recording(run(scenario, changes, {}));
  print_observation(title, observe(recording));
  if (!in_full) return;
  Delays delays = find_delays(recording);
  std::erase_if(delays.ranked,
                [](const Delay& delay) { return delay.kind == DelayKind::kIntended; });
  fmt::print("\n{}", prefixed(text_timeline(recording, text_width() - 2), "  "));
  for (const Delay& delay : delays.ranked) {
    fmt::print("{}", wrapped(fmt::format("Reason ({}): {}", name_of(delay.diagnosis.cause),
                                         delay.diagnosis.message),
                             2));
  }
  for (const std::string& remark : delays.remarks) fmt::print("{}", wrapped(remark, 2));
}

void Stage::show_gpu_only(const std::string& title, const std::string& scenario,
                          const Observer& observe) {
  if (!device().modelled()) {
    print_observation(
        title, observe(Recording(run(scenario, {}, layout().build / "common/gpu-only-demos.so"))));
    return;
  }
  const Recording recording(
      load_trace(layout().source / "common/demos/recordings" / (scenario + ".jsonl")));
  print_observation(title,
                    fmt::format("Replayed from a recording on {}, so your options do not apply. {}",
                                recording.device().name, observe(recording)));
}

int demo_command(const Demo& demo, const DeviceChoice& device, const Settings& options,
                 const fs::path& traces) {
  Stage stage(device, options, traces);
  const std::string source = provenance(stage.device());
  fmt::print("{}{}", coloured(Colour::kBold, wrapped(demo.question, 0)), wrapped(source, 0));
  demo.perform(stage);
  fmt::print("\n{}\n{}", coloured(Colour::kBold, "Why"), wrapped(demo.answer, 2));
  return 0;
}

}  // namespace overlap
