#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/dtype.h"

namespace opgauge {

inline constexpr size_t kMostPlanted = 1000;

// What an input tensor is filled with.
struct DataSpec {
  enum class Form {
    kUniform,    // from `first` to `second`
    kNormal,     // mean `first`, deviation `second`
    kTies,       // around `first`: that value, its neighbours, and others within 5 of it
    kConstant,   // `first`
    kBits,       // every bit pattern; `first` numbers the tensor-sized chunk of that sequence
    kSpecial,    // zeros, infinities, NaN, the ends of the range and the like
    kTruncated,  // as kUniform, but an integer is a real number cut towards zero, as by a cast
    kDecades,    // each value of the type from `first` to `second` alike, so every magnitude occurs
    kEncodings,  // values that have several bit patterns: NaNs of both signs, bool bytes above 1
  };
  Form form = Form::kUniform;
  Number first = -5;
  Number second = 5;
  // These replace a quarter of the elements. The first few elements hold each of them once.
  std::vector<Number> planted{};

  bool is_range() const {
    return form == Form::kUniform || form == Form::kTruncated || form == Form::kDecades;
  }
};

// FORM(ARGUMENTS), then +plant(VALUES) if any. Gives one, except that bits(0..255) gives each of
// those chunks.
std::vector<DataSpec> parse_data(std::string_view text);
std::string format_data(const DataSpec& data);

// Why the type has no such values, if so.
std::optional<std::string> misfit(const DataSpec& data, DType dtype);

}  // namespace opgauge
