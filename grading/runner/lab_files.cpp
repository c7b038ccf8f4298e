#include "grading/runner/lab_files.h"

#include <sstream>

#include "grading/runner/fingerprint.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

void add_headers_beside(const fs::path& source, std::set<fs::path>& headers) {
  constexpr std::string_view kStart = "#include \"";
  std::istringstream lines(read_file(source));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kStart)) continue;
    const fs::path name = line.substr(kStart.size(), line.find('"', kStart.size()) - kStart.size());
    const fs::path header = source.parent_path() / name;
    if (name.has_parent_path() || !fs::exists(header)) continue;
    if (headers.insert(header).second) add_headers_beside(header, headers);
  }
}

fs::path released_starters(const Lab& lab) {
  return layout().state / "released-starters" / lab.name;
}

}  // namespace

std::set<fs::path> headers_beside(const fs::path& source) {
  std::set<fs::path> headers;
  add_headers_beside(source, headers);
  return headers;
}

std::vector<std::string> known_starters(const Lab& lab) {
  std::vector<std::string> starters{read_file(lab.starter())};
  std::error_code none_released;
  for (const fs::path& file : fs::directory_iterator(released_starters(lab), none_released)) {
    starters.push_back(read_file(file));
  }
  return starters;
}

void remember_starter(const Lab& lab) {
  const std::string starter = read_file(lab.starter());
  fs::create_directories(released_starters(lab));
  update_file(released_starters(lab) / (fingerprint(starter) + ".cu"), starter);
}

}  // namespace overlap
