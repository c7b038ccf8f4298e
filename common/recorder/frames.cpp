#include "common/recorder/frames.h"

#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace overlap {
namespace {

struct LoadedFile {
  const char* path;
  std::uintptr_t base = 0;
  std::uintptr_t end = 0;
};

int measure_if_wanted(dl_phdr_info* candidate, std::size_t /*size*/, void* wanted) {
  auto& [path, base, end] = *static_cast<LoadedFile*>(wanted);
  if (std::strcmp(candidate->dlpi_name, path) != 0) return 0;
  base = candidate->dlpi_addr;
  for (const auto& segment : std::span(candidate->dlpi_phdr, candidate->dlpi_phnum)) {
    end = std::max<std::uintptr_t>(end, base + segment.p_vaddr + segment.p_memsz);
  }
  return 1;
}

}  // namespace

std::span<std::uint64_t> frames_in(const char* path, std::span<std::uint64_t> frames) {
  std::array<void*, 32> stack{};
  const int depth = backtrace(stack.data(), stack.size());
  LoadedFile file{path};
  dl_iterate_phdr(measure_if_wanted, &file);
  std::size_t used = 0;
  for (void* frame : std::span(stack).first(depth)) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    if (address > file.base && address < file.end && used < frames.size()) {
      frames[used++] = address - file.base - 1;  // A return address is just past its call.
    }
  }
  return frames.first(used);
}

}  // namespace overlap
