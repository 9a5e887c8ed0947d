#include "config/import/ttk_tensors.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "config/import/row_case.h"

namespace opgauge {
namespace {

bool holds_values(const Node& entry) { return entry.is_list(); }
bool holds_tuples(const Node& entry) { return std::ranges::any_of(entry.items, &Node::is_list); }

}  // namespace

TtkTensors::TtkTensors(const Op& op, const std::vector<std::string>& names,
                       std::vector<Node> shapes, const char* column) {
  const auto is_a_list = [&](const std::string& name) {
    const std::optional<size_t> i = op.find(name);
    return i && op.arguments[*i].starts_a_list();
  };
  // Without the further level, the only list takes the entries that the other parameters leave.
  const bool may_be_flat = std::ranges::count_if(names, is_a_list) == 1;
  const size_t spare = may_be_flat ? std::max(shapes.size(), names.size()) - names.size() : 0;
  size_t entry = 0;
  for (const std::string& name : names) {
    if (entry == shapes.size()) break;
    if (!is_a_list(name) || shapes[entry].is_null()) {
      tensors_.push_back({name, shapes[entry], entry});
      lengths_.push_back(0);
      ++entry;
      continue;
    }
    const bool is_nested = holds_tuples(shapes[entry]);
    const size_t length = is_nested ? shapes[entry].items.size() : spare + 1;
    parse_under(column, [&] { require_list_length(length); });
    for (size_t k = 0; k < length; ++k) {
      tensors_.push_back({op.arguments[*op.find(name) + k].name,
                          is_nested ? shapes[entry].items[k] : shapes[entry + k],
                          is_nested ? entry : entry + k, k == 0 ? length : 0});
    }
    lengths_.push_back(length);
    entry += is_nested ? 1 : length;
  }
  require_count(column, shapes.size(), entry);
}

std::vector<Node> TtkTensors::flatten(std::vector<Node> entries, bool (*is_nested)(const Node&),
                                      const char* column) const {
  if (entries.size() > lengths_.size()) return spread(std::move(entries), tensors_.size(), column);
  entries = spread(std::move(entries), lengths_.size(), column);
  std::vector<Node> flat;
  for (size_t k = 0; k < entries.size(); ++k) {
    const bool is_split = lengths_[k] > 0 && is_nested(entries[k]);
    std::ranges::move(spread(is_split ? entries[k].items : std::vector{entries[k]},
                             std::max<size_t>(lengths_[k], 1), column),
                      std::back_inserter(flat));
  }
  return flat;
}

std::vector<Node> TtkTensors::values(const TtkRow& row, const char* column) const {
  return flatten(row.values(column), holds_values, column);
}

std::vector<Node> TtkTensors::tuples(const TtkRow& row, const char* column) const {
  return flatten(row.tuples(column), holds_tuples, column);
}

// Dtypes have no default, so a list of them is never padded.
std::vector<Node> TtkTensors::dtypes(const TtkRow& row, const char* column) const {
  const size_t count = row.values(column).size();
  if (count != 1 && count != tensors_.size()) require_count(column, count, lengths_.size());
  return values(row, column);
}

// These formats only name the axes of a row-major tensor.
std::vector<Node> TtkTensors::plain_formats(const TtkRow& row, const char* column) const {
  static const auto plain = split("nd nc ncl nchw nhwc hwcn ncdhw ndhwc dhwcn", " ");
  std::vector<Node> formats = values(row, column);
  for (const Node& format : formats) {
    if (format.is_null() || std::ranges::count(plain, lower(format.text)) > 0) continue;
    throw ParseError(fmt::format("{}: unsupported format {}", column, quote(format.text)));
  }
  return formats;
}

}  // namespace opgauge
