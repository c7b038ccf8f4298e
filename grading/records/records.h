// A class's grades, as they stand in a folder of results.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grading/intake/student.h"
#include "grading/runner/manifest.h"
#include "grading/runner/result.h"

namespace overlap {

// One file that a student handed in for one lab.
struct Attempt {
  int number = 0;     // From 1.
  fs::path folder;    // Holds lab.cu, unless there is a problem.
  std::string batch;  // The folder or archive of submissions that it came with.
  std::string origin;
  bool late = false;
  std::string submitted_at;
  std::string problem;  // Why no file could be taken.

  [[nodiscard]] fs::path source() const { return folder / "lab.cu"; }
};

// The instructor's word on one task, or on a whole lab.
struct Override {
  std::string task;  // Empty for the whole lab.
  double points = 0;
  std::string reason;
};

// Where one student stands in one lab.
struct LabRecord {
  std::vector<Attempt> attempts;  // The last one counts. With none, the file is missing.
  // Has every task. With no attempt they fail as missing-file. With a problem, or before the
  // attempt has been run, they are inconclusive.
  LabResult result;
  std::uint64_t seed = 0;
  std::string revision;  // Of the lab, when it was judged.
  fs::path traces;       // The folder. Empty if nothing ran.
  std::string device_name;
  std::vector<fs::path> stale_traces;  // Their scenarios have changed since.
  std::vector<Override> overrides;

  // Null if the instructor has said nothing. An empty `task` means the whole lab.
  [[nodiscard]] const Override* override_of(const std::string& task) const;

  // These four count the overrides.
  [[nodiscard]] double points(const TaskResult& task) const;
  [[nodiscard]] bool is_unjudged(const TaskResult& task) const;
  [[nodiscard]] double score() const;
  [[nodiscard]] int unjudged() const;  // In points.

  [[nodiscard]] bool late() const { return !attempts.empty() && attempts.back().late; }

  // Otherwise its cell in a gradebook stays blank: nothing was handed in, or something is unjudged.
  [[nodiscard]] bool is_final() const;
};

struct StudentRecord {
  Student student;
  fs::path folder;
  std::vector<LabRecord> labs;     // As in ClassRecord::labs.
  std::vector<std::string> notes;  // What the intake passed over.
};

struct ClassRecord {
  fs::path folder;
  Device device;
  std::vector<Lab> labs;
  std::vector<StudentRecord> students;             // By key.
  std::map<std::string, std::size_t> assignments;  // As in Course.
};

}  // namespace overlap
