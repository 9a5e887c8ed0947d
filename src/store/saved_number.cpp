#include "store/saved_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {
namespace {

// A grouped number looks like 12,345,678.
bool is_grouped(std::string_view whole, char separator) {
  if (whole.starts_with('-')) whole.remove_prefix(1);
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole.front() == '0') return false;
  for (size_t i = 0; i < whole.size(); ++i) {
    if ((whole.size() - i) % 4 == 0 ? whole[i] != separator : !is_digit(whole[i])) return false;
  }
  return true;
}

// The result has a decimal point and no groups. It is empty if the other mark forms no groups.
std::optional<std::string> respell(std::string_view text, char decimal) {
  const char separator = decimal == '.' ? ',' : '.';
  std::string plain(text);
  if (const size_t last = text.rfind(separator); last != std::string_view::npos) {
    const std::string_view whole = text.substr(0, text.find(decimal));
    if (last >= whole.size() || !is_grouped(whole, separator)) return std::nullopt;
    std::erase(plain, separator);
  }
  if (std::ranges::count(plain, decimal) > 1) return std::nullopt;
  std::ranges::replace(plain, decimal, '.');
  return plain;
}

std::optional<double> to_double(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && stop == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

DecimalMark decimal_mark_shown_by(std::string_view text) {
  const size_t last = text.find_last_of(".,");
  if (last == std::string_view::npos || is_grouped(text, text[last])) return DecimalMark::kUnknown;
  return text[last] == ',' ? DecimalMark::kComma : DecimalMark::kPoint;
}

std::string normalise_number(std::string_view text, DecimalMark mark) {
  const std::string_view bare = text.substr(text.starts_with('+') ? 1 : 0);
  const std::optional<std::string> by_point = respell(bare, '.');
  const std::optional<std::string> by_comma = respell(bare, ',');
  if (by_point && by_comma && by_point != by_comma) {
    // In a file of decimal commas, 1.024 may be a group or a cell that the spreadsheet left alone.
    const bool has_comma = bare.find(',') != std::string_view::npos;
    if (mark == (has_comma ? DecimalMark::kUnknown : DecimalMark::kComma)) {
      throw ParseError(
          fmt::format("{} may be {} or {}; save the file without thousands separators, "
                      "and with one kind of decimal mark",
                      quote(text), *by_point, *by_comma));
    }
  }
  const bool takes_comma = by_comma && (mark == DecimalMark::kComma || !by_point);
  std::string plain = (takes_comma ? by_comma : by_point).value_or("");
  const std::optional<double> value = to_double(plain);
  if (!value) throw ParseError(quote(text) + " is not a number");
  // A seed has more digits than a double holds.
  if (std::ranges::all_of(plain, is_digit) && plain.front() != '0') return plain;
  std::string usual = fmt::format("{:.6g}", *value);
  return to_double(usual) == value ? usual : fmt::format("{}", *value);
}

}  // namespace opgauge
