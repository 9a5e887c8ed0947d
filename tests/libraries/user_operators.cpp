// These operators are what a user might define: two that have every kind of argument between them,
// and a Sinc that takes fewer dtypes than ours.
#include <aclnn/acl_values.h>
#include <aclnn/opdev/op_errno.h>

#include <string_view>

#include "api/scalar.h"
#include "libraries/call.h"
#include "libraries/entry_points.h"
#include "support.h"

namespace {

using planted::Real;
using planted::Tensor;

bool is_fp16_or_fp32(const aclTensor* tensor) {
  const aclDataType dtype = Tensor(tensor).dtype;
  return dtype == ACL_FLOAT16 || dtype == ACL_FLOAT;
}

Real element(const aclTensor* handle, int64_t index, const example::Shape& over) {
  const Tensor tensor(handle);
  return planted::load(tensor.dtype, tensor.at(index, over)).real();
}

}  // namespace

// The arguments are more than the registers hold, so some of them travel on the stack.
// tests/e2e/operators_test.cpp has the formula.
extern "C" aclnnStatus aclnnEveryKindGetWorkspaceSize(
    const aclTensor* x, const aclTensor* y, const aclTensor* bias, bool negate, int8_t tiny,
    float gain, int32_t small, const aclScalar* alpha, int64_t large, double shift, uint64_t huge,
    const aclScalar* beta, const char* rule, aclDataType type, aclTensor* total, aclTensor* out,
    aclTensor* copy, uint64_t* size, aclOpExecutor** executor) {
  if (Tensor(copy).dtype != type) return ACLNN_ERR_PARAM_INVALID;
  const Real factor = aclnn::value_as<Real>(*alpha);
  const Real addend = beta != nullptr ? aclnn::value_as<Real>(*beta) : 0;
  const Real integers = Real(tiny) + small % 100 + large % 100 + huge % 100;
  const Real scale = std::string_view(rule) == "twice" ? 2 : 1;
  const auto work = [=] {
    const Tensor result(out);
    for (int64_t i = 0; i < result.count(); ++i) {
      const auto read = [&](const aclTensor* input) { return element(input, i, result.shape); };
      const Real first = read(x);
      const Real sum = first * gain + read(y) * factor + (bias != nullptr ? read(bias) : 0);
      result.set(i, (negate ? -sum : sum) * scale + addend + shift + integers);
      Tensor(total).set(i, read(total) + first);
      Tensor(copy).set(i, first);
    }
  };
  return example::make_executor(work, size, executor);
}

extern "C" aclnnStatus aclnnEveryKind(void* /*workspace*/, uint64_t /*size*/,
                                      aclOpExecutor* executor, aclrtStream /*stream*/) {
  return example::run_executor(executor);
}

// This gives out[k] = x[k] * factors[k] + offsets[0] - offsets[1].
extern "C" aclnnStatus aclnnScaleEachGetWorkspaceSize(const aclTensorList* x,
                                                      const aclScalarList* factors,
                                                      const aclFloatArray* offsets,
                                                      const aclTensorList* out, uint64_t* size,
                                                      aclOpExecutor** executor) {
  uint64_t count = 0;
  const aclTensor* const* inputs = nullptr;
  const aclTensor* const* outputs = nullptr;
  const aclScalar* const* scalars = nullptr;
  const float* ends = nullptr;
  aclGetScalarListSize(factors, &count);
  aclGetScalarListValues(factors, &scalars);
  aclGetFloatArrayValues(offsets, &ends);
  aclGetTensorListValues(x, &inputs);
  aclGetTensorListValues(out, &outputs);
  std::vector<Real> values(count);
  for (size_t k = 0; k < count; ++k) values[k] = aclnn::value_as<Real>(*scalars[k]);
  const auto work = [=, offset = Real(ends[0]) - ends[1]] {
    for (size_t k = 0; k < count; ++k) {
      const Tensor result(outputs[k]);
      for (int64_t i = 0; i < result.count(); ++i)
        result.set(i, element(inputs[k], i, result.shape) * values[k] + offset);
    }
  };
  return example::make_executor(work, size, executor);
}

extern "C" aclnnStatus aclnnScaleEach(void* /*workspace*/, uint64_t /*size*/,
                                      aclOpExecutor* executor, aclrtStream /*stream*/) {
  return example::run_executor(executor);
}

aclnnStatus aclnnSincGetWorkspaceSize(const aclTensor* self, const aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  if (self == nullptr || out == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  if (!is_fp16_or_fp32(self) || Tensor(out).dtype != Tensor(self).dtype)
    return ACLNN_ERR_PARAM_INVALID;
  return NEXT(aclnnSincGetWorkspaceSize)(self, out, workspaceSize, executor);
}
