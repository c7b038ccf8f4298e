// A student's file, as every command reads it.
#pragma once

#include <filesystem>
#include <string>

namespace overlap {

inline constexpr std::size_t kLargestSource = 1 << 20;

// Byte for byte, except that UTF-16 becomes UTF-8: nvcc cannot read it. A file past the limit comes
// back cut, but still past it. Throws SetupError.
std::string read_source(const std::filesystem::path& file);

}  // namespace overlap
