#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tensor/shape.h"

namespace opgauge {

using Strides = std::vector<int64_t>;

// How a tensor lies in its storage, as the user names it.
struct Layout {
  enum class Form { kContiguous, kTransposed, kStrided, kOffset, kExplicit };
  Form form = Form::kContiguous;
  Strides strides{};  // these two for kExplicit only
  int64_t offset = 0;

  bool operator==(const Layout&) const = default;
};

// contiguous, transposed, strided, offset, strides(8, 1) or strides(8, 1)+4.
Layout parse_layout(std::string_view text);
std::string format_layout(const Layout& layout);

// A layout applied to a shape. Everything counts elements.
struct View {
  Shape shape;
  Strides strides;
  int64_t offset = 0;

  // Up to and including the last element.
  int64_t storage_size() const;

  // How many addresses the elements have. It is exact unless they overlap in an irregular way, and
  // never too low: strides(3, 2) on 3x4 gives 12 for 11.
  int64_t distinct_elements() const;

  // The axes from the largest stride to the smallest.
  std::vector<size_t> memory_order() const;

  // Whether each stride clears everything below it. Then memory order visits rising addresses, and
  // no two elements share one.
  bool is_nested() const;
};

Strides row_major_strides(const Shape& shape);

// Why the layout cannot be applied to the shape, if so.
std::optional<std::string> misfit(const Layout& layout, const Shape& shape);

// The layout that the tensor really has. One with no two last axes to swap is not transposed.
Layout effective_layout(const Shape& shape, const Layout& layout);

View make_view(const Shape& shape, const Layout& layout);

}  // namespace opgauge
