// The few shapes that a timeline is drawn with. Whatever text they are given stays text.
#pragma once

#include <string>
#include <string_view>

namespace overlap {

class Svg {
 public:
  static constexpr int kLetterWidth = 7;  // At most, in the picture's monospaced font.

  struct Point {
    int x;
    int y;
  };

  void box(Point corner, int width, int height, std::string_view fill, std::string_view tip = "");
  void rule(Point top, int height);
  void dots(Point left, int width);
  void arrow(Point from, Point to);
  // `left` is halfway up the first letter. What does not fit in `width` is cut off.
  void text(Point left, int width, std::string_view words);

  // `description` is what a screen reader says.
  [[nodiscard]] std::string finish(int width, int height, std::string_view description) const;

 private:
  std::string shapes_;
  std::string texts_;  // Drawn last, so that no shape hides them.
};

}  // namespace overlap
