// A hand-out's note of each file that a release wrote, by which the next tells them from the
// instructor's. It is a file of the repository, so it survives a clone and any rewrite of history.
#pragma once

#include <map>
#include <string>

#include "grading/runner/files.h"

namespace overlap {

// From each path to the fingerprint of what was written there.
using Ledger = std::map<std::string, std::string>;

// Empty if the folder has none. Throws SetupError if it is damaged.
Ledger read_ledger(const fs::path& handout);

Ledger parse_ledger(const std::string& text, const fs::path& file);
std::string ledger_text(const Ledger& ledger);

}  // namespace overlap
