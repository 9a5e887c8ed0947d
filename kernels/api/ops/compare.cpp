#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "api/executor.h"

namespace aclnn {
namespace {

constexpr DTypeSet kScalarFormTypes = kReals | DTypeSet{ACL_UINT16};
constexpr DTypeSet kTensorFormTypes = kReals | kWideUnsigned;

Job plan_tensor_form(Op op, TensorArgument self, TensorArgument other, TensorArgument out) {
  require_present(self, other, out);
  require_dtype(self, kTensorFormTypes);
  require_dtype(other, kTensorFormTypes);
  require_dtype(out, kTensorFormTypes | kComplexes);
  return make_job(op, require_promotion(self, other), {self, other}, out);
}

aclDataType promote_with_scalar(TensorArgument self, ScalarArgument other) {
  const aclDataType promoted = require_promotion(self, other);
  if (kind_of(self->dtype) == Kind::kFloating) return self->dtype;
  return kind_of(other->dtype) == Kind::kFloating ? ACL_FLOAT : promoted;
}

bool can_hold(aclDataType dtype, const Scalar& integer) {
  return cast(cast(integer, dtype), ACL_INT64).bytes == cast(integer, ACL_INT64).bytes;
}

Job plan_scalar_form(Op op, TensorArgument self, ScalarArgument other, TensorArgument out,
                     bool in_place) {
  require_present(self, other, out);
  require_dtype(self, kScalarFormTypes);
  require_dtype(other, kScalarFormTypes);
  require_dtype(out, kScalarFormTypes);
  aclDataType common = promote_with_scalar(self, other);
  if (in_place) require_cast(common, out);
  // The same answer, without widening every element.
  if (kind_of(common) == Kind::kInteger && can_hold(self->dtype, *other.value))
    common = self->dtype;
  Job job = make_job(op, common, {self}, out);
  job.plan.scalar = cast(*other.value, common);
  return job;
}

}  // namespace
}  // namespace aclnn

// Each of the two macros defines the four entry points of one comparison.
#define ACLNN_DEFINE_TENSOR_COMPARISON(Name, op)                                                 \
  aclnnStatus aclnn##Name##GetWorkspaceSize(const aclTensor* self, const aclTensor* other,       \
                                            aclTensor* out, uint64_t* workspaceSize,             \
                                            aclOpExecutor** executor) {                          \
    return phase_1(__func__, workspaceSize, executor, [&] {                                      \
      return plan_tensor_form(op, {"self", self}, {"other", other}, {"out", out});               \
    });                                                                                          \
  }                                                                                              \
  aclnnStatus aclnnInplace##Name##GetWorkspaceSize(                                              \
      const aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,                 \
      aclOpExecutor** executor) {                                                                \
    return phase_1(__func__, workspaceSize, executor, [&] {                                      \
      return plan_tensor_form(op, {"selfRef", selfRef}, {"other", other}, {"selfRef", selfRef}); \
    });                                                                                          \
  }                                                                                              \
  ACLNN_DEFINE_PHASE_2(aclnn##Name, op)                                                          \
  ACLNN_DEFINE_PHASE_2(aclnnInplace##Name, op)

#define ACLNN_DEFINE_SCALAR_COMPARISON(Name, op)                                                \
  aclnnStatus aclnn##Name##GetWorkspaceSize(const aclTensor* self, const aclScalar* other,      \
                                            aclTensor* out, uint64_t* workspaceSize,            \
                                            aclOpExecutor** executor) {                         \
    return phase_1(__func__, workspaceSize, executor, [&] {                                     \
      return plan_scalar_form(op, {"self", self}, {"other", other}, {"out", out},               \
                              /*in_place=*/false);                                              \
    });                                                                                         \
  }                                                                                             \
  aclnnStatus aclnnInplace##Name##GetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,  \
                                                   uint64_t* workspaceSize,                     \
                                                   aclOpExecutor** executor) {                  \
    return phase_1(__func__, workspaceSize, executor, [&] {                                     \
      return plan_scalar_form(op, {"selfRef", selfRef}, {"other", other}, {"selfRef", selfRef}, \
                              /*in_place=*/true);                                               \
    });                                                                                         \
  }                                                                                             \
  ACLNN_DEFINE_PHASE_2(aclnn##Name, op)                                                         \
  ACLNN_DEFINE_PHASE_2(aclnnInplace##Name, op)

using namespace aclnn;

ACLNN_DEFINE_TENSOR_COMPARISON(LtTensor, Op::kLess)
ACLNN_DEFINE_SCALAR_COMPARISON(LeScalar, Op::kLessEqual)
