// What a lab's folder holds besides its manifest.
#pragma once

#include <set>

#include "grading/runner/manifest.h"

namespace overlap {

// The headers beside `source` that it includes, directly or not.
std::set<fs::path> headers_beside(const fs::path& source);

// Every starter that the lab has now, or that `handout` has released from this course. A student's
// repository keeps the first that it was given.
std::vector<std::string> known_starters(const Lab& lab);
void remember_starter(const Lab& lab);

}  // namespace overlap
