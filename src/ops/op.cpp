#include "ops/op.h"

#include <cctype>

#include "base/text.h"

namespace opgauge {
namespace {

// A vendor's file gives a dtype by its code.
DType parse_dtype_or_code(std::string_view text) {
  for (const DType dtype : all_dtypes()) {
    if (text == std::to_string(acl_code_of(dtype))) return dtype;
  }
  return parse_dtype(text);
}

// A string is part of a case id, and of a list of values.
std::string parse_word(std::string_view text) {
  constexpr size_t kLongest = 100;
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_.+-").find(char(c)) != std::string_view::npos;
  };
  if (text.empty() || text.size() > kLongest || !std::ranges::all_of(text, is_plain)) {
    throw ParseError("the string " + quote(text) +
                     " must be 1 to 100 letters, digits, points, underscores or signs");
  }
  return std::string(text);
}

}  // namespace

Literal parse_literal(const Argument& argument, std::string_view text) {
  if (argument.is_optional && lower(text) == "none") return {.is_none = true};
  if (argument.is_tensor()) {
    if (lower(text) == "given") return {};
    throw ParseError("an optional tensor is 'given' or 'none', not " + quote(text));
  }
  if (argument.role == Role::kString) return {.text = parse_word(text)};
  if (argument.role != Role::kDtype) return {parse_number(text)};
  const DType dtype = parse_dtype_or_code(text);
  return {static_cast<Number>(acl_code_of(dtype)), name_of(dtype)};
}

std::string format_literal(const Argument& argument, const Literal& literal) {
  if (literal.is_none) return "none";
  if (argument.is_tensor()) return "given";
  return literal.text.empty() ? format_number(literal.number) : literal.text;
}

std::optional<size_t> Op::find(std::string_view argument_name) const {
  const auto found = std::ranges::find(arguments, argument_name, &Argument::name);
  return found == arguments.end() ? std::nullopt : std::optional(found - arguments.begin());
}

std::vector<size_t> counts_of(const Op& op) {
  std::vector<size_t> counts;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].role == Role::kCount) counts.push_back(i);
  }
  return counts;
}

std::string dump_file(const Op& op, const Argument& argument, const std::string& stem) {
  const bool is_first_output =
      &argument == &*std::ranges::find_if(op.arguments, &Argument::is_written);
  if (stem == "input" && argument.name != "result" && argument.name != "golden")
    return argument.name + ".npy";
  return stem + (stem != "input" && is_first_output ? "" : "." + argument.name) + ".npy";
}

}  // namespace opgauge
