#include <fmt/format.h>

#include <algorithm>

#include "grading/bench/bench.h"
#include "grading/bench/made_up.h"
#include "grading/intake/intake.h"
#include "grading/records/standings.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"
#include "grading/runner/parallel.h"

namespace overlap {
namespace {

// How many students are also checked one by one.
constexpr int kSample = 3;

std::string class_of(int students, const Bench& bench) {
  return fmt::format("{} students, {} labs", students, bench.labs().size());
}

Command grade_command(const Bench& bench, const fs::path& zip, const fs::path& results) {
  Command command = bench.overlap_on_device({"grade", zip, "--out", results});
  for (const Lab& lab : bench.labs()) command.arguments.push_back("--labs=" + lab.id);
  return command;
}

// What an instructor would otherwise do, for a sample. Throws if a score differs from grade's.
double check_in_turn(const Bench& bench, const ClassRecord& record) {
  const std::size_t sample = std::min<std::size_t>(kSample, record.students.size());
  const double seconds = seconds_for([&] {
    for (std::size_t i = 0; i < sample; ++i) {
      for (const LabRecord& lab : record.students[i].labs) {
        const Finished check = run_or_throw(bench.overlap_on_device(
            {"check", lab.result.id, "--file", lab.attempts.back().source()}));
        const std::string total = fmt::format("Lab {}: {}/", lab.result.id, lab.result.score());
        if (check.output.find(total) != std::string::npos) continue;
        throw SetupError(
            fmt::format("grade said \"{}\", and check says:\n{}", total, check.output));
      }
    }
  });
  return seconds * static_cast<double>(record.students.size()) / static_cast<double>(sample);
}

// Against what each file is known to deserve. Speed with wrong grades would be worth nothing.
void verify(const ClassRecord& record, const MadeUpClass& made_up) {
  int right = 0;
  int wrong = 0;
  int unjudged = 0;
  for (const StudentRecord& student : record.students) {
    for (const LabRecord& lab : student.labs) {
      for (const TaskResult& task : lab.result.tasks) {
        const Status status = task.finding.status;
        const auto deserved = made_up.deserves_to_pass.find({student.student.key, task.id});
        if (status == Status::kInconclusive) {
          ++unjudged;
        } else if (status == Status::kSkipped || deserved == made_up.deserves_to_pass.end()) {
          continue;
        } else if (deserved->second == task.finding.holds()) {
          ++right;
        } else {
          ++wrong;
          fmt::print("  {}, task {}: {}\n", student.student.key, task.id, task.finding.message);
        }
      }
    }
  }
  fmt::print(
      "  Of the verdicts that are known beforehand, {} are right and {} wrong. {} are "
      "inconclusive.\n",
      right, wrong, unjudged);
}

double compile_floor(const Bench& bench, int students) {
  std::vector<double> times(usable_cores());
  const double all_at_once = seconds_for([&] {
    parallel_for(times.size(), [&](std::size_t i) {
      const Lab& lab = bench.labs()[i % bench.labs().size()];
      times[i] = bench.nvcc_alone(lab, read_file(lab.starter()));
    });
  });
  return all_at_once * students * static_cast<double>(bench.labs().size()) /
         static_cast<double>(times.size());
}

// One after another, which the driver does no slower than several at once.
double context_floor(const Bench& bench, int students) {
  std::vector<WorkerKind> kinds;
  for (const Lab& lab : bench.labs()) {
    for (const Task& task : lab.tasks) {
      for (const ScenarioSpec& scenario : task.scenarios) {
        const WorkerKind kind = worker_kind(scenario, bench.options().seed);
        if (std::ranges::find(kinds, kind) == kinds.end()) kinds.push_back(kind);
      }
    }
  }
  return students * bench.time([&] {
    for (const WorkerKind& kind : kinds) bench.make_context(kind);
    await_killed_children();
  });
}

// As if every lab had changed since, so that every trace is judged again.
void outdate(const Store& store, const ClassRecord& record) {
  for (const StudentRecord& student : record.students) {
    for (const LabRecord& lab : student.labs) {
      std::optional<GradedRun> run = last_run(lab.attempts.back());
      if (!run) throw SetupError("grade left a file without a run in " + store.folder().string());
      run->revision.lab = "earlier";
      save_verdicts(*run);
    }
  }
}

}  // namespace

void bench_intake(const Bench& bench) {
  for (const int students : {30, 1000}) {
    const fs::path zip = make_scratch_folder() / "class.zip";
    const MadeUpClass made_up = made_up_class(students, bench.labs(), bench.options().seed);
    write_zip(zip, made_up.files);
    const double writing = bench.time([&] {
      const fs::path folder = make_scratch_folder();
      for (int number = 0; const ZipEntry& file : made_up.files) {
        write_file(folder / std::to_string(++number), file.contents);
      }
    });
    print_row("intake", class_of(students, bench),
              bench.time([&] { take_in({zip, bench.labs()}); }), "writing the files", writing);
  }
}

void bench_grade(const Bench& bench) {
  for (const int students : bench.options().students) {
    const fs::path folder = make_scratch_folder();
    const MadeUpClass made_up =
        made_up_class(students, bench.labs(), bench.options().seed + students);
    write_zip(folder / "class.zip", made_up.files);
    const Store store(folder / "results");
    const Command grade = grade_command(bench, folder / "class.zip", store.folder());
    const double seconds = seconds_for([&] { run_or_throw(grade); });
    const std::string input = class_of(students, bench);
    print_row("grade", input, seconds, "nvcc -c, on all cores", compile_floor(bench, students));
    if (!bench.device().modelled()) {
      print_row("grade", input, seconds, "making the contexts", context_floor(bench, students));
    }
    const ClassRecord record = load_class(store);
    verify(record, made_up);  // First, as it names the task behind any score that differs.
    print_row("grade", input, seconds, "check on each, in turn", check_in_turn(bench, record));
    print_row("grade again", input, seconds_for([&] { run_or_throw(grade); }), "the first time",
              seconds);
    outdate(store, record);
    print_row("regrade", input,
              seconds_for([&] { run_or_throw(bench.overlap({"regrade", store.folder()})); }),
              "grade", seconds);
    fs::remove_all(folder);
  }
}

void bench_handout(const Bench& bench) {
  for (const std::vector<Lab>& labs : {std::vector{bench.labs().front()}, bench.labs()}) {
    fs::path folder;
    const double seconds = bench.time([&] {
      folder = make_scratch_folder();
      Command handout = bench.overlap({"handout", folder});
      for (const Lab& lab : labs) handout.arguments.push_back("--labs=" + lab.id);
      run_or_throw(handout);
    });
    const double cloning = bench.time([&] {
      run_or_throw(
          {find_program("git"), {"clone", "--quiet", "--no-local", folder, make_scratch_folder()}});
    });
    print_row("handout", fmt::format("{} labs", labs.size()), seconds, "git clone of it", cloning);
  }
}

}  // namespace overlap
