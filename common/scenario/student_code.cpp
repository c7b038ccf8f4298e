#include "common/scenario/student_code.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <climits>

#include "common/recorder/frames.h"

namespace overlap {
namespace {

// Known by name, so that frames are found even while static initialisers run inside dlopen.
std::array<char, PATH_MAX> library_path{};

}  // namespace

StudentCode::StudentCode(const std::string& library) {
  library_path[library.copy(library_path.data(), library_path.size() - 1)] = '\0';
  handle_ = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) throw ScenarioFailure(Cause::kCompileError, dlerror());
}

StudentCode::~StudentCode() { dlclose(handle_); }

void* StudentCode::function(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) {
    throw ScenarioFailure(
        Cause::kMissingWork,
        fmt::format("lab.cu does not define {} with the parameters that lab.h declares.", name));
  }
  return found;
}

std::span<std::uint64_t> StudentCode::find_frames(std::span<std::uint64_t> frames) {
  return library_path[0] == '\0' ? frames.first(0) : frames_in(library_path.data(), frames);
}

}  // namespace overlap
