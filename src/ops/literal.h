#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/op.h"

// The values of arguments are spelt so that a case id can hold them.
namespace opgauge {

// This throws ParseError. An optional argument also takes `none`, and a tensor takes `given`.
Literal parse_literal(const Argument& argument, std::string_view text);
std::string format_literal(const Argument& argument, const Literal& literal);

// A dtype may be `same`, which is that of the first tensor.
Literal with_first_dtype(const Argument& argument, const Literal& literal, DType first);

// An array reads 1:2, or `empty`.
inline constexpr size_t kMostItems = 64;
Literal array_literal(const std::vector<int64_t>& items);
std::vector<int64_t> items_of_array(std::string_view text);
Literal literal_of_numbers(const std::vector<Number>& items);
std::vector<Number> numbers_of_array(std::string_view text);

// A string has %XX for each byte but letters, digits and _.+-, and the empty string is %00.
std::string escape_string(std::string_view bytes);
std::string unescape_string(std::string_view text);

}  // namespace opgauge
