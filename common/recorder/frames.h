#pragma once

#include <cstdint>
#include <span>

namespace overlap {

// Writes the part of this thread's stack that lies in one loaded file, and returns the used part
// of `frames`. An empty path means the program itself. It does not allocate, so a signal handler
// can call it.
std::span<std::uint64_t> frames_in(const char* path, std::span<std::uint64_t> frames);

}  // namespace overlap
