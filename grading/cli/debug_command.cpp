#include <fmt/format.h>

#include "grading/cli/commands.h"
#include "grading/cli/terminal.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

const ScenarioSpec& chosen_scenario(const Task& task, const std::string& name) {
  std::string names;
  for (const ScenarioSpec& scenario : task.scenarios) {
    if (name.empty() || scenario.name == name) return scenario;
    names += ' ' + scenario.name;
  }
  throw SetupError(fmt::format("task {} has no scenario {}; it has{}", task.id, name, names));
}

// The words that come before the program on the tool's command line.
std::vector<std::string> tool_words(const DebugOptions& options, const Device& device) {
  const std::string& tool = options.tool;
  if (tool == "none") return {};
  if (device.modelled() && tool != "gdb")
    throw SetupError(tool + " needs a GPU. On the model, use --tool gdb");
  // The toolkit's own tools lie beside nvcc, which need not be on PATH.
  const fs::path beside_nvcc = layout().nvcc.parent_path() / tool;
  std::vector<std::string> words{fs::exists(beside_nvcc) ? beside_nvcc.string() : tool};
  if (tool == "nsys") words.emplace_back("profile");
  // The student's file is loaded only once the program runs.
  if (tool.ends_with("gdb")) words.insert(words.end(), {"-q", "-ex", "set breakpoint pending on"});
  words.insert(words.end(), options.tool_arguments.begin(), options.tool_arguments.end());
  if (tool.ends_with("gdb")) words.emplace_back("--args");
  return words;
}

}  // namespace

int debug_command(const DebugOptions& options) {
  const Lab lab = find_task(options.task);
  const Task& task = lab.tasks.front();
  const ScenarioSpec& scenario = chosen_scenario(task, options.scenario);
  const Device device = Runner(options.device).device();
  await_killed_children();
  if (const std::string reason = task.reason_to_skip(device); !reason.empty())
    throw SetupError(reason);
  std::vector<std::string> words = tool_words(options, device);

  const fs::path file = options.file.empty() ? lab.student_file() : options.file;
  const Compiled compiled = compile(
      lab, read_source(file),
      {capability_to_compile_for(device), {"-g", options.tool == "cuda-gdb" ? "-G" : "-lineinfo"}});
  if (compiled.failure) {
    fmt::print("{}{}\n", printable(compiled.messages), compiled.failure->message);
    return 1;
  }
  const Command worker =
      worker_command(worker_kind(scenario, options.seed),
                     device.modelled() ? layout().profile(options.device.profile) : "");
  // The other tools never stop the host, and compute-sanitizer runs one kernel at a time: every
  // meeting would be waited out.
  const bool may_pause = options.tool == "none" || options.tool.ends_with("gdb");
  words.insert(words.end(),
               {worker.program, may_pause ? "--debug" : "--unrecorded", lab.scenarios_library(),
                scenario.name, compiled.library, std::to_string(options.seed)});
  const Command command{words.front(), {words.begin() + 1, words.end()}, worker.environment};
  fmt::print(
      "{}",
      wrapped(
          fmt::format("Task {}, scenario {}, seed {}, on {}. Nothing is recorded or judged{}.{}",
                      task.id, scenario.name, options.seed, device.name,
                      may_pause ? ", and held jobs wait for 10 s" : "",
                      options.tool.ends_with("gdb") ? " Try `break lab.cu:LINE`, then `run`." : ""),
          0));
  std::fflush(stdout);
  const int status = run_in_foreground(command);
  constexpr int kNotFound = 127;
  if (status == kNotFound) throw SetupError(options.tool + " is not installed, or is not on PATH");
  return status == 0 ? 0 : 1;
}

}  // namespace overlap
