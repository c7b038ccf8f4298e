#include "grading/cli/progress.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/trace/json_fields.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

// Where a file system has no locks, we go without.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    TEMP_FAILURE_RETRY(flock(descriptor_, LOCK_EX));
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

fs::path progress_file() { return layout().state / "progress.json"; }

}  // namespace

constexpr int kProgressVersion = 1;

void fields(TaskProgress& task, auto& visit) {
  visit("status", task.status);
  visit("modelled", task.modelled, false);
  visit("hints_shown", task.hints_shown, 0);
}

Progress Progress::load() {
  const fs::path file = progress_file();
  Progress progress;
  if (!fs::exists(file)) return progress;
  try {
    const Json json = Json::parse(read_file(file));
    if (json.at("version") > kProgressVersion) throw std::runtime_error("a newer Overlap wrote it");
    json.at("tasks").get_to(progress.tasks);
  } catch (const std::exception& error) {
    throw SetupError(fmt::format("cannot use {}: {}. It holds no code, so you may delete it",
                                 file.string(), error.what()));
  }
  return progress;
}

void Progress::update(const std::function<void(Progress&)>& change) {
  std::error_code reported_by_the_write;
  fs::create_directories(layout().state, reported_by_the_write);
  const FolderLock lock(layout().state);
  Progress progress = load();
  change(progress);
  write_file(progress_file(),
             json_text({{"version", kProgressVersion}, {"tasks", progress.tasks}}, 2) + '\n');
}

}  // namespace overlap
