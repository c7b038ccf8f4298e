#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <random>

#include "grading/cli/commands.h"
#include "grading/cli/terminal.h"
#include "grading/selftest/selftest.h"

namespace overlap {
namespace {

constexpr int kUsageError = 2;

// Short, because people copy it from a failure into a command.
std::uint64_t fresh_seed() { return std::random_device{}() % 1'000'000; }

void add_run_options(CLI::App& command, std::vector<std::string>& labs, std::uint64_t& seed,
                     DeviceChoice& choice) {
  command.add_option("labs", labs, "1, 01 or the folder's name. None means all.")->type_name("LAB");
  seed = fresh_seed();
  command.add_option("--seed", seed, "Use the inputs of an earlier run.")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 52).description(""));
  auto* device =
      command
          .add_option("--device", choice.device, "auto: the GPU if there is one, else the model.")
          ->check(CLI::IsMember({"auto", "gpu", "model"}));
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

void add_check(CLI::App& app, int& status) {
  auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *app.add_subcommand("check", "Compile a lab, run it, and judge what ran.");
  add_run_options(command, options->labs, options->seed, options->device);
  auto* solution =
      command.add_flag("--solution", options->solution, "Check the reference solution.");
  command.add_option("--file", options->file, "Check this file in place of the lab's lab.cu.")
      ->check(CLI::ExistingFile)
      ->excludes(solution);
  command.add_option("--task", options->task, "Check only this task, such as 1.2.");
  command.add_flag("--json", options->json, "Print the result as JSON.");
  command.add_option("--traces", options->traces, "Keep the traces in this folder.");
  command.callback([options, &status] { status = check_command(*options); });
}

void add_selftest(CLI::App& app, int& status) {
  auto options = std::make_shared<SelftestOptions>();
  auto labs = std::make_shared<std::vector<std::string>>();
  CLI::App& command =
      *app.add_subcommand("selftest", "See that every known answer gets the verdict it deserves.");
  add_run_options(command, *labs, options->seed, options->device);
  command
      .add_option("--only", options->only,
                  "solution, correct, starter, wrong, or an answer's name. Separate with commas.")
      ->delimiter(',')
      ->allow_extra_args(false);
  auto* repeat = command.add_option("--repeat", options->repeat, "Runs of each, with new seeds.")
                     ->check(CLI::Range(1, 1'000'000).description(""));
  command.add_option("--keep", options->keep, "Keep the traces of misjudged runs in this folder.");
  auto* record = command.add_flag("--record", options->record, "Record the traces that CI judges.");
  command.add_flag("--recorded", options->recorded, "Judge those traces. Needs no GPU.")
      ->excludes(record)
      ->excludes(repeat);
  command.callback([options, labs, &status] {
    options->labs = find_labs(*labs);
    status = selftest(*options);
  });
}

void add_progress_commands(CLI::App& app, int& status) {
  auto subject = std::make_shared<std::string>();
  CLI::App& hint = *app.add_subcommand("hint", "Show one more hint.");
  hint.add_option("lab", *subject, "A task, or a lab for its first failing task.")->required();
  hint.callback([subject, &status] { status = hint_command(*subject); });
  app.add_subcommand("list", "Show the labs, and what you have passed.")->callback([&status] {
    status = list_command();
  });
}

int run(int argc, char** argv) {
  CLI::App app("A lab course on CUDA concurrency, with checks that prove what overlapped.",
               "overlap");
  app.require_subcommand(1);
  app.footer("`./overlap test` runs the course's own tests.");
  int status = 0;
  add_check(app, status);
  add_progress_commands(app, status);
  add_selftest(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  return status;
}

}  // namespace
}  // namespace overlap

int main(int argc, char** argv) {
  try {
    overlap::on_interrupt(overlap::remove_scratch_folders);
    return overlap::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "overlap: %s\n", overlap::printable(error.what()).c_str());
    return overlap::kUsageError;
  }
}
