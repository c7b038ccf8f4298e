#include "common/timeline/escape.h"

#include <fmt/format.h>

#include <boost/locale/encoding_utf.hpp>

namespace overlap {

std::string escaped(std::string_view text, std::size_t most_letters) {
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(std::string(text));
  if (letters.size() > most_letters) letters = letters.substr(0, most_letters - 1) + U'\u2026';
  std::string safe;
  for (const char32_t letter : letters) {
    if ((letter < ' ' && letter != '\n' && letter != '\t' && letter != '\r') || letter == 0xfffe ||
        letter == 0xffff) {
      safe += "&#65533;";
    } else if (letter < ' ' || letter > '~' ||
               std::u32string_view(U"<>&\"'").find(letter) != std::u32string_view::npos) {
      safe += fmt::format("&#{};", static_cast<unsigned>(letter));
    } else {
      safe += static_cast<char>(letter);
    }
  }
  return safe;
}

}  // namespace overlap
