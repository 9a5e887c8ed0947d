#include "config/import/ttk_attributes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr std::array kColumns = {"attributes",  "attributes1", "attributes2", "attributes3",
                                 "attributes4", "attributes5", "attributes6", "attributes7",
                                 "attributes8", "attributes9"};

// Each pair has our name for an argument, and the name that most kernels have for it. These also
// hold for a row that names an entry point, and so has no alias to rename its attributes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kSynonyms = {{
    {"self", "x"},
    {"input", "x"},
    {"self", "x1"},
    {"self", "start"},
    {"other", "x2"},
    {"end", "stop"},
    {"steps", "num"},
}};

std::optional<Number> as_number(const std::string& text) {
  try {
    return parse_number(text);
  } catch (const ParseError&) {
    return std::nullopt;
  }
}

bool agrees(const Node& value, const std::string& wanted) {
  // A file may write 1/6 with six digits. The margin is relative, so only 0 agrees with 0.
  constexpr Number kMargin = 2e-6;
  if (value.is_blank()) return true;
  const std::optional<Number> a = as_number(value.text);
  const std::optional<Number> b = as_number(wanted);
  if (!a || !b || std::isnan(*b)) return lower(value.text) == lower(wanted);
  return *a == *b || (std::isfinite(*b) && std::abs(*a - *b) <= kMargin * std::abs(*b));
}

}  // namespace

Node only_value(const Node& node) {
  return node.is_list() && node.items.size() == 1 ? only_value(node.items.front()) : node;
}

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

OptionalError TtkAttributes::disagreement(const KernelAlias& alias) const {
  for (const auto& [condition, wanted] : alias.when) {
    for (const auto& [key, node] : values_) {
      const Node value = only_value(node);
      if (!is_same_name(key, condition) || agrees(value, wanted)) continue;
      return fmt::format("{} is {}", condition, value.is_text() ? quote(value.text) : "a list");
    }
  }
  return std::nullopt;
}

Node TtkAttributes::peek(std::string_view name) const {
  for (const auto& [key, value] : values_) {
    if (is_same_name(key, name)) return only_value(value);
  }
  return {};
}

void TtkAttributes::adopt(const KernelAlias& alias) {
  const auto drop = [&](std::string_view name) {
    std::erase_if(values_, [&](const auto& entry) { return is_same_name(entry.first, name); });
  };
  for (const auto& condition : alias.when) drop(condition.first);
  for (const auto& value : alias.reads) drop(value.first);
  for (const auto& operand : alias.transposed) drop(operand.second);
  if (!alias.channels.empty()) drop(kDataFormat);
  renames_ = alias.attributes;
}

// A rename comes before an argument's own name, and that name comes before any synonym.
bool TtkAttributes::names(const std::string& key, const Op& op, const Argument& argument) const {
  for (const auto& [attribute, name] : renames_) {
    if (is_same_name(attribute, key)) return name == argument.name;
  }
  for (const Argument& other : op.arguments) {
    if (is_same_name(key, other.name)) return other.name == argument.name;
  }
  if (is_same_name(key, argument.name + "Ref") || is_same_name(key, argument.name + "Optional") ||
      is_same_name(key + "Optional", argument.name)) {
    return true;
  }
  return std::ranges::any_of(kSynonyms, [&](const auto& pair) {
    return pair.first == argument.name && is_same_name(key, pair.second);
  });
}

std::optional<Node> TtkAttributes::take(const Op& op, const Argument& argument) {
  const auto names_it = [&](const auto& entry) { return names(entry.first, op, argument); };
  const auto found = std::ranges::find_if(values_, names_it);
  if (found == values_.end()) return std::nullopt;
  Node value = found->second;
  if (std::erase_if(values_, names_it) == 1) return value;
  throw ParseError(fmt::format("attributes: {}: it is given under two names", argument.name));
}

void TtkAttributes::warn_of_the_rest(Importer& importer) const {
  for (const auto& entry : values_) {
    importer.warn(fmt::format("the attribute {} is ignored", quote(entry.first)));
  }
}

}  // namespace opgauge
