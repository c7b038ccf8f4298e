#include "grading/runner/layout.h"
#include "grading/tests/command.h"

using namespace overlap;

namespace {

// A fresh copy of the labs, for the commands that read or write lab.cu. The program finds the
// checkout from its own place, so a copy of it in the same relative place finds these labs.
class Course {
 public:
  Course() {
    const fs::path root = make_scratch_folder();
    const fs::path real_program = fs::canonical(built("OVERLAP"));
    const fs::path real_build = real_program.parent_path().parent_path();
    source_ = root / fs::current_path().relative_path();
    program_ = root / real_program.relative_path();
    fs::create_directories(program_.parent_path());
    fs::copy_file(real_program, program_);
    for (const char* part :
         {"common", "labs", "grading/overlap-worker", "grading/overlap-model-worker"}) {
      fs::create_symlink(real_build / part, root / real_build.relative_path() / part);
    }
    for (const fs::path lab : {"labs/01_streams_overlap", "labs/02_sm_placement"}) {
      fs::create_directories(source_ / lab);
      for (const char* file : {"lab.yaml", "lab.h", "starter.cu"})
        fs::copy_file(lab / file, source_ / lab / file);
      fs::copy_file(lab / "starter.cu", source_ / lab / "lab.cu");
    }
    fs::create_symlink(fs::absolute("common"), source_ / "common");
    // If the program found the real checkout, `reset` would replace a student's work.
    const Finished list = run({"list"});
    REQUIRE_MESSAGE(list.status == 0, list.output);
    REQUIRE(list.output.find("labs/03") == std::string::npos);
  }

  Command command(std::vector<std::string> arguments) const {
    // A killed `watch` cannot remove its own scratch folders.
    Command command = overlap_with(std::move(arguments), {{"TMPDIR", make_scratch_folder()}});
    command.program = program_;
    command.folder = source_;
    command.environment.erase("OVERLAP_STATE");
    return command;
  }

  Finished run(std::vector<std::string> arguments) const {
    return run_to_end(command(std::move(arguments)), kCommandLimit);
  }

  fs::path path(const char* relative) const { return source_ / relative; }
  fs::path lab_01() const { return path("labs/01_streams_overlap/lab.cu"); }

 private:
  fs::path source_;
  fs::path program_;
};

// What `watch` prints from now until it waits for a save, or ends.
Finished until_it_waits(Process& watch) {
  Finished round{};
  while (const std::optional<std::string> line = watch.read_line(kCommandLimit)) {
    round.output += *line + '\n';
    if (line->starts_with("Watching ")) break;
  }
  return round;
}

}  // namespace

TEST_CASE("hint shows one more each time, and counts for each task") {
  const Course course;
  const Finished first = course.run({"hint", "01"});
  CHECK(first.output.starts_with("1.1 "));
  CHECK_SAYS(first, "Hint 1 of 3");
  CHECK_OMITS(first, "Hint 2");
  const Finished second = course.run({"hint", "1.1"});
  CHECK_SAYS(second, "Hint 2 of 3");
  CHECK_OMITS(second, "Hint 3");
  const Finished last = course.run({"hint", "01"});
  CHECK_SAYS(last, "Hint 3 of 3");
  CHECK_OMITS(last, "Run this again");
  CHECK(course.run({"hint", "01"}).output == last.output);
  const Finished other = course.run({"hint", "1.2"});
  CHECK_SAYS(other, "Hint 1 of 3");
  CHECK_OMITS(other, "Hint 2");
  CHECK(course.run({"hint", "1.9"}).status == 2);
}

TEST_CASE("list and hint follow the last check of the student's own file, until a reset") {
  const Course course;
  const auto list = [&] { return unwrapped(course.run({"list"})); };
  const std::string untouched = list().output;
  CHECK(untouched.find(" - 1.1 ") != std::string::npos);
  CHECK(course.run({"check", "1.1", "--file", file_with(solution_01())}).status == 0);
  CHECK(list().output == untouched);

  write_file(course.lab_01(), solution_01_with("return;"));
  CHECK(course.run({"check", "01"}).status == 1);
  const Finished checked = list();
  CHECK_SAYS(checked, "pass (modelled) 1.1 ");
  CHECK_SAYS(checked, "fail (modelled) 1.2 ");
  CHECK_SAYS(checked, " - 2.1 ");
  CHECK(course.run({"hint", "01"}).output.starts_with("1.2 "));

  CHECK(course.run({"reset", "01"}).status == 0);
  CHECK(list().output == untouched);
}

TEST_CASE("reset keeps every version that it replaces") {
  const Course course;
  const std::string starter = read_file(course.lab_01());
  const auto reset = [&] {
    Finished finished = course.run({"reset", "1"});
    CHECK(finished.status == 0);
    CHECK(read_file(course.lab_01()) == starter);
    return finished;
  };
  write_file(course.lab_01(), "first");
  const Finished first = reset();
  CHECK_SAYS(first, "kept as .overlap/backups/01_streams_overlap.1.cu");
  const Finished unchanged = reset();
  CHECK_OMITS(unchanged, "kept as");
  write_file(course.lab_01(), "second");
  reset();
  fs::remove(course.lab_01());
  reset();
  CHECK(read_file(course.path(".overlap/backups/01_streams_overlap.1.cu")) == "first");
  CHECK(read_file(course.path(".overlap/backups/01_streams_overlap.2.cu")) == "second");
}

TEST_CASE("a damaged record of progress is named, and reset then leaves the student's file") {
  const Course course;
  write_file(course.lab_01(), "mine");
  fs::create_directory(course.path(".overlap"));
  write_file(course.path(".overlap/progress.json"), "{");
  const Finished reset = course.run({"reset", "01"});
  CHECK(reset.status == 2);
  CHECK_SAYS(reset, "progress.json");
  CHECK_SAYS(reset, "you may delete it");
  CHECK(read_file(course.lab_01()) == "mine");
}

TEST_CASE("watch checks at each save, moves on when green, and resumes where it was") {
  const Course course;
  {
    Process watch(course.command({"watch"}));
    const Finished starter = until_it_waits(watch);
    CHECK_SAYS(starter, "Lab 01: 0/10");
    CHECK_SAYS(starter, "Watching labs/01_streams_overlap/lab.cu");

    write_file(course.lab_01(), solution_01_with("no_such_name();"));
    const Finished broken = until_it_waits(watch);
    CHECK_SAYS(broken, "no_such_name");
    CHECK_SAYS(broken, "Watching labs/01_streams_overlap/lab.cu");

    write_file(course.lab_01(), solution_01());
    const Finished green = until_it_waits(watch);
    CHECK_SAYS(green, "Lab 01 is done.");
    CHECK_SAYS(green, "Watching labs/02_sm_placement/lab.cu");
  }
  write_file(course.path("labs/02_sm_placement/lab.cu"),
             read_file("solutions/02_sm_placement/lab.cu"));
  const Finished resumed = course.run({"watch"});
  CHECK(resumed.status == 3);
  CHECK_OMITS(resumed, "Lab 01");
  CHECK_SAYS(resumed, "Lab 02 has no failure. The rest of it needs another device");
}

TEST_CASE("doctor gives the remedy for no GPU and for a harmful variable, and neither fails") {
  const Finished doctor = unwrapped(overlap_command({"doctor"}, {{"CUDA_LAUNCH_BLOCKING", "1"}}));
  CHECK(doctor.status == 0);
  CHECK_SAYS(doctor, "ok toolkit CUDA ");
  CHECK_SAYS(doctor, "note GPU Found no GPU");
  CHECK_SAYS(doctor, "install NVIDIA's driver");
  CHECK_SAYS(doctor, "ok model ");
  CHECK_SAYS(doctor, "note variable CUDA_LAUNCH_BLOCKING is set");
  CHECK_SAYS(doctor, "`unset CUDA_LAUNCH_BLOCKING`");
}

TEST_CASE("doctor fails on a driver that is too old, and offers the model") {
  const Finished doctor =
      unwrapped(overlap_command({"doctor"}, {{"LD_PRELOAD", built("OLD_DRIVER")}}));
  CHECK(doctor.status == 2);
  CHECK_SAYS(doctor, "FAIL GPU ");
  CHECK_SAYS(doctor, "driver is too old");
  CHECK_SAYS(doctor, "`--device model`");
}

// An nvcc in /usr/bin has the real gdb beside it, which would be preferred to the stand-in.
TEST_CASE("debug runs one scenario under the tool, with the words after --" *
          doctest::skip(fs::exists(layout().nvcc.parent_path() / "gdb"))) {
  const fs::path gdb = file_with(R"(#!/bin/sh
echo "stand-in: $*"
while [ "$1" != --args ]; do shift || exit; done
shift
exec "$@"
)",
                                 "gdb");
  fs::permissions(gdb, fs::perms::owner_all);
  const fs::path file =
      file_with("#include <cstdio>\n" + solution_01_with(R"(puts("in my function");)"));
  const Finished debug = unwrapped(overlap_command(
      {"debug", "1.2", "--file", file, "--seed", "7", "--tool", "gdb", "--", "-batch"},
      {{"PATH", gdb.parent_path().string() + ':' + current_environment()["PATH"]}}));
  CHECK(debug.status == 0);
  CHECK_SAYS(debug, "scenario independent_jobs, seed 7");
  CHECK_SAYS(debug, "stand-in: -q -ex set breakpoint pending on -batch --args ");
  CHECK_SAYS(debug, "in my function");
  CHECK_SAYS(debug, "The scenario ended.");
}

TEST_CASE("debug fails if the scenario crashes, and refuses what it cannot run") {
  const auto ends = [](std::vector<std::string> arguments, int status, const char* message) {
    const Finished debug = overlap_command(std::move(arguments));
    CHECK(debug.status == status);
    CHECK_SAYS(debug, message);
  };
  ends({"debug", "1.2", "--file",
        file_with("#include <unistd.h>\n" + solution_01_with("_exit(9);"))},
       1, "scenario independent_jobs");
  ends({"debug", "1.2", "--tool", "nsys"}, 2, "nsys needs a GPU. On the model, use --tool gdb");
  ends({"debug", "1.2", "--scenario", "other"}, 2, "no scenario other; it has independent_jobs");
  ends({"debug", "2.1"}, 2, "needs a real GPU");
}
