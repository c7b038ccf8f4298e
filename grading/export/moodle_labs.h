// Which of a term's labs a Moodle worksheet is for. The worksheet itself does not say.
#pragma once

#include <set>

#include "grading/export/gradebook.h"

namespace overlap {

// "5567" for "Participant 5567".
std::string number_at_end(std::string_view text);

// `participants` are the worksheet's numbers. Throws SetupError if only --column can tell.
std::vector<std::size_t> labs_of_worksheet(const std::set<std::string>& participants,
                                           const ClassRecord& record, const ColumnChoices& choices);

}  // namespace overlap
