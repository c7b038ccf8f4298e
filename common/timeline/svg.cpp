#include "common/timeline/svg.h"

#include <fmt/format.h>

#include <cmath>

#include "common/timeline/escape.h"

namespace overlap {

constexpr std::size_t kLongestTip = 400;

void Svg::box(Point corner, int width, int height, std::string_view fill, std::string_view tip) {
  shapes_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}")", corner.x,
                         corner.y, width, height, fill);
  if (height < 4) shapes_ += R"( stroke="none")";  // An outline would hide the colour.
  shapes_ +=
      tip.empty() ? "/>\n" : fmt::format("><title>{}</title></rect>\n", escaped(tip, kLongestTip));
}

void Svg::rule(Point top, int height) {
  shapes_ += fmt::format(R"(<path d="M{} {}v{}" stroke="#ccc"/>)", top.x, top.y, height) + '\n';
}

void Svg::dots(Point left, int width) {
  shapes_ += fmt::format(R"(<path d="M{} {}h{}" stroke-width="1" stroke-dasharray="1 3"/>)", left.x,
                         left.y, width) +
             '\n';
}

void Svg::arrow(Point from, Point to) {
  const double angle = std::atan2(to.y - from.y, to.x - from.x);
  const auto barb = [&](double turn) {
    return fmt::format("{} {}", to.x - std::lround(6 * std::cos(angle + turn)),
                       to.y - std::lround(6 * std::sin(angle + turn)));
  };
  shapes_ += fmt::format(R"(<path d="M{} {}L{} {}M{}L{} {}L{}" stroke-width="1.2"/>)", from.x,
                         from.y, to.x, to.y, barb(-0.5), to.x, to.y, barb(0.5)) +
             '\n';
}

void Svg::text(Point left, int width, std::string_view words) {
  if (width < kLetterWidth) return;
  texts_ += fmt::format(R"(<text x="{}" y="{}">{}</text>)", left.x, left.y + 4,
                        escaped(words, width / kLetterWidth)) +
            '\n';
}

std::string Svg::finish(int width, int height, std::string_view description) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}">
<rect width="{0}" height="{1}" rx="6" fill="#fff"/>
<g fill="none" stroke="#333" stroke-width="0.6">
{3}</g>
<g fill="#111" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="11" pointer-events="none">
{4}</g>
</svg>
)",
      width, height, escaped(description, kLongestTip), shapes_, texts_);
}

}  // namespace overlap
