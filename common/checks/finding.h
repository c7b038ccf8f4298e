#pragma once

#include <array>
#include <string>

#include "common/trace/cause.h"

namespace overlap {

enum class Status { kPass, kFail, kSkipped, kInconclusive };

template <>
struct Names<Status> {
  static constexpr auto kAll =
      std::to_array<std::string_view>({"pass", "fail", "skipped", "inconclusive"});
};

// What became of a claim about a trace.
struct Finding {
  Status status = Status::kPass;
  std::string message;  // What was observed; on a failure, also what was expected.
  Cause cause = Cause::kUnknown;
  Line line;
  std::string reason;  // What happened at `line`.

  [[nodiscard]] bool holds() const { return status == Status::kPass; }
};

inline Finding passed(std::string observed = {}) { return {Status::kPass, std::move(observed)}; }

inline Finding failed(Cause cause, std::string message, Line line = {}, std::string reason = {}) {
  return {Status::kFail, std::move(message), cause, line, std::move(reason)};
}

// One named check, which is a doctest case.
struct CheckResult {
  std::string task;
  std::string name;
  Finding finding;
  std::string scenario;  // The last that it looked at.
};

}  // namespace overlap
