#include "report/html/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/assets.h"
#include "base/text.h"
#include "formats/json.h"

namespace opgauge {
namespace {

// Nearly every cell is plain, and this test is far quicker than escaping.
bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return c >= ' ' && c <= '~' && c != '<' && c != '>' && c != '&' && c != '"' && c != '\\';
  });
}

std::string escape_line(std::string_view line) {
  std::string text = printable(line);
  // XML forbids the last two characters, though they are valid UTF-8.
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\xEF\xBF\xBE", "?"},
                                 {"\xEF\xBF\xBF", "?"}}) {
    text = replace_all(std::move(text), from, to);
  }
  return text;
}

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

std::string PageWriter::opening(std::string_view title, const std::vector<TableColumn>& columns) {
  std::vector<std::string> described;
  described.reserve(columns.size());
  for (const TableColumn& column : columns) {
    described.push_back(fmt::format(R"({{"name":{},"isNumber":{}}})", script_string(column.name),
                                    column.is_number));
  }
  return fmt::format(
      fmt::runtime(assets().at("opening.html")), fmt::arg("title", escape_markup(title)),
      fmt::arg("style", assets().at("page.css")), fmt::arg("columns", join(described, ",")));
}

std::string PageWriter::row(RowCells cells) {
  std::string json = "[";
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) json += ',';
    json += i < above_.size() && cells[i] == above_[i] ? "0" : script_string(cells[i]);
  }
  above_ = std::move(cells);
  return json + "]\n";
}

std::string PageWriter::closing(const PageTop& top, std::initializer_list<std::string_view> scripts,
                                const std::string& constants) {
  std::string code = constants;
  for (const char* name : {"dom.js", "rows.js", "query.js", "table.js", "plot.js"})
    code += assets().at(name);
  for (const std::string_view name : scripts) code += assets().at(name);
  std::pair<const char*, const char*> heading{"plain", "History"};
  if (top.passed) heading = {*top.passed ? "good" : "bad", *top.passed ? "Passed" : "Failed"};
  return fmt::format(fmt::runtime(assets().at("closing.html")), fmt::arg("tone", heading.first),
                     fmt::arg("verdict", heading.second),
                     fmt::arg("title", escape_markup(top.title)),
                     fmt::arg("lists", list("errors", top.errors) + list("summary", top.summary) +
                                           list("warnings", top.warnings)),
                     fmt::arg("facts", fact_items(top.facts)), fmt::arg("code", code));
}

std::string fact_items(const Facts& facts) {
  std::string html;
  for (const auto& [name, value] : facts)
    html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escape_markup(name), escape_markup(value));
  return html;
}

std::string script_string(std::string_view text) {
  if (is_plain(text)) return std::string(1, '"').append(text) + '"';
  const std::string json = Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  return replace_all(json, "<", "\\u003c");
}

std::string escape_markup(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string escaped;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    escaped += escape_line(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return escaped + escape_line(text);
}

}  // namespace opgauge
