#include "report/html/page.h"

#include <fmt/format.h>

#include <span>

#include "base/text.h"
#include "report/html/assets.h"
#include "report/html/markup.h"

namespace opgauge {
namespace {

// A long list is folded, so that it does not bury the rest of the page.
std::string list(const char* kind, std::span<const std::string> lines) {
  constexpr size_t kMostShown = 12;
  const auto items = [&](std::span<const std::string> part) {
    std::string html;
    for (const std::string& line : part) html += fmt::format("<li>{}</li>\n", escape_markup(line));
    return fmt::format("<ul class=\"{}\">\n{}</ul>\n", kind, html);
  };
  if (lines.empty()) return "";
  if (lines.size() <= kMostShown) return items(lines);
  return fmt::format("{}<details><summary>{} more</summary>\n{}</details>\n",
                     items(lines.first(kMostShown)), lines.size() - kMostShown,
                     items(lines.subspan(kMostShown)));
}

}  // namespace

std::string page_opening(std::string_view title,
                         const std::vector<ComparisonTable::Column>& columns) {
  std::vector<std::string> described;
  described.reserve(columns.size());
  for (const ComparisonTable::Column& column : columns) {
    described.push_back(fmt::format(R"({{"name":{},"isNumber":{}}})", script_string(column.name),
                                    column.is_number));
  }
  return fmt::format(fmt::runtime(asset("opening.html")), fmt::arg("title", escape_markup(title)),
                     fmt::arg("style", asset("page.css")),
                     fmt::arg("columns", join(described, ",")));
}

std::string PageRows::encode(std::vector<std::string> cells) {
  std::string json = "[";
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) json += ',';
    json += i < above_.size() && cells[i] == above_[i] ? "0" : script_string(cells[i]);
  }
  above_ = std::move(cells);
  return json + "]\n";
}

std::string page_scripts(std::initializer_list<std::string_view> names) {
  std::string code;
  for (const char* name : {"dom.js", "rows.js", "query.js", "table.js", "plot.js"})
    code += asset(name);
  for (const std::string_view name : names) code += asset(name);
  return code;
}

std::string page_closing(const PageTop& top, const std::string& code) {
  std::string facts;
  for (const auto& [name, value] : top.facts) {
    facts += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escape_markup(name), escape_markup(value));
  }
  return fmt::format(
      fmt::runtime(asset("closing.html")), fmt::arg("tone", top.passed ? "good" : "bad"),
      fmt::arg("verdict", top.passed ? "Passed" : "Failed"),
      fmt::arg("title", escape_markup(top.title)),
      fmt::arg("lists", list("objections", top.errors) + list("summary", top.summary) +
                            list("warnings", top.warnings)),
      fmt::arg("facts", facts), fmt::arg("code", code));
}

}  // namespace opgauge
