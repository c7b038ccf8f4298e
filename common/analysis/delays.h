// The diagnosis of a whole trace: what each late operation waited for, and the few root causes.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/analysis/diagnosis.h"
#include "common/analysis/residency.h"

namespace overlap {

// A trace cannot tell which work is independent. So a wait counts as avoidable only where CUDA
// added it unasked, or where the program shows that it hoped for overlap.
enum class DelayKind { kAvoidable, kCapacity, kIntended };

template <>
struct Names<DelayKind> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"avoidable", "capacity", "intended"});
};

// All the waits that have one cause, at one place in the program.
struct Delay {
  DelayKind kind;
  Diagnosis diagnosis;  // Of the first of them.
  int step;             // The first that waited.
  int operations = 0;
  Nanos lost = 0;  // The time in which at least one of them was waiting.
};

struct Wait {
  Cause cause = Cause::kUnknown;
  int culprit = kNone;
  Interval during{0, 0};  // Empty if the operation did not start late.
};

struct Delays {
  std::vector<Wait> waits;    // For each operation, its longest.
  std::vector<Delay> ranked;  // By kind, then by the time lost. Without those too small to matter.
  std::vector<std::string> remarks;
  Nanos span = 0;  // From the first operation's start to the last one's end.
  Nanos busy = 0;  // The part of that in which anything ran.
  int peak_kernels = 0;

  [[nodiscard]] bool anything_to_fix() const {
    return !ranked.empty() && ranked.front().kind == DelayKind::kAvoidable;
  }
};

Delays find_delays(const Recording& recording);

}  // namespace overlap
