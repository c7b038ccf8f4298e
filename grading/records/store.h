// The folder of results. docs/grading.md describes what is in it.
//
// A file or a folder appears whole or not at all, and attempts and runs are only ever added. So
// whatever stops a run, the next one finds all that was finished and nothing that was not.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "grading/records/records.h"
#include "grading/records/revision.h"

namespace overlap {

// What holds for the whole class.
struct Course {
  std::vector<std::string> labs;
  // Labs that were first graded by the same command share a number.
  std::map<std::string, std::size_t> assignments;
  std::optional<Device> device;      // Known once anything has been run.
  std::vector<std::string> columns;  // As in ExportOptions.
};

// One attempt, compiled, run and judged.
struct GradedRun {
  int number = 0;   // From 1.
  fs::path folder;  // Holds its traces.
  Device device;
  std::uint64_t seed = 0;
  Revision revision;
  bool compiled = false;
  LabResult result;
};

// All of it throws SetupError. Threads and processes may work on different students at once.
class Store {
 public:
  explicit Store(const fs::path& folder) : folder_(fs::absolute(folder).lexically_normal()) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] bool exists() const;

  // Makes the folder if need be, and keeps other commands out until this process ends.
  void lock() const;

  [[nodiscard]] Course course() const;
  void save(const Course& course) const;

  // Copies of the last roster, and of the one that the exports use. They may not exist.
  [[nodiscard]] fs::path roster() const { return folder_ / "last-roster.csv"; }
  [[nodiscard]] fs::path gradebook() const { return folder_ / "last-gradebook.csv"; }
  [[nodiscard]] fs::path overrides() const { return folder_ / "overrides.csv"; }

  // By key, and with no labs.
  [[nodiscard]] std::vector<StudentRecord> students() const;
  void save(const Student& student, const std::vector<std::string>& notes) const;

  [[nodiscard]] std::vector<Attempt> attempts(const std::string& key, const std::string& lab) const;
  // Gives it the next number.
  void add(const std::string& key, const std::string& lab, const Attempt& attempt,
           const fs::path& source) const;

 private:
  [[nodiscard]] fs::path folder_of(const std::string& key) const;

  fs::path folder_;
};

std::optional<GradedRun> last_run(const Attempt& attempt);

// Gives it the next number, and copies the traces that are in `run.folder`.
void add_run(const Attempt& attempt, const GradedRun& run);

// After its traces have been judged again.
void save_verdicts(const GradedRun& run);

}  // namespace overlap
