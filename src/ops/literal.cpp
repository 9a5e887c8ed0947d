#include "ops/literal.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>

#include "base/text.h"

namespace opgauge {
namespace {

constexpr std::string_view kEmptyArray = "empty";
constexpr std::string_view kSameDtype = "same";

// A vendor's file gives a dtype by its code.
DType parse_dtype_or_code(std::string_view text) {
  for (const DType dtype : all_dtypes()) {
    if (text == std::to_string(acl_code_of(dtype))) return dtype;
  }
  return parse_dtype(text);
}

Literal parse_string(std::string_view text) {
  constexpr size_t kLongest = 100;
  const std::string bytes = unescape_string(text);
  const auto is_visible = [](char c) { return c >= ' ' && c <= '~'; };
  if (text.empty() || bytes.size() > kLongest || !std::ranges::all_of(bytes, is_visible)) {
    throw ParseError("the string " + quote(text) +
                     " must be 1 to 100 ASCII characters, or %00 if it is empty");
  }
  return {.text = escape_string(bytes)};
}

Literal parse_array(const Argument& argument, std::string_view text) {
  const std::vector<Number> items = numbers_of_array(text);
  if (items.size() > kMostItems) throw ParseError("an array has at most 64 items");
  const auto is_a_bool = [](Number item) { return item == 0 || item == 1; };
  if (argument.role == Role::kBools && !std::ranges::all_of(items, is_a_bool))
    throw ParseError(quote(text) + " is not a list of true and false");
  return argument.holds_reals() ? literal_of_numbers(items) : array_literal(items_of_array(text));
}

}  // namespace

Literal parse_literal(const Argument& argument, std::string_view text) {
  if (argument.is_optional && lower(text) == "none") return {.is_none = true};
  if (argument.starts_a_list()) return {static_cast<Number>(parse_integer(text, 1, kMostMembers))};
  if (argument.is_tensor()) {
    if (lower(text) == "given") return {};
    throw ParseError("an optional tensor is 'given' or 'none', not " + quote(text));
  }
  if (argument.is_array()) return parse_array(argument, text);
  if (argument.role == Role::kString) return parse_string(text);
  if (argument.role == Role::kScalar) {
    const std::complex<Number> value = parse_complex(text);
    return {.number = value.real(), .imag = value.imag()};
  }
  if (argument.role != Role::kDtype) return {parse_number(text)};
  if (lower(text) == kSameDtype) return {.text = std::string(kSameDtype)};
  const DType dtype = parse_dtype_or_code(text);
  return {static_cast<Number>(acl_code_of(dtype)), name_of(dtype)};
}

std::string format_literal(const Argument& argument, const Literal& literal) {
  if (literal.is_none) return "none";
  if (argument.is_tensor() && argument.list.empty()) return "given";
  return literal.text.empty() ? format_complex({literal.number, literal.imag}) : literal.text;
}

Literal with_first_dtype(const Argument& argument, const Literal& literal, DType first) {
  const bool follows = argument.role == Role::kDtype && literal.text == kSameDtype;
  return follows ? parse_literal(argument, name_of(first)) : literal;
}

Literal literal_of_numbers(const std::vector<Number>& items) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), format_number);
  return {.text = items.empty() ? std::string(kEmptyArray) : join(texts, ":")};
}

Literal array_literal(const std::vector<int64_t>& items) {
  return literal_of_numbers({items.begin(), items.end()});
}

std::vector<Number> numbers_of_array(std::string_view text) {
  std::vector<Number> items;
  if (lower(text) == kEmptyArray) return items;
  for (const std::string& item : split_list(replace_all(std::string(text), ":", ",")))
    items.push_back(parse_number(item));
  return items;
}

std::vector<int64_t> items_of_array(std::string_view text) {
  std::vector<int64_t> items;
  for (const Number value : numbers_of_array(text)) {
    if (!holds(DType::kInt64, value))
      throw ParseError(quote(format_number(value)) + " is not a whole number");
    items.push_back(static_cast<int64_t>(value));
  }
  return items;
}

std::string escape_string(std::string_view bytes) {
  std::string text = bytes.empty() ? "%00" : "";
  for (const unsigned char c : bytes) {
    const bool is_plain =
        std::isalnum(c) != 0 || std::string_view("_.+-").find(char(c)) != std::string_view::npos;
    text += is_plain ? std::string(1, char(c)) : fmt::format("%{:02X}", c);
  }
  return text;
}

std::string unescape_string(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size() && text != "%00"; ++i) {
    unsigned char byte = text[i];
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2)
        throw ParseError("in " + quote(text) + ", write a percent sign as %25");
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace opgauge
