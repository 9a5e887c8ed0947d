#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/numbers.h"
#include "tensor/shape.h"

namespace opgauge {

// A Fixed value holds for a whole case: an axis, a shape, a subscript or a flag. The methods throw
// ParseError for a value of another type.
struct Fixed {
  enum class Type : uint8_t { kNumber, kTuple, kSlice, kNone, kEllipsis, kText };
  Type type = Type::kNone;
  Number number = 0;
  std::vector<Fixed> items{};  // A slice has its start, stop and step here.
  std::string text{};

  static Fixed of(Number value) { return {Type::kNumber, value}; }
  static Fixed of(const std::vector<int64_t>& values);

  bool is_number() const { return type == Type::kNumber; }
  bool is_tuple() const { return type == Type::kTuple; }
  bool is_none() const { return type == Type::kNone; }
  bool is_whole() const;
  bool is_true() const;
  bool operator==(const Fixed&) const = default;

  int64_t integer() const;
  // A lone integer is a list of one.
  std::vector<int64_t> integers() const;

  // A negative index counts from the end. `what` names it in an error.
  size_t index_below(int64_t count, const char* what) const;
  // None is every axis. As in PyTorch, a tensor of rank 0 takes the axis 0 or -1, and has none.
  std::vector<size_t> axes_of(const Shape& shape) const;

  struct Run {
    int64_t start;
    int64_t step;
    int64_t count;
  };
  // This applies a slice to a length, by Python's rules.
  Run run_in(int64_t length) const;
};

}  // namespace opgauge
