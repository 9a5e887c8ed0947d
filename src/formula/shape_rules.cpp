#include "formula/shape_rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace opgauge {
namespace {

// A value on the way to a result may have more axes than a tensor does.
constexpr size_t kMostInnerAxes = 2 * kMaxRank;

void add_axis(View& view, int64_t size, int64_t stride) {
  view.shape.push_back(size);
  view.strides.push_back(stride);
}

void require_countable(const Shape& shape) {
  if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; }))
    throw ParseError("a size cannot be negative");
  if (shape.size() > kMostInnerAxes || !is_countable(shape)) throw ParseError("it is too large");
}

size_t one_axis(const Fixed& axis, const Shape& shape) {
  return axis.index_below(std::ssize(shape), "axis");
}

View reshaped(const Shape& from, Shape to) {
  const auto open = std::ranges::find(to, -1);
  if (open != to.end()) *open = 1;
  require_countable(to);
  if (open != to.end() && element_count(to) > 0) *open = element_count(from) / element_count(to);
  if (element_count(to) == element_count(from)) return make_view(to, {});
  throw ParseError(
      fmt::format("{} cannot take the shape {}", format_shape(from), format_shape(to)));
}

View transposed(const View& from, const Fixed& order) {
  std::vector<size_t> axes = order.axes_of(from.shape);
  if (order.is_none()) std::ranges::reverse(axes);
  if (axes.size() != from.shape.size()) {
    throw ParseError(fmt::format("a transpose of {} needs {} axes; to exchange two, use swapaxes",
                                 format_shape(from.shape), from.shape.size()));
  }
  View view;
  for (const size_t axis : axes) add_axis(view, from.shape[axis], from.strides[axis]);
  return view;
}

View squeezed(const Shape& from, const Fixed& which) {
  const std::vector<size_t> axes = which.axes_of(from);
  Shape shape;
  for (size_t axis = 0; axis < from.size(); ++axis) {
    if (std::ranges::count(axes, axis) == 0 || (which.is_none() && from[axis] != 1))
      shape.push_back(from[axis]);
  }
  return reshaped(from, shape);
}

View expanded(Shape shape, const Fixed& which) {
  std::vector<size_t> axes = which.axes_of(Shape(shape.size() + which.integers().size()));
  std::ranges::sort(axes);
  for (const size_t axis : axes) shape.insert(shape.begin() + static_cast<ptrdiff_t>(axis), 1);
  return make_view(shape, {});
}

View stretched(const View& from, const Shape& to) {
  require_countable(to);
  if (broadcast(from.shape, to) != to) {
    throw ParseError(
        fmt::format("{} does not broadcast to {}", format_shape(from.shape), format_shape(to)));
  }
  View view{to, Strides(to.size() - from.shape.size(), 0)};
  for (size_t axis = 0; axis < from.shape.size(); ++axis)
    view.strides.push_back(from.shape[axis] == 1 ? 0 : from.strides[axis]);
  return view;
}

// The parts lie along a new first axis.
View in_sections(View view, int64_t sections, size_t axis) {
  if (sections < 1 || view.shape[axis] % sections != 0)
    throw ParseError(fmt::format("{} does not split into {} parts", view.shape[axis], sections));
  view.shape[axis] /= sections;
  view.strides.insert(view.strides.begin(), view.shape[axis] * view.strides[axis]);
  view.shape.insert(view.shape.begin(), sections);
  return view;
}

View subscripted(const View& from, const Fixed& key) {
  using enum Fixed::Type;
  std::vector<Fixed> items = key.is_tuple() ? key.items : std::vector{key};
  if (std::ranges::count(items, kEllipsis, &Fixed::type) == 0) items.push_back({kEllipsis});
  const size_t named = items.size() - 1 - std::ranges::count(items, kNone, &Fixed::type);
  if (named > from.shape.size() || std::ranges::count(items, kEllipsis, &Fixed::type) > 1)
    throw ParseError("the subscript has too many items for " + format_shape(from.shape));
  View view;
  size_t axis = 0;
  for (const Fixed& item : items) {
    if (item.is_none()) {
      add_axis(view, 1, 0);
    } else if (item.type == kEllipsis) {
      for (size_t i = named; i < from.shape.size(); ++i, ++axis)
        add_axis(view, from.shape[axis], from.strides[axis]);
    } else if (item.type == kSlice) {
      const Fixed::Run run = item.run_in(from.shape[axis]);
      view.offset += run.start * from.strides[axis];
      add_axis(view, run.count, run.step * from.strides[axis++]);
    } else {
      const auto index = static_cast<int64_t>(item.index_below(from.shape[axis], "index"));
      view.offset += index * from.strides[axis++];
    }
  }
  return view;
}

View view_of(Primitive primitive, const Shape& shape, std::span<const Fixed> parameters) {
  using enum Primitive;
  View view = make_view(shape, {});
  switch (primitive) {
    case kReshape:
      return reshaped(shape, parameters[0].integers());
    case kTranspose:
      return transposed(view, parameters[0]);
    case kSqueeze:
      return squeezed(shape, parameters[0]);
    case kExpandDims:
      return expanded(shape, parameters[0]);
    case kBroadcast:
      return stretched(view, parameters[0].integers());
    case kSplit:
      return in_sections(view, parameters[0].integer(), one_axis(parameters[1], shape));
    case kSubscript:
      return subscripted(view, parameters[0]);
    case kSwapAxes:
      for (std::vector<int64_t>* list : {&view.shape, &view.strides})
        std::swap((*list)[one_axis(parameters[0], shape)], (*list)[one_axis(parameters[1], shape)]);
      return view;
    case kFlip:
      for (const size_t axis : parameters[0].axes_of(shape)) {
        view.offset += (shape[axis] - 1) * view.strides[axis];
        view.strides[axis] *= -1;
      }
      return view;
    default:
      if (shape.size() != 2) throw ParseError("only a matrix has a diagonal");
      return {{std::min(shape[0], shape[1])}, {shape[1] + 1}};
  }
}

Shape reduced(Shape shape, const std::vector<size_t>& axes) {
  for (const size_t axis : axes) shape[axis] = 1;
  return shape;
}

Shape product_of(const Shape& left, const Shape& right) {
  const ProductShape product(left, right);
  Shape shape = product.batch;
  if (left.size() > 1) shape.push_back(product.m);
  if (right.size() > 1) shape.push_back(product.n);
  return shape;
}

Shape shape_of_result(Step& step, std::span<const Shape> operands,
                      std::span<const Fixed> parameters) {
  const Primitive primitive = step.primitive;
  if (is_elementwise(primitive)) return broadcast_all(operands);
  const Shape& shape = operands[0];
  if (primitive == Primitive::kMatmul) {
    step.constant = static_cast<Number>(parameters[0].integer());
    if (step.constant < 0 || step.constant > 4) throw ParseError("cubeMathType runs from 0 to 4");
    return product_of(shape, operands[1]);
  }
  step.axes = parameters[0].axes_of(shape);
  std::ranges::sort(step.axes);
  if (parameters.size() > 1) step.constant = parameters[1].is_true() ? 1 : 0;
  if (is_reduction(primitive)) return reduced(shape, step.axes);
  if (parameters[0].is_tuple() || (is_scan(primitive) && parameters[0].is_none()))
    throw ParseError("this takes one axis");
  if (is_scan(primitive)) return shape;
  step.text = parameters[1].text;
  if (step.text != "any" && step.text != "first" && step.text != "last")
    throw FormulaError(step.offset, "tie is 'any', 'first' or 'last'");
  if (operands[1] == reduced(shape, step.axes) || operands[1] == shape) return operands[1];
  throw ParseError("the value to find needs the shape " + format_shape(reduced(shape, step.axes)));
}

}  // namespace

ProductShape::ProductShape(const Shape& left, const Shape& right)
    : left_batch(left.begin(), left.end() - std::min<ptrdiff_t>(std::ssize(left), 2)),
      right_batch(right.begin(), right.end() - std::min<ptrdiff_t>(std::ssize(right), 2)),
      m(left.size() > 1 ? left[left.size() - 2] : 1),
      k(left.empty() ? -1 : left.back()),
      n(right.size() > 1 ? right.back() : 1) {
  const std::optional<Shape> both = broadcast(left_batch, right_batch);
  if (!both || right.empty() || right[right_batch.size()] != k) {
    throw ParseError(
        fmt::format("{} and {} have no matrix product", format_shape(left), format_shape(right)));
  }
  batch = *both;
}

Shape broadcast_all(std::span<const Shape> shapes) {
  Shape result;
  for (const Shape& shape : shapes) {
    const std::optional<Shape> wider = broadcast(result, shape);
    if (!wider)
      throw ParseError(format_shape(result) + " and " + format_shape(shape) + " do not broadcast");
    result = *wider;
  }
  return result;
}

void apply_shape_rule(Step& step, std::span<const Shape> operands,
                      std::span<const Fixed> parameters) {
  step.view = is_view(step.primitive) ? view_of(step.primitive, operands[0], parameters)
                                      : View{shape_of_result(step, operands, parameters), {}};
  require_countable(step.view.shape);
}

}  // namespace opgauge
