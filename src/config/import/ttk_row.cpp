#include "config/import/ttk_row.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/import/importer.h"
#include "formats/python_literal.h"

namespace opgauge {
namespace {

// The first four are from the old schema.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kFallbacks = {{
    {"input_shapes", "stc_inputs"},
    {"output_shapes", "stc_outputs"},
    {"input_dtypes", "stc_input_dtypes"},
    {"input_formats", "stc_input_formats"},
    {"output_formats", "output_ori_formats"},
}};

// 4x2 is a whole shape, where 4 is one size.
bool is_crossed(const Node& node) {
  return node.text.find_first_of("xX") != std::string::npos ||
         node.text.find("×") != std::string::npos;
}

}  // namespace

std::string_view TtkRow::text(std::string_view column) const {
  const auto found = columns_.find(column);
  if (found != columns_.end() && found->second < row_.cells.size() &&
      !row_.cells[found->second].empty()) {
    return row_.cells[found->second];
  }
  for (const auto& [name, fallback] : kFallbacks) {
    if (name == column) return text(fallback);
  }
  return {};
}

Node TtkRow::literal(std::string_view column) const {
  std::string cell(text(column));
  // 4*2 alone is a shape. Within brackets it would be arithmetic, which is not evaluated.
  if (column.ends_with("shapes") && cell.find_first_of("([,") == std::string::npos)
    std::ranges::replace(cell, '*', 'x');
  return parse_under(column, [&] { return parse_python_literal(cell); });
}

std::vector<Node> TtkRow::values(std::string_view column) const {
  const Node cell = literal(column);
  return cell.is_blank() ? std::vector<Node>{} : cell.as_list();
}

std::vector<Node> TtkRow::tuples(std::string_view column) const {
  Node cell = literal(column);
  if (cell.is_null()) return {};
  const auto is_entry = [&](const Node& item) {
    return item.is_list() || (column.ends_with("shapes") && is_crossed(item));
  };
  if (cell.is_list() && std::ranges::any_of(cell.items, is_entry)) {
    return std::move(cell.items);
  }
  const bool is_nones = !cell.items.empty() && std::ranges::all_of(cell.items, &Node::is_null);
  if (is_nones) return {Node{}};
  return {std::move(cell)};
}

std::vector<Node> spread(std::vector<Node> entries, size_t count, std::string_view column) {
  if (entries.size() > std::max<size_t>(count, 1)) {
    throw ParseError(
        fmt::format("{} has {} entries, with room for {}", column, entries.size(), count));
  }
  const Node filler = entries.size() == 1 ? entries.front() : Node{};
  entries.resize(count, filler);
  return entries;
}

void require_count(std::string_view column, size_t found, size_t wanted) {
  if (found == wanted) return;
  throw ParseError(fmt::format("{} needs {} entries, and has {}", column, wanted, found));
}

}  // namespace opgauge
