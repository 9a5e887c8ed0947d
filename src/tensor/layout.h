#pragma once

#include <string>
#include <string_view>

#include "base/errors.h"
#include "tensor/shape.h"

namespace opgauge {

using Strides = std::vector<int64_t>;

// A Layout is how a tensor lies in its storage. Only kExplicit uses the strides and the offset.
struct Layout {
  enum class Form { kContiguous, kTransposed, kStrided, kOffset, kExplicit };
  Form form = Form::kContiguous;
  Strides strides{};
  int64_t offset = 0;

  bool operator==(const Layout&) const = default;
};

// The text is contiguous, transposed, strided, offset, strides(8, 1) or strides(8, 1)+4.
Layout parse_layout(std::string_view text);
std::string format_layout(const Layout& layout);

// A View is a layout applied to a shape. All its figures count elements.
struct View {
  Shape shape;
  Strides strides;
  int64_t offset = 0;

  bool operator==(const View&) const = default;

  // The storage ends with the last element.
  int64_t storage_size() const;

  // This counts the addresses of the elements. The count is exact unless the elements overlap in an
  // irregular way, and is never too low: strides(3, 2) on 3x4 gives 12 for 11.
  int64_t distinct_elements() const;

  // Memory order lists the axes from the largest stride to the smallest.
  std::vector<size_t> memory_order() const;

  // A view is nested if each stride clears everything below it. Then memory order visits rising
  // addresses, and no two elements share an address.
  bool is_nested() const;
};

Strides row_major_strides(const Shape& shape);

// This says why the layout cannot be applied to the shape.
OptionalError misfit(const Layout& layout, const Shape& shape);

// A tensor with fewer than two axes has none to swap, so it is not really transposed.
Layout effective_layout(const Shape& shape, const Layout& layout);

View make_view(const Shape& shape, const Layout& layout);

}  // namespace opgauge
