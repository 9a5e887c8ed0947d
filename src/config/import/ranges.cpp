#include "config/import/ranges.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/python_literal.h"
#include "tensor/element.h"
#include "tensor/shape.h"

namespace opgauge {
namespace {

using Form = DataSpec::Form;

Number read_number(const Node& node) { return parse_number(node.as_text()); }

Number clip(DType dtype, Number value) {
  return std::isnan(value) ? 0 : std::clamp(value, lowest_of(dtype), highest_of(dtype));
}

bool is_same(Number a, Number b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

// An infinite bound is the usual way to name the type's limit, so that needs no warning.
Number bound_in(DType dtype, Number bound, Importer& importer) {
  if (!std::isinf(bound) && dtype != DType::kBool) cast_to(dtype, bound, importer);
  return dtype == DType::kBool && !std::isnan(bound) ? bound : clip(dtype, bound);
}

// The data is uniform or constant. Its bounds are in order, and the type can reach them.
DataSpec between(Number a, Number b, DType dtype, Importer& importer) {
  if (a == b || (std::isnan(a) && std::isnan(b))) {
    return {Form::kConstant, cast_to(dtype, a, importer), 0};
  }
  a = bound_in(dtype, a, importer);
  b = bound_in(dtype, b, importer);
  const auto [low, high] = std::minmax(a, b);
  // A cast would make nearly every draw true, which tests nothing.
  if (dtype == DType::kBool) {
    return low <= 0 && high >= 0 ? DataSpec{Form::kUniform, 0, 1} : DataSpec{Form::kConstant, 1, 0};
  }
  if (is_integral(dtype) ? std::trunc(low) == std::trunc(high) : low == high) {
    return {Form::kConstant, cast_to(dtype, low, importer), 0};
  }
  return {Form::kUniform, low, high};
}

// Uniform draws from such a range would all be huge.
bool spans_the_type(const DataSpec& data, DType dtype) {
  return data.form == Form::kUniform && !is_integral(dtype) && data.first < 0 && data.second > 0 &&
         std::max(-data.first, data.second) >= 0.99 * highest_of(dtype);
}

void plant(DataSpec& data, Number value) {
  const auto is_it = [&](Number other) { return is_same(value, other); };
  if (data.form == Form::kConstant && is_it(data.first)) return;
  if (data.planted.size() == kMostPlanted) throw ParseError("it has too many values to plant");
  if (std::ranges::none_of(data.planted, is_it)) data.planted.push_back(value);
}

// A parameter is a number, or [low, high] to draw a number from.
Number atk_parameter(const Node& node, Importer& importer) {
  const std::vector<Node> ends = node.as_list();
  if (ends.empty() || ends.size() > 2) throw ParseError("'mean' and 'std' are each [low, high]");
  const Number a = read_number(ends.front());
  const Number b = read_number(ends.back());
  if (!std::isfinite(a + b)) throw ParseError("'mean' and 'std' must be finite");
  return importer.draw(between(a, b, DType::kFp32, importer), DType::kFp32);
}

DataSpec atk_normal(const Node& node, Importer& importer) {
  if (lower(node["name"].text) != "nd") {
    throw ParseError(fmt::format("unknown distribution {}", quote(node["name"].text)));
  }
  const Number mean = atk_parameter(node["mean"], importer);
  const Number deviation = atk_parameter(node["std"], importer);
  if (deviation < 0) throw ParseError("'std' must not be negative");
  return {Form::kNormal, mean, deviation};
}

Node pick_one(const std::vector<Node>& items, Importer& importer) {
  if (items.empty()) throw ParseError("it has no value");
  if (items.size() == 1) return items.front();
  const DataSpec indexes{Form::kUniform, 0, static_cast<Number>(items.size() - 1)};
  return items.at(static_cast<size_t>(importer.draw(indexes, DType::kInt64)));
}

DataSpec atk_between(Number a, Number b, DType dtype, Importer& importer) {
  DataSpec data = between(a, b, dtype, importer);
  if (spans_the_type(data, dtype)) data.form = Form::kDecades;
  if (data.form == Form::kUniform && is_integral(dtype)) {
    data.first = cast_to(dtype, data.first, importer);
    data.second = cast_to(dtype, data.second, importer);
  }
  return data;
}

// The numbers may be a range with extras, or the values to choose from. This data covers both.
DataSpec atk_listed(const std::vector<Node>& items, DType dtype, Importer& importer) {
  importer.warn("a range of more than two numbers is read as their span, with each one planted");
  std::vector<Number> values(items.size());
  std::ranges::transform(items, values.begin(), read_number);
  std::vector<Number> finite = values;
  std::erase_if(finite, [](Number value) { return !std::isfinite(value); });
  if (finite.empty()) finite = {values.front()};
  const auto [low, high] = std::ranges::minmax(finite);
  DataSpec data = atk_between(low, high, dtype, importer);
  for (const Number value : values) plant(data, cast_to(dtype, value, importer));
  return data;
}

}  // namespace

Number cast_to(DType dtype, Number value, Importer& importer) {
  if (dtype == DType::kBool) return value != 0 && !std::isnan(value) ? 1 : 0;
  // Adding 0 drops the sign of -0, which no integer has.
  const Number cast = is_integral(dtype) ? std::trunc(value) + 0 : value;
  const bool fits = is_integral(dtype)
                        ? holds(dtype, cast)
                        : !std::isfinite(cast) || std::isfinite(nearest_in(dtype, cast));
  if (fits) return cast;
  importer.warn(fmt::format("{} cannot hold {}, so it becomes {}", name_of(dtype),
                            format_number(value), format_number(clip(dtype, cast))));
  return clip(dtype, cast);
}

DataSpec ttk_data(const Node& range, DType dtype, int64_t elements, Importer& importer) {
  constexpr int64_t kMostElementsToPlantIn = 10'000'000;
  std::vector<Node> items = range.as_list();
  if (items.size() == 1) items.push_back(items.front());
  if (items.empty()) items.resize(2);
  const Number low = items[0].is_null() ? clip(dtype, -2) : read_number(items[0]);
  const Number high = items[1].is_null() ? 2 : read_number(items[1]);
  DataSpec data = between(low, high, dtype, importer);
  // An infinite or NaN bound gives way to a finite one only for drawing.
  const auto as_written = [&](Number end) {
    for (const Number bound : {low, high}) {
      if (!is_integral(dtype) && !std::isfinite(bound) && clip(dtype, bound) == end) return bound;
    }
    return end;
  };
  if (data.form == Form::kUniform && dtype != DType::kBool) {
    if (is_integral(dtype)) data.form = Form::kTruncated;
    if (spans_the_type(data, dtype) && part_of(dtype) != DType::kFp64) data.form = Form::kDecades;
    plant(data, cast_to(dtype, as_written(data.first), importer));
    plant(data, cast_to(dtype, as_written(data.second), importer));
  } else if (low == high) {
    plant(data, is_integral(dtype) || low != 0 ? data.first : high);  // (-0, 0) has both zeros.
  } else if (!is_integral(dtype)) {
    // A range such as (nan, 0) draws only zeros.
    for (const Number bound : {low, high}) {
      if (!std::isfinite(bound)) plant(data, bound);
    }
  }
  for (size_t i = 2; i < items.size(); ++i) {
    plant(data, cast_to(dtype, read_number(items[i]), importer));
  }
  if (elements > kMostElementsToPlantIn) data.planted.clear();
  return data;
}

Number ttk_value(const Node& range, DType dtype, Importer& importer) {
  return importer.draw(ttk_data(range, dtype, kMaxElements, importer), dtype);
}

// Some files write a range as text, such as "(0, 1)". Some wrap it in a list of its own.
std::vector<Node> atk_items(const Node& range) {
  if (range.is_list() && range.items.size() == 1) return atk_items(range.items.front());
  if (!range.is_text() || !unwrap(trim(range.text))) return range.as_list();
  return parse_python_literal(range.text).as_list();
}

DataSpec atk_data(const Node& range, DType dtype, Importer& importer) {
  const std::vector<Node> items = atk_items(range);
  if (items.empty()) throw ParseError("it must be one value, or [low, high]");
  if (items.size() == 1 && items.front().is_map()) return atk_normal(items.front(), importer);
  if (items.front().text == "null") throw ParseError("what ATK means by 'null' is not known");
  if (items.size() > 2) return atk_listed(items, dtype, importer);
  return atk_between(read_number(items.front()), read_number(items.back()), dtype, importer);
}

Number atk_value(const Node& range, DType dtype, Importer& importer) {
  const std::vector<Node> items = atk_items(range);
  const Node chosen = items.size() > 2 ? pick_one(items, importer) : range;
  return importer.draw(atk_data(chosen, dtype, importer), dtype);
}

Node atk_word(const Node& range, Importer& importer) {
  return pick_one(atk_items(range), importer);
}

}  // namespace opgauge
