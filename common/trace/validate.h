#pragma once

#include "common/trace/trace.h"

namespace overlap {

// Throws TraceError unless every index points at a record, so that readers need not check.
void validate(const Trace& trace);

}  // namespace overlap
