#include "libraries/sums/rows.h"

#include <aclnn/acl_values.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "api/element.h"
#include "libraries/sums/entry.h"

namespace sums {
namespace {

template <class Visitor>
void visit_type(aclDataType dtype, Visitor visitor) {
  // clang-format off
  switch (dtype) {
    case ACL_FLOAT16: return visitor(aclnn::Float16{});
    case ACL_BF16: return visitor(aclnn::BFloat16{});
    case ACL_FLOAT: return visitor(float{});
    case ACL_INT32: return visitor(int32_t{});
    case ACL_INT64: return visitor(int64_t{});
    default: std::abort();
  }
  // clang-format on
}

// Element i of row r lies at starts[r] + steps[i].
struct Offsets {
  std::vector<int64_t> starts{0};
  std::vector<int64_t> steps{0};
};

Offsets offsets_of(const View& tensor, const Axes& axes) {
  Offsets offsets;
  const int64_t rank = std::ssize(tensor.shape);
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool is_along =
        std::ranges::count(axes, axis) + std::ranges::count(axes, axis - rank) > 0;
    std::vector<int64_t>& outer = is_along ? offsets.steps : offsets.starts;
    std::vector<int64_t> inner;
    inner.reserve(outer.size() * tensor.shape[axis]);
    for (const int64_t offset : outer) {
      for (int64_t i = 0; i < tensor.shape[axis]; ++i)
        inner.push_back(offset + i * tensor.strides[axis] * tensor.element_size);
    }
    outer = std::move(inner);
  }
  return offsets;
}

View as_if_contiguous(View tensor) {
  int64_t stride = 1;
  for (size_t axis = tensor.shape.size(); axis-- > 0; stride *= tensor.shape[axis])
    tensor.strides[axis] = stride;
  return tensor;
}

}  // namespace

Axes axes_in(const aclIntArray* array, const View& tensor) {
  uint64_t count = 0;
  if (array != nullptr) aclGetIntArraySize(array, &count);
  if (count == 0) return last_axes(tensor.shape.size());
  const int64_t* values = nullptr;
  aclGetIntArrayValues(array, &values);
  return {values, values + count};
}

Axes last_axes(size_t count) {
  Axes axes(count);
  std::iota(axes.begin(), axes.end(), -std::ssize(axes));
  return axes;
}

float rounded_to(aclDataType dtype, float value) {
  visit_type(dtype, [&]<class T>(T) { value = aclnn::convert<float>(aclnn::convert<T>(value)); });
  return value;
}

Rows read_rows(const View& tensor, const Axes& axes) {
  const Offsets offsets =
      offsets_of(is_planted("ignores_strides") ? as_if_contiguous(tensor) : tensor, axes);
  Rows rows(offsets.starts.size(), Row(offsets.steps.size()));
  visit_type(tensor.dtype, [&](auto element) {
    for (size_t r = 0; r < rows.size(); ++r) {
      for (size_t i = 0; i < rows[r].size(); ++i) {
        std::memcpy(&element, tensor.first + offsets.starts[r] + offsets.steps[i], sizeof element);
        rows[r][i] = aclnn::convert<float>(element);
      }
    }
  });
  return rows;
}

void write_rows(const View& tensor, const Axes& axes, const Rows& rows) {
  const Offsets offsets = offsets_of(tensor, axes);
  visit_type(tensor.dtype, [&]<class T>(T) {
    for (size_t r = 0; r < rows.size(); ++r) {
      for (size_t i = 0; i < rows[r].size(); ++i) {
        const T element = aclnn::convert<T>(rows[r][i]);
        std::memcpy(tensor.first + offsets.starts[r] + offsets.steps[i], &element, sizeof element);
      }
    }
  });
}

Row read_all(const View& tensor) {
  return std::move(read_rows(tensor, last_axes(tensor.shape.size())).front());
}

void write_all(const View& tensor, const Row& values) {
  write_rows(tensor, last_axes(tensor.shape.size()), {values});
}

void write_second_output(const View& tensor, Row values) {
  if (values.empty() || is_planted("unwritten_second_output")) return;
  if (is_planted("wrong_second_output")) values.back() = values.front();
  write_all(tensor, values);
  // Only a guard zone has room for this, and the checker's small side calls have none.
  if (is_planted("overruns_second_output") && values.size() > 32)
    tensor.first[tensor.count() * tensor.element_size] = std::byte{1};
}

}  // namespace sums
