#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "grading/handout/contents.h"
#include "grading/handout/handout.h"
#include "grading/handout/ledger.h"
#include "grading/handout/repository.h"
#include "grading/runner/errors.h"
#include "grading/runner/fingerprint.h"
#include "grading/runner/lab_files.h"
#include "grading/runner/layout.h"

namespace overlap {
namespace {

// Everything is decided before anything is written, so that a refusal changes nothing.
struct Plan {
  Contents to_write;
  std::vector<std::string> to_remove;
  std::vector<std::string> to_commit{kHandoutMark};
  Ledger ledger;
  std::vector<std::string> notes;
};

// Empty if there is nothing. What is no plain file matches no text.
std::string fingerprint_at(const fs::path& file) {
  const fs::file_status status = fs::symlink_status(file);
  if (!fs::exists(status)) return "";
  return fs::is_regular_file(status) ? fingerprint(read_file(file)) : "not a file";
}

void require_new_or_handout(const fs::path& folder) {
  if (!fs::exists(folder) || fs::exists(folder / kHandoutMark)) return;
  const auto is_git = [](const fs::path& entry) { return entry.filename() == ".git"; };
  if (!fs::is_directory(folder) || !std::ranges::all_of(fs::directory_iterator(folder), is_git) ||
      Repository(folder).has_commits()) {
    throw SetupError(folder.string() +
                     " is not a hand-out, and was left as it is. Name a new or an empty folder");
  }
}

std::string lab_file(const Lab& lab, const std::string& name) {
  return fmt::format("labs/{}/{}", lab.name, name);
}

std::vector<Lab> released_labs(const Ledger& ledger) {
  std::vector<Lab> labs;
  for (const auto& entry : ledger) {
    const fs::path path = entry.first;
    if (path.filename() != "lab.yaml") continue;
    if (!fs::exists(layout().source / path)) {
      throw SetupError(fmt::format("students have {}, which this course lacks. Put it back first",
                                   path.parent_path().string()));
    }
    labs.push_back(find_lab(path.parent_path()));
  }
  return labs;
}

// By these, the launcher knows a lab.cu that the student has not touched.
void add_earlier_starters(const fs::path& folder, const Ledger& ledger, const Lab& lab,
                          Contents& contents) {
  const std::string starter = lab_file(lab, "starter.cu");
  const std::string shelf = lab_file(lab, ".earlier-starters/");
  for (const auto& [path, print] : ledger) {
    if ((path == starter || path.starts_with(shelf)) && fingerprint_at(folder / path) == print &&
        print != fingerprint(contents.at(starter).text)) {
      contents[shelf + print + ".cu"] = {read_file(folder / path)};
    }
  }
}

void plan_file(const fs::path& folder, const std::string& path, const HandoutFile& file,
               Plan& plan) {
  const std::string wanted = fingerprint(file.text);
  const std::string found = fingerprint_at(folder / path);
  const bool is_new = !plan.ledger.contains(path);
  std::string& written = plan.ledger[path];
  if (!is_new && path.ends_with("/lab.cu")) {
    // Students edit it, so any change would conflict with their work.
    if (found == written) {
      plan.to_commit.push_back(path);
    } else if (!found.empty()) {
      plan.notes.push_back(path + " was edited in the hand-out. Students get whatever you commit.");
    }
  } else if (found.empty() || found == written || found == wanted) {
    // An interrupt can come between writing a file and making it executable.
    const bool cannot_run = file.executable && access((folder / path).c_str(), X_OK) != 0;
    if (found != wanted || cannot_run) plan.to_write[path] = file;
    if (!is_new && written != wanted && path.ends_with("/starter.cu")) {
      plan.notes.push_back(path +
                           " has changed. A lab.cu that a student has edited stays as it is.");
    }
    written = wanted;
    plan.to_commit.push_back(path);
  } else if (is_new) {
    throw SetupError(
        fmt::format("{} is in the way of this release, so nothing was changed. Move it",
                    (folder / path).string()));
  } else if (written != wanted) {
    plan.notes.push_back(path + " has your edits, and so did not get the course's change. " +
                         "For that, delete it and run this again.");
  }
}

Plan plan_release(const fs::path& folder, const Ledger& ledger, const std::vector<Lab>& labs) {
  Contents contents = handout_contents(labs);
  for (const Lab& lab : labs) add_earlier_starters(folder, ledger, lab, contents);
  Plan plan{.ledger = ledger};
  for (const auto& [path, file] : contents) plan_file(folder, path, file, plan);
  for (const auto& [path, written] : ledger) {
    if (contents.contains(path)) continue;
    plan.ledger.erase(path);
    const std::string found = fingerprint_at(folder / path);
    if (found == written) plan.to_remove.push_back(path);
    if (found == written || found.empty()) plan.to_commit.push_back(path);
  }
  return plan;
}

// After an interruption at any point, the same command finishes the work.
void carry_out(const Plan& plan, const fs::path& folder) {
  if (!fs::exists(folder / kHandoutMark)) write_file(folder / kHandoutMark, ledger_text({}));
  for (const std::string& path : plan.to_remove) fs::remove(folder / path);
  for (const auto& [path, file] : plan.to_write) {
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, file.text);
    if (file.executable) {
      using fs::perms;
      fs::permissions(folder / path, perms::owner_exec | perms::group_exec | perms::others_exec,
                      fs::perm_options::add);
    }
  }
  write_file(folder / kHandoutMark, ledger_text(plan.ledger));
}

}  // namespace

int release_command(const fs::path& folder, const std::vector<std::string>& labs) {
  require_new_or_handout(folder);
  const Repository repository(folder);
  Ledger ledger = read_ledger(folder);
  // A release whose commit failed has forgotten the files that it withdrew.
  ledger.merge(parse_ledger(repository.committed(kHandoutMark), folder / kHandoutMark));
  std::vector<Lab> released = released_labs(ledger);
  std::vector<Lab> added = labs.empty() && !released.empty() ? released : find_labs(labs);
  std::erase_if(added, [&](const Lab& lab) { return ledger.contains(lab_file(lab, "lab.yaml")); });
  std::ranges::sort(added, {}, &Lab::name);
  released.insert(released.end(), added.begin(), added.end());
  std::ranges::sort(released, {}, &Lab::name);
  const Plan plan = plan_release(folder, ledger, released);

  for (const Lab& lab : released) remember_starter(lab);
  fs::create_directories(folder);
  if (!repository.exists()) repository.create();
  carry_out(plan, folder);
  const std::string subject =
      added.empty() ? "Update the course"
                    : fmt::format("Release lab{} {}", added.size() > 1 ? "s" : "", ids_of(added));
  if (const std::size_t changed = repository.commit(plan.to_commit, subject); changed > 0) {
    fmt::print("Committed \"{}\" in {} ({} files). Push it, and students can pull.\n", subject,
               folder.string(), changed);
  } else {
    fmt::print("{} is up to date.\n", folder.string());
  }
  fmt::print("Labs in the hand-out: {}.{}\n", ids_of(released),
             released.size() < all_labs().size() ? " --labs adds more." : "");
  for (const std::string& note : plan.notes) fmt::print("Note: {}\n", note);
  return 0;
}

}  // namespace overlap
