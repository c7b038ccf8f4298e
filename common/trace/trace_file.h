// Traces on disk: JSON Lines, one record a line.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <stdexcept>

#include "common/trace/trace.h"

namespace overlap {

inline constexpr int kTraceVersion = 1;

struct TraceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void write_trace(const Trace& trace, std::ostream& out);
void save_trace(const Trace& trace, const std::filesystem::path& file);

// Both throw TraceError if the input is truncated, inconsistent, newer, or not a trace.
Trace read_trace(std::istream& in);
Trace load_trace(const std::filesystem::path& file);

}  // namespace overlap
