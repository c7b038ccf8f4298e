#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <set>
#include <sstream>

#include "common/model/profile.h"
#include "grading/runner/errors.h"
#include "grading/runner/layout.h"
#include "grading/sandbox/sandbox.h"

namespace overlap {
namespace {

using Words = std::vector<std::string>;
constexpr std::chrono::seconds kProbeLimit{30};

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

// Where the dynamic loader finds this program's libraries.
std::vector<fs::path> libraries_of(const fs::path& program) {
  Command command{program};
  command.environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  std::istringstream lines(run_to_end(command, kProbeLimit).output);
  std::vector<fs::path> libraries;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.find("=> /");
    if (start == std::string::npos) continue;
    libraries.emplace_back(line.substr(start + 3, line.rfind(" (") - start - 3));
  }
  return libraries;
}

// The operating system, the toolchain, and the libraries that a worker loads. A folder comes before
// all that is in it.
std::set<fs::path> system_paths() {
  std::vector<fs::path> wanted{"/usr",
                               "/bin",
                               "/sbin",
                               "/lib",
                               "/lib64",
                               "/etc/alternatives",
                               "/etc/ld.so.cache",
                               layout().nvcc.parent_path().parent_path()};
  for (const std::string& flag : layout().nvcc_flags) {
    if (!flag.starts_with("-ccbin=")) continue;
    wanted.push_back(fs::canonical(flag.substr(flag.find('=') + 1)).parent_path().parent_path());
  }
  // Containers and clusters put the driver there, and programs open it by name.
  Words folders;
  boost::split(folders, current_environment()["LD_LIBRARY_PATH"], [](char c) { return c == ':'; });
  for (const fs::path folder : folders) {
    if (folder.is_absolute() && fs::exists(folder / "libcuda.so.1")) wanted.push_back(folder);
  }
  for (const fs::path& worker : {layout().worker(), layout().model_worker()}) {
    std::ranges::copy(libraries_of(worker), std::back_inserter(wanted));
  }
  std::set<fs::path> paths;
  for (const fs::path& path : wanted) {
    if (path == "/" || !fs::exists(path)) continue;
    paths.insert({path.lexically_normal(), fs::canonical(path)});
  }
  return paths;
}

// Each path is bound or covered only where the folder around it does not see to that already.
Words system_mounts(const std::vector<fs::path>& secrets) {
  std::map<fs::path, bool> visible;
  for (const fs::path& path : system_paths()) visible[path] = true;
  for (const fs::path& path : secrets) {
    if (fs::exists(path)) visible[fs::canonical(path)] = false;
  }
  Words words;
  std::vector<std::pair<fs::path, bool>> mounted{{"/", false}};
  for (const auto& [path, shown] : visible) {
    while (!is_within(path, mounted.back().first)) mounted.pop_back();
    if (mounted.back().second == shown) continue;
    mounted.emplace_back(path, shown);
    if (shown) {
      words.insert(words.end(), {"--ro-bind", path, path});
    } else if (fs::is_directory(path)) {
      words.insert(words.end(), {"--tmpfs", path});
    } else {
      words.insert(words.end(), {"--ro-bind", "/dev/null", path});
    }
  }
  return words;
}

Words gpu_mounts() {
  Words words{"--ro-bind", "/sys", "/sys"};
  for (const fs::path& node : fs::directory_iterator("/dev")) {
    if (node.filename().string().starts_with("nvidia") || node.filename() == "dxg") {
      words.insert(words.end(), {"--dev-bind", node, node});
    }
  }
  return words;
}

Command confined(Command command, const Access& access, const fs::path& bwrap,
                 const Words& mounts) {
  Words words{"--unshare-all", "--die-with-parent",
              "--new-session", "--cap-drop",
              "ALL",           "--proc",
              "/proc",         "--dev",
              "/dev",          "--dir",
              "/tmp"};
  const auto add = [&words](const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  add(mounts);
  if (access.gpu) add(gpu_mounts());
  for (const fs::path& path : access.readable) add({"--ro-bind", path, path});
  for (const fs::path& path : access.writable) add({"--bind", path, path});
  // What it writes can then only go to its root folder, which counts as its memory. And a grader
  // who is root must not lend it the kernel's settings.
  add({"--remount-ro", "/dev", "--ro-bind", "/proc/sys", "/proc/sys"});
  for (std::size_t i = 0; i < mounts.size(); ++i) {
    if (mounts[i] == "--tmpfs") add({"--remount-ro", mounts[i + 1]});
  }
  add({"--chdir", command.folder.is_absolute() ? command.folder : "/tmp", "--", command.program});
  add(command.arguments);
  command.program = bwrap;
  command.arguments = std::move(words);
  drop_personal_variables(command.environment);
  if (command.limits) command.limits->files_in_memory = true;
  return command;
}

[[noreturn]] void refuse(const std::string& why, const char* remedy) {
  throw SetupError(fmt::format(
      "students' code is only run in isolation, and {}\n{} See docs/grading.md#isolation.", why,
      remedy));
}

}  // namespace

void drop_personal_variables(Environment& environment) {
  static const std::set<std::string> kept{"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "LC_ALL",
                                          "TMPDIR"};
  std::erase_if(environment, [](const auto& variable) {
    const std::string& name = variable.first;
    return !kept.contains(name) && !name.starts_with("CUDA_") && name != model::kProfileVariable;
  });
}

Isolation bubblewrap(std::vector<fs::path> secrets) {
  const fs::path bwrap = find_program("bwrap");
  if (bwrap.empty()) {
    refuse("bubblewrap is not installed.",
           "Install it, as with `sudo apt-get install bubblewrap`.");
  }
  if (!UsageWatch::sees_descendants()) {
    refuse("this kernel does not list a process's children, so they cannot be limited.",
           "Use one built with CONFIG_PROC_CHILDREN, as those of the common distributions are.");
  }
  secrets.insert(secrets.end(), {layout().source, layout().build, layout().cache, layout().state,
                                 fs::temp_directory_path()});
  Isolation isolation = [bwrap, mounts = system_mounts(secrets)](Command command,
                                                                 const Access& access) {
    return confined(std::move(command), access, bwrap, mounts);
  };
  const Finished trial = run_to_end(isolation({"/bin/true"}, {}), kProbeLimit);
  if (trial.status != 0) {
    refuse("bubblewrap does not work here: " + trial.output.substr(0, trial.output.find('\n')),
           "It needs unprivileged user namespaces, which an administrator can allow for bwrap "
           "alone.");
  }
  return isolation;
}

}  // namespace overlap
