#include "config/import/ttk_row.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/names.h"
#include "base/text.h"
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

namespace {

constexpr std::array kColumns = {"attributes",  "attributes1", "attributes2", "attributes3",
                                 "attributes4", "attributes5", "attributes6", "attributes7",
                                 "attributes8", "attributes9"};

// Each pair has our name for an argument, and a name from a header or a kernel's definition.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kSynonyms = {{
    {"self", "selfRef"},
    {"self", "x"},
    {"self", "x1"},
    {"self", "start"},
    {"other", "x2"},
    {"end", "stop"},
    {"steps", "num"},
}};

bool names(const std::string& key, const Argument& argument) {
  return is_same_name(key, argument.name) || std::ranges::any_of(kSynonyms, [&](const auto& pair) {
           return pair.first == argument.name && is_same_name(key, pair.second);
         });
}

Number only_value(const Node& node) {
  if (node.is_list() && node.items.size() == 1) return only_value(node.items.front());
  return parse_number(node.as_text());
}

}  // namespace

TtkAttributes::TtkAttributes(const TtkRow& row) {
  for (const char* column : kColumns) {
    const Node dict = row.literal(column);
    if (dict.is_blank()) continue;
    parse_under(column, [&] {
      if (!dict.is_map()) throw ParseError("it must be a dict, such as {'weight': 0.5}");
      std::map<std::string, Node> merged;
      for (size_t i = 0; i < dict.items.size(); i += 2) {
        const std::string& key = dict.items[i].as_text();
        if (merged.emplace(key, dict.items[i + 1]).second) continue;
        throw ParseError(fmt::format("{} is given twice", quote(key)));
      }
      merged.merge(values_);
      values_ = std::move(merged);
    });
  }
}

std::optional<Number> TtkAttributes::take(const Argument& argument) {
  const auto names_it = [&](const auto& entry) { return names(entry.first, argument); };
  const auto found = std::ranges::find_if(values_, names_it);
  if (found == values_.end()) return std::nullopt;
  return parse_under(fmt::format("attributes: {}", argument.name), [&] {
    const Number value = only_value(found->second);
    if (std::erase_if(values_, names_it) > 1) throw ParseError("it is given under two names");
    return value;
  });
}

void TtkAttributes::warn_of_the_rest(Importer& importer) const {
  for (const auto& entry : values_) {
    importer.warn(fmt::format("the attribute {} is ignored", quote(entry.first)));
  }
}

}  // namespace opgauge
