#include "tensor/shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr size_t kMaxShapesInRange = 100'000;

// Plain fractions are refused, since "1.024" and "1,024" are how some locales write 1024.
int64_t parse_size(std::string_view text) {
  text = trim(text);
  if (text.empty()) throw ParseError("a size is missing");
  if (text.ends_with(".0")) text.remove_suffix(2);  // pandas writes a column with blanks so.
  const bool digits = text.find_first_not_of("0123456789") == std::string_view::npos;
  const bool scientific = text.find_first_of("eE") != std::string_view::npos;
  if (!(digits || scientific || text.starts_with("2^")) ||
      (text.size() > 1 && text.front() == '0')) {
    throw ParseError(quote(text) + " is not a size, such as 1000, 2^10 or 2^10-1");
  }
  return parse_integer(text, 0, kMaxElements);
}

std::vector<std::string> split_dimensions(std::string_view text) {
  const std::string plain = replace_all(lower(trim(text)), "×", "x");
  if (plain == "scalar") return {};
  const auto inside = unwrap(plain);
  if (inside && inside->empty()) return {};
  const std::string_view sizes = inside.value_or(plain);
  if (sizes.find(',') == std::string_view::npos) return split(sizes, "x*");
  if (sizes.find_first_of("x*[(") != std::string_view::npos) {
    throw ParseError("it looks like several shapes, which go under 'shapes'");
  }
  return split_list(sizes);
}

// Each dimension gives its sizes, rising.
std::vector<std::vector<int64_t>> parse_dimensions(std::string_view text) try {
  const std::vector<std::string> texts = split_dimensions(text);
  if (texts.size() > kMaxRank) {
    throw ParseError(fmt::format("its rank is {}, and the most is {}", texts.size(), kMaxRank));
  }
  std::vector<std::vector<int64_t>> dimensions;
  dimensions.reserve(texts.size());
  size_t count = 1;
  Shape largest;
  for (const std::string& dimension : texts) {
    count *= dimensions.emplace_back(parse_sizes(dimension)).size();
    if (count > kMaxShapesInRange) {
      throw ParseError(fmt::format("its ranges give more than {} shapes", kMaxShapesInRange));
    }
    largest.push_back(dimensions.back().back());
  }
  if (!is_countable(largest)) throw ParseError("it has over 2^56 elements");
  return dimensions;
} catch (const ParseError& error) {
  throw ParseError(fmt::format("malformed shape {}: {} (a shape reads 4x2 or [4, 2])", quote(text),
                               error.what()));
}

size_t count_of(const std::vector<std::vector<int64_t>>& dimensions) {
  size_t count = 1;
  for (const std::vector<int64_t>& sizes : dimensions) count *= sizes.size();
  return count;
}

}  // namespace

int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

bool is_countable(const Shape& shape) {
  Number count = 1;
  for (const int64_t size : shape) count *= std::max<int64_t>(size, 1);
  return count <= kMaxElements;
}

std::optional<Shape> broadcast(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  auto size = result.end() - std::ssize(shorter);
  for (const int64_t other : shorter) {
    if (*size == 1) *size = other;
    if (other != 1 && other != *size) return std::nullopt;
    ++size;
  }
  return result;
}

std::string format_shape(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::to_string(fmt::join(shape, "x"));
}

std::string format_index(const Shape& shape, int64_t index) {
  Shape coordinates(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    coordinates[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return fmt::format("[{}]", fmt::join(coordinates, " "));
}

std::vector<int64_t> parse_sizes(std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {parse_size(text)};
  const std::string_view tail = text.substr(dots + 2);
  const size_t colon = tail.find(':');
  const int64_t first = parse_size(text.substr(0, dots));
  const int64_t last = parse_size(tail.substr(0, colon));
  const bool doubles = colon == std::string_view::npos;
  const int64_t step = doubles ? first : parse_size(tail.substr(colon + 1));
  if (last < first) throw ParseError("the range " + quote(text) + " runs backwards");
  if (step == 0) {
    throw ParseError("the range " + quote(text) + " never grows; give it a step, as in 0..8:1");
  }
  std::vector<int64_t> sizes;
  for (int64_t size = first; size <= last; size += doubles ? size : step) {
    if (sizes.size() == kMaxShapesInRange) {
      throw ParseError(fmt::format("{} gives more than {} sizes", quote(text), kMaxShapesInRange));
    }
    sizes.push_back(size);
  }
  return sizes;
}

std::vector<Shape> parse_shapes(std::string_view text) {
  const std::vector<std::vector<int64_t>> dimensions = parse_dimensions(text);
  std::vector<Shape> shapes(count_of(dimensions), Shape(dimensions.size()));
  for (size_t i = 0; i < shapes.size(); ++i) {
    size_t rest = i;
    for (size_t axis = dimensions.size(); axis-- > 0; rest /= dimensions[axis].size()) {
      shapes[i][axis] = dimensions[axis][rest % dimensions[axis].size()];
    }
  }
  return shapes;
}

int64_t count_shapes(std::string_view text) {
  return static_cast<int64_t>(count_of(parse_dimensions(text)));
}

}  // namespace opgauge
