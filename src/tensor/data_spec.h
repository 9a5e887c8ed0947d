#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "tensor/data_file.h"
#include "tensor/dtype.h"

namespace opgauge {

inline constexpr size_t kMostPlanted = 1000;
inline constexpr size_t kMostValues = 1000;

// A DataSpec says what an input tensor is filled with.
struct DataSpec {
  enum class Form {
    kUniform,    // The values run from `first` to `second`.
    kNormal,     // `first` is the mean, and `second` is the deviation.
    kTies,       // The values are `first`, its neighbours, and others within 5 of it.
    kConstant,   // Every value is `first`.
    kBits,       // Every bit pattern occurs. `first` numbers a tensor-sized chunk of them.
    kSpecial,    // The values are zeros, infinities, NaN, the ends of the range and the like.
    kTruncated,  // This is kUniform, but an integer is a real number cut towards zero.
    kDecades,    // Each value of the type in the range is as likely, so every magnitude occurs.
    kEncodings,  // The values have unusual bits: NaNs of both signs, and bool bytes above 1.
    kValues,     // The elements are `values`, again and again.
    kFile,       // The elements are those of `file`.
  };
  Form form = Form::kUniform;
  Number first = -5;
  Number second = 5;
  // These replace a quarter of the elements. The first few elements hold each of them once.
  std::vector<Number> planted{};
  std::vector<std::complex<Number>> values{};
  std::optional<DataFile> file{};

  // The user has given each element.
  bool is_given() const { return form >= Form::kValues; }
  bool is_finite() const;
  bool is_range() const {
    return form == Form::kUniform || form == Form::kTruncated || form == Form::kDecades;
  }
};

// The text reads FORM(ARGUMENTS), perhaps with +plant(VALUES). Only bits(0..255) gives several.
// A file is not looked for.
std::vector<DataSpec> parse_data(std::string_view text);
std::string format_data(const DataSpec& data);

DataSpec data_from(DataFile file);

// This says why the type has no such values.
OptionalError misfit(const DataSpec& data, DType dtype);

}  // namespace opgauge
