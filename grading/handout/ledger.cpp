#include "grading/handout/ledger.h"

#include <fmt/format.h>

#include <sstream>

#include "grading/runner/errors.h"
#include "grading/runner/layout.h"

namespace overlap {

Ledger read_ledger(const fs::path& handout) {
  const fs::path file = handout / kHandoutMark;
  return fs::exists(file) ? parse_ledger(read_file(file), file) : Ledger{};
}

Ledger parse_ledger(const std::string& text, const fs::path& file) {
  Ledger ledger;
  std::istringstream lines(text);
  for (std::string print, path; lines >> print && std::getline(lines >> std::ws, path);) {
    if (print == "#") continue;
    if (print.find_first_not_of("0123456789abcdef") != std::string::npos || path.starts_with('/') ||
        fs::path(path).lexically_normal().string().starts_with("..")) {
      throw SetupError(fmt::format("{} is damaged at \"{} {}\". Restore it with git", file.string(),
                                   print, path));
    }
    ledger[path] = print;
  }
  return ledger;
}

std::string ledger_text(const Ledger& ledger) {
  std::string text = "# This is a hand-out. `overlap handout` wrote these files. Do not edit.\n";
  for (const auto& [path, print] : ledger) text += fmt::format("{} {}\n", print, path);
  return text;
}

}  // namespace overlap
