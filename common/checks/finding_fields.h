// How a lab's checks report to the runner.
#pragma once

#include "common/checks/finding.h"
#include "common/trace/trace_fields.h"

namespace overlap {

void fields(CheckResult& result, auto& visit) {
  visit("task", result.task);
  visit("name", result.name);
  visit("scenario", result.scenario);
  visit("status", result.finding.status);
  visit("message", result.finding.message);
  visit("cause", result.finding.cause, Cause::kUnknown);
  fields(result.finding.line, visit);
  visit("reason", result.finding.reason);
}

}  // namespace overlap
