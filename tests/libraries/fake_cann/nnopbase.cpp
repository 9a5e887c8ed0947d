// This stands in for libnnopbase.so.
#include <aclnn/aclnn_base.h>
#include <aclnn/opdev/op_errno.h>

#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>
#include <type_traits>

#include "libraries/fake_cann/device.h"
#include "libraries/fake_cann/executor_cache.h"

namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The AI CPU runs fp64, and crashes without what set_env.sh gives it.
void start_ai_cpu() {
  const std::string libraries = setting("ASCEND_AICPU_PATH") + "/lib64";
  if (!std::filesystem::exists(libraries + "/libnnopbase.so")) std::abort();
  const std::string search = setting("LD_LIBRARY_PATH") + ":";
  for (const char* plugin : {"/plugin/opskernel:", "/plugin/nnengine:"}) {
    if (search.find(libraries + plugin) == std::string::npos) std::abort();
  }
}

// A launch keeps the addresses that it was queued with.
aclnnStatus rebind(decltype(&aclSetTensorAddr) call, aclOpExecutor* executor, size_t index,
                   aclTensor* tensor, void* address) {
  fake_cann::finish_queued_work();
  return call(executor, index, tensor, fake_cann::lend_to_kernels(address));
}

// The key of an array is its values, and the key of a list is the keys of its members.
template <class Array, class T>
Array* create_array(Array* (*create)(const T*, uint64_t), const T* values, uint64_t size) {
  Array* array = create(values, size);
  if (array == nullptr) return nullptr;
  using Key = std::conditional_t<std::is_integral_v<T>, int64_t, T>;
  std::string key;
  for (const T value : std::span(values, size)) key += fake_cann::key_of(Key{value});
  fake_cann::set_key_of(array, key);
  return array;
}

}  // namespace

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  if (dataType == ACL_DOUBLE) start_ai_cpu();
  aclTensor* tensor =
      REAL(aclCreateTensor)(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
                            storageDimsNum, fake_cann::lend_to_kernels(tensorData));
  std::string key = fake_cann::key_of_call("", int64_t{dataType}, offset);
  for (uint64_t axis = 0; axis < viewDimsNum; ++axis) {
    key += fake_cann::key_of_call("", viewDims[axis], stride != nullptr ? stride[axis] : 0);
  }
  fake_cann::set_key_of(tensor, key);
  return tensor;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  aclScalar* scalar = REAL(aclCreateScalar)(value, dataType);
  const std::string bytes(static_cast<const char*>(value), REAL(aclDataTypeSize)(dataType));
  fake_cann::set_key_of(scalar, fake_cann::key_of(int64_t{dataType}) + bytes);
  return scalar;
}

// NOLINTBEGIN(bugprone-macro-parentheses): types cannot be parenthesized.
#define FORWARD_ARRAY(Name, Element)                                                             \
  acl##Name* aclCreate##Name(Element const* value, uint64_t size) {                              \
    return create_array(REAL(aclCreate##Name), value, size);                                     \
  }                                                                                              \
  aclnnStatus aclDestroy##Name(const acl##Name* array) { return REAL(aclDestroy##Name)(array); } \
  aclnnStatus aclGet##Name##Size(const acl##Name* array, uint64_t* size) {                       \
    return REAL(aclGet##Name##Size)(array, size);                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
FORWARD_ARRAY(IntArray, int64_t)
FORWARD_ARRAY(BoolArray, bool)
FORWARD_ARRAY(FloatArray, float)
FORWARD_ARRAY(TensorList, const aclTensor*)
FORWARD_ARRAY(ScalarList, const aclScalar*)

aclnnStatus aclnnInit(const char* /*configPath*/) {
  fake_cann::load_packages("aclnnInit");
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return REAL(aclDestroyTensor)(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return REAL(aclDestroyScalar)(scalar); }
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  fake_cann::note_destruction(executor);
  return REAL(aclDestroyAclOpExecutor)(executor);
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (std::getenv("FAKE_CANN_NOT_REPEATABLE") != nullptr || !fake_cann::make_repeatable(executor)) {
    return ACLNN_ERR_INNER;
  }
  return REAL(aclSetAclOpExecutorRepeatable)(executor);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return rebind(REAL(aclSetInputTensorAddr), executor, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return rebind(REAL(aclSetOutputTensorAddr), executor, index, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return rebind(REAL(aclSetTensorAddr), executor, index, tensor, addr);
}
