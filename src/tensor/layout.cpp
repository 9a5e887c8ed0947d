#include "tensor/layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/names.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr EnumNames<Layout::Form, 5> kLayoutNames{
    "layout", {"contiguous", "transposed", "strided", "offset", "strides"}};

}  // namespace

Layout parse_layout(std::string_view text) {
  const CallSyntax call = parse_call(text);
  Layout layout{kLayoutNames.parse(call.name)};
  const bool has_arguments = text.find('(') != std::string_view::npos;
  if (has_arguments != (layout.form == Layout::Form::kExplicit) ||
      !(call.rest.empty() || call.rest.starts_with('+'))) {
    throw ParseError("malformed layout " + quote(text) +
                     "; explicit strides read strides(8, 1), or strides(8, 1)+4 with an offset");
  }
  for (const std::string& stride : split_list(replace_all(call.arguments, ":", ","))) {
    layout.strides.push_back(parse_integer(stride, 0, kMaxElements));
  }
  if (!call.rest.empty()) layout.offset = parse_integer(call.rest.substr(1), 0, kMaxElements);
  return layout;
}

std::string format_layout(const Layout& layout) {
  if (layout.form != Layout::Form::kExplicit) return kLayoutNames[layout.form];
  const std::string text = fmt::format("strides({})", fmt::join(layout.strides, ":"));
  return layout.offset > 0 ? fmt::format("{}+{}", text, layout.offset) : text;
}

int64_t View::storage_size() const {
  if (element_count(shape) == 0) return offset;
  int64_t last = offset;
  for (size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * strides[axis];
  return last + 1;
}

int64_t View::distinct_elements() const {
  if (element_count(shape) == 0) return 0;
  const std::vector<size_t> order = memory_order();
  int64_t count = 1;
  int64_t reach = 0;
  int64_t step = 0;  // Every address is a multiple of the step.
  for (size_t i = order.size(); i-- > 0;) {
    const size_t axis = order[i];
    if (shape[axis] == 1 || strides[axis] == 0) continue;
    reach += (shape[axis] - 1) * strides[axis];
    step = std::gcd(step, strides[axis]);
    count = std::min(count * shape[axis], reach / step + 1);
  }
  return count;
}

std::vector<size_t> View::memory_order() const {
  std::vector<size_t> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t axis) { return std::pair(-strides[axis], axis); });
  return order;
}

bool View::is_nested() const {
  if (element_count(shape) == 0) return true;
  const std::vector<size_t> order = memory_order();
  int64_t reach = 0;
  for (size_t i = order.size(); i-- > 0;) {
    const size_t axis = order[i];
    if (shape[axis] > 1 && strides[axis] <= reach) return false;
    reach += (shape[axis] - 1) * strides[axis];
  }
  return true;
}

Strides row_major_strides(const Shape& shape) {
  Strides strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

OptionalError misfit(const Layout& layout, const Shape& shape) {
  if (layout.form != Layout::Form::kExplicit) return std::nullopt;
  if (layout.strides.size() != shape.size()) {
    return fmt::format("{} does not have the rank of {}", format_layout(layout),
                       format_shape(shape));
  }
  Number reach = layout.offset;
  for (size_t i = 0; i < shape.size(); ++i) reach += Number(shape[i]) * layout.strides[i];
  if (reach > kMaxElements) return format_layout(layout) + " reaches past 2^56 elements";
  return std::nullopt;
}

Layout effective_layout(const Shape& shape, const Layout& layout) {
  return layout.form == Layout::Form::kTransposed && shape.size() < 2 ? Layout{} : layout;
}

View make_view(const Shape& shape, const Layout& layout) {
  View view{shape, row_major_strides(shape)};
  const size_t rank = shape.size();
  switch (effective_layout(shape, layout).form) {
    case Layout::Form::kContiguous:
      break;
    case Layout::Form::kTransposed:
      view.strides[rank - 2] = 1;
      view.strides[rank - 1] = std::max<int64_t>(shape[rank - 2], 1);
      break;
    case Layout::Form::kStrided:
      for (int64_t& stride : view.strides) stride *= 2;
      break;
    case Layout::Form::kOffset:
      view.offset = 1;
      break;
    case Layout::Form::kExplicit:
      view.strides = layout.strides;
      view.offset = layout.offset;
      break;
  }
  return view;
}

}  // namespace opgauge
