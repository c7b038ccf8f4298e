// Text for a terminal or a pipe.
#pragma once

#include <string>
#include <string_view>

namespace overlap {

enum class Colour { kRed = 31, kGreen = 32, kYellow = 33, kDim = 2, kBold = 1 };

// Plain text if standard output is no terminal, or NO_COLOR is set.
std::string coloured(Colour colour, std::string_view text);

// Columns to fill: the terminal's, but no more than is pleasant to read.
int text_width();

// Control characters become visible, so that a student's output cannot drive the terminal.
std::string printable(std::string_view text);

// Refills `text` to `width` columns. Every line is indented, and ends in a newline.
std::string wrapped(std::string_view text, int indent, int width = text_width());

// Puts `prefix` before each line, and keeps the lines as they are.
std::string prefixed(std::string_view text, std::string_view prefix);

}  // namespace overlap
