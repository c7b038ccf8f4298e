// The diagnosis of a whole trace, for people and for programs.
#pragma once

#include <string>

#include "common/analysis/delays.h"

namespace overlap {

// The root causes, the remarks, and whether there is anything to fix.
std::string causes_text(const Recording& recording, const Delays& delays);

// A heading, the timeline and the causes.
std::string explanation_text(const Recording& recording, const Delays& delays);

// docs/explain.md describes it.
std::string explanation_json(const Recording& recording, const Delays& delays);

}  // namespace overlap
