#include "grading/cli/progress.h"

#include <fmt/format.h>

#include "common/trace/json_fields.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"

namespace overlap {

constexpr int kProgressVersion = 1;

void fields(TaskProgress& task, auto& visit) {
  visit("status", task.status);
  visit("modelled", task.modelled, false);
  visit("hints_shown", task.hints_shown, 0);
}

fs::path Progress::default_file() { return layout().state / "progress.json"; }

Progress Progress::load(const fs::path& file) {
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

void Progress::save(const fs::path& file) const {
  std::error_code reported_by_the_write;
  fs::create_directories(file.parent_path(), reported_by_the_write);
  write_file(file, json_text({{"version", kProgressVersion}, {"tasks", tasks}}, 2) + '\n');
}

}  // namespace overlap
