#pragma once

#include <string>
#include <string_view>

namespace overlap {

// As ASCII that is safe in XML and HTML, in an element or a quoted attribute. XML has no way to
// write most control characters, so they become U+FFFD. Bytes that are not UTF-8 are left out.
std::string escaped(std::string_view text, std::size_t most_letters = std::string_view::npos);

}  // namespace overlap
