#include "config/import/ttk_attributes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr std::array kColumns = {"attributes",  "attributes1", "attributes2", "attributes3",
                                 "attributes4", "attributes5", "attributes6", "attributes7",
                                 "attributes8", "attributes9"};

// Our name for an argument, and one from a header or a kernel's definition.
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
