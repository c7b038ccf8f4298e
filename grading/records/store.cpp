#include "grading/records/store.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <random>

#include "grading/records/store_fields.h"
#include "grading/runner/errors.h"

namespace overlap {
namespace {

constexpr int kStoreVersion = 1;

template <class Record>
Record load(const fs::path& file) try {
  const Json json = Json::parse(read_file(file));
  if (json.at("version") > kStoreVersion) {
    throw SetupError(fmt::format("{} is from a newer release of Overlap", file.string()));
  }
  return json.get<Record>();
} catch (const SetupError&) {
  throw;
} catch (const std::exception& error) {
  throw SetupError(fmt::format("{} is damaged: {}", file.string(), error.what()));
}

void save_record(const fs::path& file, const auto& record) {
  Json json{{"version", kStoreVersion}};
  json.update(Json(record));
  update_file(file, json_text(json, 2) + '\n');
}

fs::path numbered(const fs::path& parent, const char* kind, int number) {
  return parent / fmt::format("{}-{}", kind, number);
}

int count_numbered(const fs::path& parent, const char* kind) {
  int count = 0;
  while (fs::exists(numbered(parent, kind, count + 1))) ++count;
  return count;
}

// The folder gets its name only once `fill` is done with it.
void add_numbered(const fs::path& parent, const char* kind,
                  const std::function<void(const fs::path&)>& fill) {
  const fs::path draft = parent / fmt::format("{}.draft", std::random_device{}());
  std::error_code ignored;
  try {
    fs::create_directories(draft);
    fill(draft);
    fs::rename(draft, numbered(parent, kind, count_numbered(parent, kind) + 1));
  } catch (const fs::filesystem_error& error) {
    fs::remove_all(draft, ignored);
    throw SetupError(
        fmt::format("cannot write in {}: {}", parent.string(), error.code().message()));
  } catch (...) {
    fs::remove_all(draft, ignored);
    throw;
  }
  // Those that a killed run left.
  for (const fs::path& entry : fs::directory_iterator(parent)) {
    if (entry.extension() == ".draft") fs::remove_all(entry, ignored);
  }
}

// It will hold grades and solutions. A folder with other files in it is not ours to close.
void make_private(const fs::path& folder) {
  using fs::perms;
  fs::create_directories(folder);
  if (fs::is_empty(folder)) fs::permissions(folder, perms::owner_all);
  if ((fs::status(folder).permissions() & (perms::group_all | perms::others_all)) == perms::none)
    return;
  throw SetupError(
      fmt::format("{} has other files, and other users can read it. The results hold grades and "
                  "solutions: choose a new folder.",
                  folder.string()));
}

}  // namespace

bool Store::exists() const { return fs::exists(folder_ / "class.json"); }

void Store::lock() const {
  if (fs::exists(folder_) && !fs::is_directory(folder_)) {
    throw SetupError(fmt::format("the results need a folder, and {} is a file", folder_.string()));
  }
  for (const char* ours : {"grades.csv", "students", "summary.html", "junit.xml", "canvas.csv",
                           "moodle.csv", "jplag"}) {
    if (exists() || !fs::exists(folder_ / ours)) continue;
    throw SetupError(fmt::format("{} has a {} that Overlap did not write. Choose another folder.",
                                 folder_.string(), ours));
  }
  if (!exists()) make_private(folder_);
  const int descriptor = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  // Some clusters' file systems have no locks, and then we go without.
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw SetupError(fmt::format("another command is writing to {}", folder_.string()));
  }
}

Course Store::course() const { return exists() ? load<Course>(folder_ / "class.json") : Course{}; }

void Store::save(const Course& course) const { save_record(folder_ / "class.json", course); }

fs::path Store::folder_of(const std::string& key) const { return folder_ / "students" / key; }

std::vector<StudentRecord> Store::students() const {
  std::vector<StudentRecord> students;
  if (!fs::exists(folder_ / "students")) return students;
  for (const fs::path& folder : fs::directory_iterator(folder_ / "students")) {
    if (!fs::exists(folder / "student.json")) continue;
    StudentRecord& record = students.emplace_back(load<StudentRecord>(folder / "student.json"));
    record.student.key = folder.filename();
    record.folder = folder;
  }
  std::ranges::sort(students, {}, [](const StudentRecord& record) { return record.student.key; });
  return students;
}

void Store::save(const Student& student, const std::vector<std::string>& notes) const {
  fs::create_directories(folder_of(student.key));
  save_record(folder_of(student.key) / "student.json",
              StudentRecord{.student = student, .notes = notes});
}

std::vector<Attempt> Store::attempts(const std::string& key, const std::string& lab) const {
  const fs::path parent = folder_of(key) / ("lab" + lab);
  std::vector<Attempt> attempts(count_numbered(parent, "attempt"));
  for (int number = 0; Attempt & attempt : attempts) {
    const fs::path folder = numbered(parent, "attempt", ++number);
    attempt = load<Attempt>(folder / "attempt.json");
    attempt.number = number;
    attempt.folder = folder;
  }
  return attempts;
}

void Store::add(const std::string& key, const std::string& lab, const Attempt& attempt,
                const fs::path& source) const {
  add_numbered(folder_of(key) / ("lab" + lab), "attempt", [&](const fs::path& draft) {
    if (!source.empty()) write_file(draft / "lab.cu", read_file(source));
    save_record(draft / "attempt.json", attempt);
  });
}

std::optional<GradedRun> last_run(const Attempt& attempt) {
  const int number = count_numbered(attempt.folder, "run");
  if (number == 0) return std::nullopt;
  const fs::path folder = numbered(attempt.folder, "run", number);
  auto run = load<GradedRun>(folder / "verdicts.json");
  run.number = number;
  run.folder = folder;
  return run;
}

void add_run(const Attempt& attempt, const GradedRun& run) {
  add_numbered(attempt.folder, "run", [&](const fs::path& draft) {
    for (const fs::path& trace : fs::directory_iterator(run.folder)) {
      write_file(draft / trace.filename(), read_file(trace));
    }
    save_record(draft / "verdicts.json", run);
  });
}

void save_verdicts(const GradedRun& run) { save_record(run.folder / "verdicts.json", run); }

}  // namespace overlap
