#include "formula/fixed.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.h"

namespace opgauge {

Fixed Fixed::of(const std::vector<int64_t>& values) {
  Fixed tuple{Type::kTuple};
  for (const int64_t value : values) tuple.items.push_back(of(static_cast<Number>(value)));
  return tuple;
}

bool Fixed::is_whole() const {
  return is_number() && std::abs(number) <= kMaxElements && number == std::trunc(number);
}

bool Fixed::is_true() const { return number != 0 || !items.empty() || !text.empty(); }

int64_t Fixed::integer() const {
  if (is_whole()) return static_cast<int64_t>(number);
  throw ParseError("expected a whole number" +
                   (is_number() ? ", but found " + format_number(number) : ""));
}

std::vector<int64_t> Fixed::integers() const {
  if (!is_tuple()) return {integer()};
  std::vector<int64_t> values(items.size());
  std::ranges::transform(items, values.begin(), &Fixed::integer);
  return values;
}

size_t Fixed::index_below(int64_t count, const char* what) const {
  const int64_t index = integer();
  if (index < -count || index >= count)
    throw ParseError(fmt::format("{} {} is out of range, since there are {}", what, index, count));
  return index < 0 ? index + count : index;
}

std::vector<size_t> Fixed::axes_of(const Shape& shape) const {
  std::vector<size_t> axes(is_none() ? shape.size() : 0);
  std::iota(axes.begin(), axes.end(), 0);
  if (is_none()) return axes;
  for (const Fixed& item : is_tuple() ? items : std::vector{*this}) {
    const size_t axis = item.index_below(std::max<int64_t>(std::ssize(shape), 1), "axis");
    if (std::ranges::count(axes, axis) > 0)
      throw ParseError(fmt::format("axis {} is given twice", axis));
    axes.push_back(axis);
  }
  return shape.empty() ? std::vector<size_t>() : axes;
}

Fixed::Run Fixed::run_in(int64_t length) const {
  const int64_t step = items[2].is_none() ? 1 : items[2].integer();
  if (step == 0) throw ParseError("the step of a slice cannot be 0");
  const int64_t least = step > 0 ? 0 : -1;
  const auto end = [&](const Fixed& given, bool is_low) {
    if (given.is_none()) return is_low ? least : length + least;
    const int64_t index = given.integer();
    return std::clamp(index < 0 ? index + length : index, least, length + least);
  };
  const int64_t start = end(items[0], step > 0);
  const int64_t span = (end(items[1], step < 0) - start) * (step > 0 ? 1 : -1);
  const int64_t count = span > 0 ? (span - 1) / std::abs(step) + 1 : 0;
  return {start, count > 1 ? step : 1, count};
}

}  // namespace opgauge
