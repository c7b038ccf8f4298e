#include "grading/runner/compile_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "grading/runner/fingerprint.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

constexpr std::size_t kMostEntries = 1024;

// A file of the student's own could change without our knowing.
bool includes_an_unknown_file(const std::string& source) {
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
    if (!line.starts_with("#include")) continue;
    const bool known = line.starts_with("#include\"lab.h\"") ||
                       line.starts_with("#include\"common/") ||
                       (line.starts_with("#include<") && !line.starts_with("#include</"));
    if (!known || line.find("../") != std::string::npos) return true;
  }
  return false;
}

// Changes whenever the compiler does, or something of the course's that a source can use.
std::string course_stamp(const Lab& lab) {
  std::vector<fs::path> files{layout().nvcc, layout().gpu_library(), lab.folder() / "lab.h"};
  for (const auto& entry : fs::recursive_directory_iterator(layout().source / "common")) {
    const fs::path extension = entry.path().extension();
    if (extension == ".h" || extension == ".cu") files.push_back(entry);
  }
  std::string stamp;
  for (const fs::path& file : files) {
    stamp +=
        fmt::format("{} {}\n", file.string(), fs::last_write_time(file).time_since_epoch().count());
  }
  return stamp;
}

// A folder of our own, as $OVERLAP_CACHE may have other files too.
fs::path entries() { return layout().cache / "overlap-libraries"; }

void drop_the_oldest() {
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const auto& entry : fs::directory_iterator(entries())) {
    by_age.emplace(entry.last_write_time(), entry);
  }
  while (by_age.size() > kMostEntries) fs::remove(by_age.extract(by_age.begin()).mapped());
}

}  // namespace

CacheEntry::CacheEntry(const Lab& lab, const std::string& source,
                       const std::vector<std::string>& recipe) {
  if (layout().cache.empty() || includes_an_unknown_file(source)) return;
  file_ = entries() /
          fingerprint(fmt::format("{}\n{}{}", fmt::join(recipe, " "), course_stamp(lab), source));
}

// An entry is the messages, a zero byte, and the library.
std::optional<std::string> CacheEntry::fetch(const fs::path& library) const try {
  if (file_.empty() || !fs::exists(file_)) return std::nullopt;
  const std::string entry = read_file(file_);
  const std::size_t end = entry.find('\0');
  if (end == std::string::npos) return std::nullopt;
  write_file(library, std::string_view(entry).substr(end + 1));
  return entry.substr(0, end);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void CacheEntry::store(const fs::path& library, const std::string& messages) const try {
  if (file_.empty()) return;
  fs::create_directories(entries());
  fs::permissions(entries(), fs::perms::owner_all);  // It can hold solutions.
  write_file(file_, messages.substr(0, messages.find('\0')) + '\0' + read_file(library));
  drop_the_oldest();
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it only costs time.
}

}  // namespace overlap
