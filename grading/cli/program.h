// What the two programs' command lines have in common.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <random>

#include "grading/cli/terminal.h"
#include "grading/runner/interrupts.h"
#include "grading/runner/worker_pool.h"

namespace overlap {

inline constexpr int kUsageError = 2;

struct ClassCommand {
  const char* name;
  const char* description;
};

// `overlap` hands these to `overlap-class`.
inline constexpr ClassCommand kSubmit{"submit", "Compile your labs, and pack them for handing in."};
inline constexpr ClassCommand kGrade{"grade", "Grade a class's submissions."};
inline constexpr ClassCommand kRegrade{"regrade", "Judge a class's stored traces again."};
inline constexpr ClassCommand kHandout{"handout", "Write the students' repository."};
inline constexpr ClassCommand kBench{"bench", "Time each command beside its floor."};
inline constexpr std::array kClassCommands{kSubmit, kGrade, kRegrade, kHandout, kBench};

inline CLI::App& add_command(CLI::App& app, const ClassCommand& command) {
  return *app.add_subcommand(command.name, command.description);
}

// The words after "--", which belong to another program.
using Rest = std::vector<std::string>;

// Takes them off the end of the command line.
inline Rest split_off_rest(int& argc, char** argv) {
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  argc = static_cast<int>(dashes - argv);
  return {std::min(dashes + 1, end), end};
}

inline bool is_command(int argc, char** argv, std::initializer_list<std::string_view> names) {
  return argc > 1 && std::ranges::find(names, argv[1]) != names.end();
}

inline CLI::Validator seed_range() {
  return CLI::Range(std::int64_t{0}, std::int64_t{1} << 52).description("");
}

inline void add_seed(CLI::App& command, std::uint64_t& seed) {
  seed = std::random_device{}() % 1'000'000;  // Short, because people copy it into a command.
  command.add_option("--seed", seed, "Use the inputs of an earlier run.")->check(seed_range());
}

inline void add_labs(CLI::App& command, std::vector<std::string>& labs) {
  command.add_option("labs", labs, "1, 01 or the folder's name. None means all.")->type_name("LAB");
}

// `devices` are those that --device takes.
inline void add_device(CLI::App& command, DeviceChoice& choice,
                       const std::vector<std::string>& devices = {"auto", "gpu", "model"}) {
  auto* device = command
                     .add_option("--device", choice.device,
                                 devices.front() == "auto"
                                     ? "auto: the GPU if there is one, else the model."
                                     : "The default is the GPU. The model is never a fallback.")
                     ->check(CLI::IsMember(devices));
  const auto choose_model = [&choice, device](const std::string& name) {
    if (device->count() > 0 && device->as<std::string>() == "gpu") {
      throw CLI::ValidationError("--model cannot go with --device gpu");
    }
    choice = {"model", CLI::detail::to_lower(name)};
  };
  command
      .add_option_function<std::string>("--model", choose_model,
                                        "Run on the model of this GPU. The default is h100.")
      ->type_name("NAME");
}

// Runs the command that the words name. `status` is where its callback leaves the exit status.
inline int parse_and_run(CLI::App& app, int argc, char** argv, const int& status) {
  app.require_subcommand(0, 1);
  try {
    on_interrupt(abandon_files);
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::CallForHelp();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  return status;
}

inline int report_error(const std::exception& error) {
  remove_scratch_folders();  // Never returns during an interrupt, which may have caused the error.
  std::fprintf(stderr, "overlap: %s\n", printable(error.what()).c_str());
  return kUsageError;
}

}  // namespace overlap
