// Any operator on the CPU library's runtime needs these two things: tensor views and executors.
#pragma once

#include <aclnn/acl_meta.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace example {

using Shape = std::vector<int64_t>;

// This broadcasts as NumPy does. The result is empty if the shapes do not fit.
std::optional<Shape> broadcast(Shape a, Shape b);

// A View says where the elements of a tensor are. On this runtime, device memory is host memory.
struct View {
  explicit View(const aclTensor* tensor);

  int64_t count() const;

  // This finds element number `index`, in row-major order, of the tensor broadcast to `over`.
  std::byte* at(int64_t index, const Shape& over) const;

  aclDataType dtype = ACL_DT_UNDEFINED;
  Shape shape;
  Shape strides;
  int64_t element_size = 0;
  std::byte* first = nullptr;
};

// Phase 1 ends with this call. It returns an executor that holds the work, and needs no workspace.
aclnnStatus make_executor(std::function<void()> work, uint64_t* workspace_size,
                          aclOpExecutor** executor);

// This is phase 2. It does the work and frees the executor, since the runtime's streams are
// synchronous.
aclnnStatus run_executor(aclOpExecutor* executor);

}  // namespace example
