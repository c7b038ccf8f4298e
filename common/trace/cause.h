// Why a task failed, or why an operation started late. docs/causes.md explains each.
#pragma once

#include <array>

#include "common/trace/names.h"

namespace overlap {

enum class Cause {
  kUnknown,
  // Ordered by the program.
  kStreamOrder,
  kDefaultStream,
  kEventWait,
  // Issued late.
  kHostSync,
  kImplicitSync,
  kPageableCopy,
  kLaunchQueueFull,
  kLaunchBound,
  // Held by the driver or the GPU.
  kLazyLoad,
  kSharedConnection,
  kGridLimit,
  kBehindEarlierGrid,
  kNoSmRoom,
  kCarveout,
  kCopyEngine,
  // Wrong.
  kRace,
  kWrongResult,
  kMissingWork,
  kTaskRule,
  kCudaError,
  kCompileError,
  kCrash,
  kTimeout,
  kMissingFile,
};

template <>
struct Names<Cause> {
  static constexpr auto kAll = std::to_array<std::string_view>({"unknown",
                                                                "stream-order",
                                                                "default-stream",
                                                                "event-wait",
                                                                "host-sync",
                                                                "implicit-sync",
                                                                "pageable-copy",
                                                                "launch-queue-full",
                                                                "launch-bound",
                                                                "lazy-load",
                                                                "shared-connection",
                                                                "grid-limit",
                                                                "behind-earlier-grid",
                                                                "no-sm-room",
                                                                "carveout",
                                                                "copy-engine",
                                                                "race",
                                                                "wrong-result",
                                                                "missing-work",
                                                                "task-rule",
                                                                "cuda-error",
                                                                "compile-error",
                                                                "crash",
                                                                "timeout",
                                                                "missing-file"});
};

// A line of the student's file or the recorded program, or 0 for none.
struct Line {
  int number = 0;
  int file = 0;         // An index into the trace's `files`.
  int called_from = 0;  // Tells apart the uses of a helper function.

  explicit operator bool() const { return number != 0; }
};

}  // namespace overlap
