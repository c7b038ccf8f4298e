// What a lab's checks.cpp includes. Name each case "<task>: <claim>". A student is shown the
// first case that fails, so put the more basic claims first.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "common/analysis/residency.h"
#include "common/checks/claims.h"

namespace overlap {

// Keeps the finding for the current case's report, and returns whether it holds.
bool report(const Finding& finding);

// The recording of a scenario. Ends the case, as failed, unless the scenario ran cleanly.
const Recording& recorded(const std::string& scenario);

// The first run of a job. Ends the case, as failed, if it never ran.
const Execution& execution_of(const Recording& recording, std::string_view job);

// Values that the scenario noted.
const std::vector<std::int64_t>& noted(const Recording& recording, const std::string& name);

}  // namespace overlap

// Ends the case unless the finding holds.
#define CLAIM(...) REQUIRE(::overlap::report(__VA_ARGS__))
