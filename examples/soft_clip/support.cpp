#include "support.h"

#include <acl/acl.h>
#include <aclnn/opdev/op_errno.h>
#include <dlfcn.h>

#include <map>
#include <memory>
#include <mutex>
#include <numeric>

namespace example {
namespace {

using Work = std::function<void()>;

// The runtime cannot make an executor for another library, so an executor is a key of this map.
std::map<const void*, std::unique_ptr<Work>> executors;
std::mutex executors_mutex;

// The result is null if the executor is not one of ours.
std::unique_ptr<Work> take(const aclOpExecutor* executor) {
  const std::scoped_lock lock(executors_mutex);
  const auto entry = executors.extract(executor);
  return entry ? std::move(entry.mapped()) : nullptr;
}

Shape read_list(decltype(&aclGetViewShape) getter, const aclTensor* tensor) {
  int64_t* values = nullptr;
  uint64_t count = 0;
  getter(tensor, &values, &count);
  Shape list(values, values + count);
  delete[] values;
  return list;
}

}  // namespace

std::optional<Shape> broadcast(Shape a, Shape b) {
  if (a.size() < b.size()) a.swap(b);
  b.insert(b.begin(), a.size() - b.size(), 1);
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] == 1) a[axis] = b[axis];
    if (b[axis] != 1 && b[axis] != a[axis]) return std::nullopt;
  }
  return a;
}

View::View(const aclTensor* tensor)
    : shape(read_list(aclGetViewShape, tensor)), strides(read_list(aclGetViewStrides, tensor)) {
  void* storage = nullptr;
  int64_t offset = 0;
  aclGetRawTensorAddr(tensor, &storage);
  aclGetViewOffset(tensor, &offset);
  aclGetDataType(tensor, &dtype);
  element_size = static_cast<int64_t>(aclDataTypeSize(dtype));
  // An empty tensor may have no memory.
  if (storage != nullptr) first = static_cast<std::byte*>(storage) + offset * element_size;
}

int64_t View::count() const {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

std::byte* View::at(int64_t index, const Shape& over) const {
  int64_t offset = 0;
  for (size_t back = 1; back <= shape.size(); ++back) {
    const size_t axis = shape.size() - back;
    const int64_t length = over[over.size() - back];
    if (shape[axis] > 1) offset += index % length * strides[axis];
    index /= length;
  }
  return first + offset * element_size;
}

aclnnStatus make_executor(Work work, uint64_t* workspace_size, aclOpExecutor** executor) {
  if (workspace_size == nullptr || executor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  auto owned = std::make_unique<Work>(std::move(work));
  *workspace_size = 0;
  *executor = reinterpret_cast<aclOpExecutor*>(owned.get());
  const std::scoped_lock lock(executors_mutex);
  executors[*executor] = std::move(owned);
  return ACLNN_SUCCESS;
}

aclnnStatus run_executor(aclOpExecutor* executor) {
  if (executor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const std::unique_ptr<Work> work = take(executor);
  if (work == nullptr) return ACLNN_ERR_PARAM_INVALID;
  (*work)();
  return ACLNN_SUCCESS;
}

}  // namespace example

// A caller destroys an executor that it never runs. The runtime can destroy only its own.
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  if (example::take(executor) != nullptr) return ACLNN_SUCCESS;
  return reinterpret_cast<decltype(&aclDestroyAclOpExecutor)>(dlsym(RTLD_NEXT, __func__))(executor);
}
