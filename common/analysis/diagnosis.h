// Why work started late. Knows no lab, and says `unknown` where the trace holds no evidence.
#pragma once

#include <span>
#include <string>

#include "common/analysis/order.h"
#include "common/analysis/recording.h"

namespace overlap {

// A launch that nothing holds back starts well within this.
inline constexpr Nanos kShortestWait = 50 * kMicrosecond;

// Far more than any program keeps queued by chance, and fewer than any queue was seen to hold.
inline constexpr int kDeepQueue = 200;

struct Diagnosis {
  Cause cause = Cause::kUnknown;
  Line line;
  std::string message;
  int culprit = kNone;  // The step that did the holding.
};

// For work that started late, with no evidence of why.
Diagnosis unexplained(const std::string& what, Line line = {});

// The cause, if it was this call that kept the host waiting.
Cause cause_of_wait(const Call& call);

// What in the program put the path's last step after its first.
Diagnosis explain_order(const Recording& recording, std::span<const Hop> path);

// What made the host wait in `wait`, a step that is on the host, until `step` had ended.
Diagnosis explain_host_wait(const Recording& recording, int step, int wait);

// Why `late` did not run beside `residents`: the program's order, the host, or the GPU.
Diagnosis explain_absence(const Recording& recording, std::span<const int> residents, int late);

}  // namespace overlap
