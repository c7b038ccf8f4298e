#include "common/scenario/student_code.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstring>

namespace overlap {
namespace {

// Known by name, so that frames are found even while static initialisers run inside dlopen.
std::array<char, PATH_MAX> library_path{};

struct Range {
  std::uintptr_t base = 0;
  std::uintptr_t end = 0;
};

Range loaded_range() {
  Range range;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* data) {
        if (library_path[0] == '\0' || std::strcmp(library->dlpi_name, library_path.data()) != 0) {
          return 0;
        }
        auto& [base, end] = *static_cast<Range*>(data);
        base = library->dlpi_addr;
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          end = std::max<std::uintptr_t>(end, base + segment.p_vaddr + segment.p_memsz);
        }
        return 1;
      },
      &range);
  return range;
}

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
  std::array<void*, 48> stack{};
  const int depth = backtrace(stack.data(), stack.size());
  const Range range = loaded_range();
  std::size_t used = 0;
  for (void* frame : std::span(stack).first(depth)) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    if (address > range.base && address < range.end && used < frames.size()) {
      frames[used++] = address - range.base - 1;  // A return address is just past its call.
    }
  }
  return frames.first(used);
}

}  // namespace overlap
