#include "grading/cli/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace overlap {

std::string coloured(Colour colour, std::string_view text) {
  const char* no_colour = std::getenv("NO_COLOR");
  if (isatty(STDOUT_FILENO) == 0 || (no_colour != nullptr && *no_colour != '\0')) {
    return std::string(text);
  }
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text);
}

int text_width() {
  constexpr int kWidest = 100;
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return kWidest;
  return std::clamp<int>(size.ws_col, 40, kWidest);
}

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == '\r' && next == '\n') continue;
    if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // The second range of controls, in UTF-8.
      safe += fmt::format("\\x{:02x}", next);
      ++i;
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += text[i];
    }
  }
  return safe;
}

std::string wrapped(std::string_view text, int indent, int width) {
  std::istringstream words(printable(text));
  std::string result;
  std::string line;
  const auto end_line = [&] {
    if (!line.empty()) result += std::string(indent, ' ') + line + '\n';
    line.clear();
  };
  for (std::string word; words >> word;) {
    if (indent + std::ssize(line) + 1 + std::ssize(word) > width) end_line();
    line += (line.empty() ? "" : " ") + word;
  }
  end_line();
  return result;
}

std::string prefixed(std::string_view text, std::string_view prefix) {
  std::istringstream lines(printable(text));
  std::string result;
  for (std::string line; std::getline(lines, line);) result += fmt::format("{}{}\n", prefix, line);
  return result;
}

}  // namespace overlap
