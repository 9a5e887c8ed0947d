#include "config/commas.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace opgauge {
namespace {

constexpr const char* kDigits = "0123456789";

// These are the lengths of the runs of digits on either side of a comma.
struct Surroundings {
  size_t before;
  size_t after;
};

Surroundings surroundings_of(const std::string& text, size_t comma) {
  const size_t start = comma == 0 ? 0 : text.find_last_not_of(kDigits, comma - 1) + 1;
  const size_t end = std::min(text.find_first_not_of(kDigits, comma + 1), text.size());
  return {comma - start, end - comma - 1};
}

}  // namespace

std::string settle_commas(const Key& key, std::string text, bool has_decimal_commas) {
  if (text.find(',') == std::string::npos) return text;
  const bool is_sizes = key.takes_sizes;
  const bool is_enclosed = unwrap(text).has_value();
  const bool has_spaced_commas = text.find(", ") != std::string::npos;
  // The commas of an inner list, or of a call such as normal(0,1), are left to its own parser.
  if (text.find_first_of("[(", 1) != std::string::npos) return text;
  // Brackets mark a list, unless it has commas of both kinds.
  if (is_enclosed && !has_spaced_commas && (is_sizes || !has_decimal_commas)) return text;

  const std::string original = text;
  const bool has_points = text.find('.') != std::string::npos;
  const bool is_lone = std::ranges::count(text, ',') == 1 && !is_enclosed;
  for (size_t at = text.find(','); at != std::string::npos; at = text.find(',', at + 1)) {
    const auto [before, after] = surroundings_of(text, at);
    if (before == 0 || after == 0 || (is_sizes && (before > 3 || after != 3))) continue;
    if (is_sizes || !has_decimal_commas || !(is_lone || has_spaced_commas) || has_points) {
      throw ParseError(
          fmt::format("{} under {} may be one number or several; write a number without a comma, "
                      "or put a space after each comma of a list",
                      quote(original), quote(key.name)));
    }
    text[at] = '.';
  }
  return text;
}

}  // namespace opgauge
