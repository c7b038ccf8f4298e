#include "grading/handout/repository.h"

#include <fmt/format.h>

#include <sstream>

#include "grading/runner/errors.h"
#include "grading/runner/process.h"

namespace overlap {
namespace {

using Words = std::vector<std::string>;

Finished try_git(const fs::path& folder, const Words& words, const Words& paths = {}) {
  // On a Windows drive, git would otherwise forget that ./overlap can be run.
  Command command{.program = "/usr/bin/env",
                  .arguments = {"git", "--literal-pathspecs", "-c", "core.fileMode=true"},
                  .folder = folder,
                  .fragile = true};
  command.arguments.insert(command.arguments.end(), words.begin(), words.end());
  command.arguments.insert(command.arguments.end(), paths.begin(), paths.end());
  // A git hook that runs us sets these, for the course's own repository.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"}) {
    command.environment.erase(name);
  }
  return run_to_end(command, std::chrono::minutes(2));
}

std::string git(const fs::path& folder, const Words& words, const Words& paths = {}) {
  const Finished finished = try_git(folder, words, paths);
  if (finished.status != 0) {
    throw SetupError(fmt::format("git failed in {}:\n{}", folder.string(), finished.output));
  }
  return finished.output;
}

}  // namespace

bool Repository::has_commits() const {
  return exists() && !git(folder_, {"rev-list", "--all", "--max-count=1"}).empty();
}

std::string Repository::committed(const std::string& path) const {
  if (!exists()) return "";
  const Finished shown = try_git(folder_, {"cat-file", "blob", "HEAD:" + path});
  return shown.status == 0 ? shown.output : "";
}

void Repository::create() const { git(folder_, {"init", "--quiet", "--initial-branch=main"}); }

std::size_t Repository::commit(const Words& paths, const std::string& message) const {
  git(folder_, {"update-index", "--add", "--remove", "--"}, paths);
  std::istringstream names(
      git(folder_, {"diff", "--cached", "--name-only", "--no-renames", "-z", "--"}, paths));
  Words changed;
  for (std::string name; std::getline(names, name, '\0');) changed.push_back(name);
  if (changed.empty()) return 0;
  Words words{"commit", "--quiet", "--only", "--message", message, "--"};
  if (try_git(folder_, {"var", "GIT_COMMITTER_IDENT"}).status != 0) {
    words.insert(words.begin(), {"-c", "user.name=Overlap", "-c", "user.email=overlap@localhost"});
  }
  git(folder_, words, changed);
  return changed.size();
}

}  // namespace overlap
