#include "grading/handout/contents.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <regex>
#include <set>
#include <sstream>

#include "grading/runner/errors.h"
#include "grading/runner/lab_files.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

std::string own_file(const char* name) {
  return read_file(layout().source / "grading/handout" / name);
}

std::vector<std::string> allow_list(const std::vector<Lab>& labs) {
  std::vector<std::string> patterns;
  for (const Lab& lab : labs) {
    for (const char* source : {"checks.cpp", "scenarios.cpp"}) {
      for (const fs::path& header : headers_beside(lab.folder() / source)) {
        patterns.push_back(header.lexically_relative(layout().source));
      }
    }
  }
  std::istringstream lines(own_file("files.txt"));
  for (std::string line; std::getline(lines >> std::ws, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.starts_with('#')) continue;
    if (line.find("/LAB/") == std::string::npos) {
      patterns.push_back(line);
      continue;
    }
    for (const Lab& lab : labs) {
      patterns.push_back(boost::replace_first_copy(line, "/LAB/", '/' + lab.name + '/'));
    }
  }
  return patterns;
}

// The last pattern that matches decides.
bool is_allowed(const std::string& path, const std::vector<std::string>& patterns) {
  bool allowed = false;
  for (const std::string& pattern : patterns) {
    const bool takes_out = pattern.starts_with('!');
    if (fnmatch(&pattern[takes_out ? 1 : 0], path.c_str(), 0) == 0) allowed = !takes_out;
  }
  return allowed && path.find("/.#") == std::string::npos;  // Emacs's locks.
}

Contents allowed_files(const std::vector<std::string>& patterns) {
  const fs::path& source = layout().source;
  Contents contents;
  const auto take = [&](const fs::path& file) {
    const std::string path = file.lexically_relative(source);
    if (fs::is_directory(file) || !is_allowed(path, patterns)) return;
    if (fs::weakly_canonical(file) != file || fs::is_symlink(file)) {
      throw SetupError(path + " is a link, which could lead to an answer. Put a file in its place");
    }
    const bool runs = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
    contents[path] = {read_file(file), runs};
  };
  std::set<fs::path> tops;
  for (const std::string& pattern : patterns) tops.insert(source / *fs::path(pattern).begin());
  for (const fs::path& top : tops) {
    if (fs::is_regular_file(top)) take(top);
    if (!fs::is_directory(top)) continue;
    for (const auto& entry : fs::recursive_directory_iterator(top)) take(entry);
  }
  return contents;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return text;
}

// As when a solution was copied over a starter, to try it.
void refuse_copies_of_answers(const Contents& contents) {
  std::map<std::string, fs::path> answers;
  for (const Lab& lab : all_labs()) {
    if (!fs::is_directory(lab.solutions())) continue;
    for (const auto& entry : fs::directory_iterator(lab.solutions())) {
      if (entry.is_regular_file()) answers[without_spaces(read_file(entry))] = entry;
    }
  }
  answers.erase("");
  for (const auto& [path, file] : contents) {
    if (const auto answer = answers.find(without_spaces(file.text)); answer != answers.end()) {
      throw SetupError(fmt::format("{} is a copy of {}, so nothing was handed out", path,
                                   answer->second.lexically_relative(layout().source).string()));
    }
  }
}

std::string readme(const std::vector<Lab>& labs) {
  std::string rows;
  for (const Lab& lab : labs) {
    int points = 0;
    for (const Task& task : lab.tasks) points += task.points;
    rows += fmt::format("| [{} {}](labs/{}/README.md) | {} |\n", lab.id,
                        boost::replace_all_copy(lab.title, "|", "\\|"), lab.name, points);
  }
  std::string text = own_file("student_readme.md");
  boost::replace_all(text, "@LAB@", labs.front().id);
  boost::replace_all(text, "@FOLDER@", labs.front().name);
  boost::replace_all(text, "@TASK@", labs.front().tasks.front().id);
  boost::replace_all(text, "@ROWS@\n", rows);
  return text;
}

// Whether the course has this file or folder, and the hand-out does not.
bool is_withheld(const fs::path& path, const Contents& contents) {
  const std::string folder = path / "";
  const auto inside = contents.lower_bound(folder);
  std::error_code not_a_path;
  return fs::exists(layout().source / path, not_a_path) && path != "." &&
         !contents.contains(path) &&
         (inside == contents.end() || !inside->first.starts_with(folder));
}

// A link to what is withheld, such as a later lab, becomes its words.
std::string without_dead_links(const fs::path& page, const Contents& contents) {
  static const std::regex pattern(R"(!?\[([^\]\[]{0,500})\]\(([^)#\s]{1,500})(#[^)\s]{0,500})?\))");
  const std::string& text = contents.at(page).text;
  std::string result;
  auto copied = text.begin();
  for (std::sregex_iterator link(text.begin(), text.end(), pattern), end; link != end; ++link) {
    if (!is_withheld((page.parent_path() / link->str(2)).lexically_normal(), contents)) continue;
    result.append(copied, (*link)[0].first).append(link->str(1));
    copied = (*link)[0].second;
  }
  return result.append(copied, text.end());
}

}  // namespace

Contents handout_contents(const std::vector<Lab>& labs) {
  layout().refuse_in_handout("handout");
  Contents contents = allowed_files(allow_list(labs));
  refuse_copies_of_answers(contents);
  for (const Lab& lab : labs) {
    contents["labs/" + lab.name + "/lab.cu"] = {read_file(lab.starter())};
  }
  contents["README.md"] = {readme(labs)};
  contents[".gitattributes"] = {"# Scripts break if git changes their line ends.\n* -text\n"};
  for (auto& [path, file] : contents) {
    if (path.ends_with(".md")) file.text = without_dead_links(path, contents);
  }
  return contents;
}

std::string ids_of(const std::vector<Lab>& labs) {
  std::string ids;
  for (const Lab& lab : labs) ids += (ids.empty() ? "" : " ") + lab.id;
  return ids;
}

}  // namespace overlap
