// The git repository of a hand-out.
#pragma once

#include <string>
#include <vector>

#include "grading/runner/files.h"

namespace overlap {

// Every member throws SetupError, with git's own words.
class Repository {
 public:
  explicit Repository(fs::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] bool exists() const { return fs::exists(folder_ / ".git"); }
  [[nodiscard]] bool has_commits() const;
  // The file as the last commit has it. Empty if there is none.
  [[nodiscard]] std::string committed(const std::string& path) const;
  void create() const;

  // Commits these files as they now are, present or deleted, and no others. Returns how many of
  // them had changed. With none, it makes no commit.
  [[nodiscard]] std::size_t commit(const std::vector<std::string>& paths,
                                   const std::string& message) const;

 private:
  fs::path folder_;
};

}  // namespace overlap
