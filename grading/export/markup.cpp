#include "grading/export/markup.h"

#include <fmt/format.h>

#include "common/timeline/escape.h"

namespace overlap {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  body { max-width: 62rem; margin: 0 auto; padding: 1rem; font: 15px/1.5 system-ui, sans-serif; color: #111; background: #fff; overflow-wrap: break-word; }
  h2 { margin-top: 2rem; border-bottom: 1px solid #999; }
  h3 { margin: 1rem 0 .3rem; font-size: 1rem; }
  p, ul { margin: .3rem 0; }
  pre { margin: .4rem 0; padding: .5rem; max-height: 30rem; overflow: auto; font-size: 13px; background: #f4f4f4; }
  svg { max-width: 100%; height: auto; }
  table { display: block; overflow-x: auto; border-collapse: collapse; }
  th, td { padding: .15rem .6rem; text-align: left; border-bottom: 1px solid #ddd; }
  section { margin: .8rem 0; padding-left: .8rem; border-left: 4px solid #b8860b; }
  section h3 { margin-top: 0; }
  section.pass { border-color: #1a7f37; }
  section.fail { border-color: #c62828; }
  .points { float: right; margin-left: 1rem; }
  .notice { padding: .4rem .6rem; background: #fff4ce; }
  .quiet { color: #555; font-size: 13px; }
</style>
)";

}  // namespace

// Piece by piece, so that a program's output keeps its lines and its tabs.
Markup::Markup(const std::string& text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("\n\t\r"), rest.size());
    markup_ += escaped(rest.substr(0, end));
    if (end < rest.size() && rest[end] != '\r') markup_ += rest[end];
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

Markup Markup::trusted(std::string markup) {
  Markup result;
  result.markup_ = std::move(markup);
  return result;
}

Markup& Markup::operator+=(const Markup& more) {
  markup_ += more.markup_;
  return *this;
}

Markup element(std::string_view name, const Markup& contents, const Attributes& attributes) {
  std::string opening(name);
  for (const auto& [key, value] : attributes) {
    opening += fmt::format(R"( {}="{}")", key, escaped(value));
  }
  return Markup::trusted(fmt::format("<{}>{}</{}>", opening, contents.str(), name));
}

Markup styled(std::string_view name, const std::string& style, const Markup& contents) {
  return element(name, contents, {{"class", style}});
}

Markup table_row(const std::vector<Markup>& cells, std::string_view cell_name) {
  Markup row;
  for (const Markup& cell : cells) row += element(cell_name, cell);
  return element("tr", row) + "\n";
}

Markup html_table(const std::vector<Markup>& header, const Markup& rows) {
  return element("table", table_row(header, "th") + rows);
}

Markup titled_list(const Markup& heading, const std::vector<Markup>& items) {
  if (items.empty()) return {};
  Markup list;
  for (const Markup& item : items) list += element("li", item) + "\n";
  return element("h3", heading) + element("ul", list);
}

std::string html_page(const std::string& title, const Markup& body) {
  return fmt::format("{}{}\n{}\n</html>\n", kHead, element("title", title).str(),
                     (element("h1", title) + body).str());
}

}  // namespace overlap
