#include <fmt/format.h>

#include <cstdio>
#include <regex>
#include <utility>

#include "grading/cli/commands.h"
#include "grading/cli/progress.h"
#include "grading/cli/report.h"
#include "grading/runner/errors.h"
#include "grading/runner/first_line.h"
#include "grading/runner/layout.h"
#include "grading/runner/runner.h"

namespace overlap {
namespace {

std::vector<Lab> chosen_labs(const CheckOptions& options) {
  std::vector<std::string> names = options.labs;
  const std::string lab_of_file =
      options.file.empty() ? "" : lab_named_in(read_source(options.file));
  if (names.empty() && !lab_of_file.empty()) names = {lab_of_file};
  if (names.empty() && !options.task.empty()) {
    names = {options.task.substr(0, options.task.find('.'))};
  }
  std::vector<Lab> labs = find_labs(names);
  if (!options.file.empty() && labs.size() != 1) {
    throw SetupError("--file needs one lab: name it, as in `overlap check 01 --file F`");
  }
  if (!lab_of_file.empty() && find_lab(lab_of_file).id != labs.front().id) {
    throw SetupError(fmt::format("the first line of {} says lab {}, not lab {}",
                                 options.file.string(), lab_of_file, labs.front().id));
  }
  if (options.task.empty()) return labs;
  if (labs.size() != 1) throw SetupError("--task needs one lab");
  return {labs.front().only(options.task)};
}

fs::path file_for(const Lab& lab, const CheckOptions& options) {
  if (!options.file.empty()) return options.file;
  return options.solution ? lab.solutions() / "lab.cu" : lab.student_file();
}

std::string shell_word(const std::string& text) {
  if (std::regex_match(text, std::regex(R"([\w./+-]+)"))) return text;
  return "'" + std::regex_replace(text, std::regex("'"), R"('\'')") + "'";
}

ReportContext context_for(const CheckReport& report, const fs::path& traces,
                          const CheckOptions& options) {
  ReportContext context{report.device, report.seed, "lab.cu", traces,
                        options.solution ? " --solution" : ""};
  if (!options.file.empty()) {
    context.file_name = options.file.filename();
    context.options = " --file " + shell_word(options.file);
  }
  if (options.device.device == "model") context.options += " --model " + options.device.profile;
  if (layout().installed) {
    context.program = "overlap";
    context.docs = layout().source / "docs";
  }
  return context;
}

void remember(const CheckReport& report) {
  try {
    Progress::update([&](Progress& progress) {
      for (const LabResult& lab : report.labs) {
        for (const TaskResult& task : lab.tasks) {
          progress.tasks[task.id].status = task.finding.status;
          progress.tasks[task.id].modelled = report.device.modelled();
        }
      }
    });
  } catch (const SetupError& error) {
    fmt::print(stderr, "overlap: your progress was not saved: {}\n", error.what());
  }
}

}  // namespace

int check_command(CheckOptions options) {
  if (options.solution) layout().refuse_in_handout("--solution");
  if (options.labs.size() == 1 && options.task.empty() && names_a_task(options.labs.front())) {
    options.task = std::exchange(options.labs, {}).front();
  }
  if (fs::exists(options.traces) && !fs::is_directory(options.traces)) {
    throw SetupError(
        fmt::format("--traces needs a folder, and {} is a file", options.traces.string()));
  }
  std::vector<Submission> submissions;
  for (const Lab& lab : chosen_labs(options)) {
    submissions.push_back(read_submission(lab, file_for(lab, options)));
  }
  Runner runner(options.device);
  return check_and_report(runner, submissions, options);
}

int check_and_report(Runner& runner, const std::vector<Submission>& submissions,
                     const CheckOptions& options) {
  const std::vector<Compiled> compiled = runner.prepare(submissions, options.seed);
  CheckReport report{runner.device(), options.seed, {}};
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    const Lab& lab = submissions[i].lab;
    const fs::path traces =
        options.traces.empty() ? make_scratch_folder() : fs::absolute(options.traces) / lab.name;
    fs::create_directories(traces);
    report.labs.push_back(runner.run(lab, compiled[i], options.seed, traces));
    if (layout().installed && !submissions[i].source) {
      fmt::print(stderr, "overlap: `overlap reset {}` writes the starter to {}.\n", lab.id,
                 lab.student_file().string());
    }
    if (options.json) continue;
    fmt::print("{}{}", i == 0 ? "" : "\n",
               report_text(report.labs.back(), context_for(report, traces, options)));
    std::fflush(stdout);
  }
  if (options.json) fmt::print("{}\n", report.to_json());
  if (options.file.empty() && !options.solution) remember(report);
  return report.exit_status();
}

}  // namespace overlap
