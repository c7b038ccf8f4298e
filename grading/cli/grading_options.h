// The command lines of grade, regrade and doctor --slurm.
#pragma once

#include "grading/cli/program.h"
#include "grading/grade/grade.h"
#include "grading/grade/slurm.h"

namespace overlap {

// Returns --slurm. `options.sbatch` has the words after "--" already.
inline CLI::Option* add_slurm(CLI::App& command, SlurmOptions& options) {
  auto* slurm = command.add_flag("--slurm")->description(
      "Use a Slurm job array. Words after -- go to sbatch.");
  command.add_option("--tasks", options.tasks, "In the array. The default is 1 for 25 students.")
      ->check(CLI::Range(1, 1000))
      ->needs(slurm);
  command.add_option("--throttle", options.throttle, "The most tasks that run at once.")
      ->check(CLI::Range(1, 1000))
      ->needs(slurm);
  return slurm;
}

inline void add_roster(CLI::App& command, fs::path& roster, std::vector<std::string>& columns) {
  command.add_option("--roster", roster, "A class list, gradebook or grading worksheet.")
      ->check(CLI::ExistingFile);
  command.add_option("--column", columns, "The gradebook's column for a lab.")
      ->allow_extra_args(false)
      ->type_name("LAB=COLUMN");
}

inline void add_grade(CLI::App& app, const Rest& rest, int& status) {
  auto options = std::make_shared<GradeOptions>();
  auto slurm = std::make_shared<SlurmOptions>(SlurmOptions{.sbatch = rest});
  CLI::App& command = add_command(app, kGrade);
  command.add_option("submissions", options->submissions, "A folder, or a zip or tar archive.")
      ->required()
      ->check(CLI::ExistingPath);
  command.add_option("--out", options->out, "The folder of results. A later batch joins them.")
      ->required();
  command.add_option("--labs", options->labs, "None means those graded there before, or else all.")
      ->delimiter(',')
      ->type_name("LAB");
  add_device(command, options->device, {"gpu", "model"});
  add_roster(command, options->roster, options->columns);
  command.add_flag("--late", options->late, "Mark each new file of this batch as late.");
  command.add_option("--student", options->students, "Run only this student, changed or not.")
      ->allow_extra_args(false);
  command
      .add_option_function<std::uint64_t>(
          "--seed", [&chosen = options->seed](std::uint64_t seed) { chosen = seed; },
          "The same inputs for all, in place of new ones for each student.")
      ->check(seed_range());
  auto* on_slurm = add_slurm(command, *slurm);
  command
      .add_option("--as-user", options->as_user,
                  "In a container: run one submission as this user, without bubblewrap.")
      ->excludes(on_slurm);
  command.callback([options, slurm, on_slurm, &status] {
    if (on_slurm->count() > 0) {
      options->slurm = *slurm;
    } else if (!slurm->sbatch.empty()) {
      throw CLI::ValidationError("words after -- go to sbatch, and need --slurm");
    }
    status = grade_command(*options);
  });
}

inline void add_regrade(CLI::App& app, int& status) {
  auto results = std::make_shared<fs::path>();
  auto exports = std::make_shared<ExportOptions>();
  CLI::App& command = add_command(app, kRegrade);
  command.add_option("dir", *results, "The folder of results.")->required();
  add_roster(command, exports->roster, exports->columns);
  command.callback([results, exports, &status] { status = regrade_command(*results, *exports); });
}

inline void add_slurm_commands(CLI::App& app, const Rest& rest, int& status) {
  auto device = std::make_shared<DeviceChoice>();
  auto slurm = std::make_shared<SlurmOptions>(SlurmOptions{.sbatch = rest});
  CLI::App& doctor = *app.add_subcommand("doctor", "Grade a solution on a compute node.");
  add_device(doctor, *device, {"gpu", "model"});
  add_slurm(doctor, *slurm);
  doctor.callback([device, slurm, &status] { status = slurm_doctor_command(*device, *slurm); });

  auto plan = std::make_shared<fs::path>();
  auto index = std::make_shared<std::size_t>();
  CLI::App& task = *app.add_subcommand("slurm-task")->group("");
  task.add_option("plan", *plan)->required();
  task.add_option("index", *index)->required();
  task.callback([plan, index, &status] { status = slurm_task_command(*plan, *index); });
}

}  // namespace overlap
