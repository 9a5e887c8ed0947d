#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_ge_tensor.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_gt_tensor.h"
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "api/executor.h"

namespace aclnn {
namespace {

constexpr DTypeSet kScalarFormTypes = kReals | DTypeSet{ACL_UINT16};
constexpr DTypeSet kTensorFormTypes = kReals | kWideUnsigned;

Job plan_tensor_form(Relation relation, TensorArgument self, TensorArgument other,
                     TensorArgument out) {
  require_present(self, other, out);
  const bool needs_order = relation != Relation::kEqual && relation != Relation::kNotEqual;
  const DTypeSet input_types = needs_order ? kTensorFormTypes : kTensorFormTypes | kComplexes;
  require_dtype(self, input_types);
  require_dtype(other, input_types);
  require_dtype(out, kTensorFormTypes | kComplexes);
  Job job = make_job(Op::kCompare, require_promotion(self, other), {self, other}, out);
  job.plan.relation = relation;
  return job;
}

aclDataType promote_with_scalar(TensorArgument self, ScalarArgument other) {
  const aclDataType promoted = require_promotion(self, other);
  if (kind_of(self->dtype) == Kind::kFloating) return self->dtype;
  return kind_of(other->dtype) == Kind::kFloating ? ACL_FLOAT : promoted;
}

bool can_hold(aclDataType dtype, const Scalar& integer) {
  return cast(cast(integer, dtype), ACL_INT64).bytes == cast(integer, ACL_INT64).bytes;
}

Job plan_scalar_form(Relation relation, TensorArgument self, ScalarArgument other,
                     TensorArgument out, bool in_place) {
  require_present(self, other, out);
  require_dtype(self, kScalarFormTypes);
  require_dtype(other, kScalarFormTypes);
  require_dtype(out, kScalarFormTypes);
  aclDataType common = promote_with_scalar(self, other);
  if (in_place) require_cast(common, out);
  // The answer is the same, without widening every element.
  if (kind_of(common) == Kind::kInteger && can_hold(self->dtype, *other.value))
    common = self->dtype;
  Job job = make_job(Op::kCompare, common, {self}, out);
  job.plan.relation = relation;
  job.plan.scalar = cast(*other.value, common);
  return job;
}

}  // namespace
}  // namespace aclnn

// Each of the two macros defines the four entry points of one comparison.
#define ACLNN_DEFINE_TENSOR_COMPARISON(Name, relation)                                     \
  aclnnStatus aclnn##Name##GetWorkspaceSize(const aclTensor* self, const aclTensor* other, \
                                            aclTensor* out, uint64_t* workspaceSize,       \
                                            aclOpExecutor** executor) {                    \
    return phase_1(__func__, #Name, workspaceSize, executor, [&] {                         \
      return plan_tensor_form(relation, {"self", self}, {"other", other}, {"out", out});   \
    });                                                                                    \
  }                                                                                        \
  aclnnStatus aclnnInplace##Name##GetWorkspaceSize(                                        \
      const aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,           \
      aclOpExecutor** executor) {                                                          \
    return phase_1(__func__, #Name, workspaceSize, executor, [&] {                         \
      return plan_tensor_form(relation, {"selfRef", selfRef}, {"other", other},            \
                              {"selfRef", selfRef});                                       \
    });                                                                                    \
  }                                                                                        \
  ACLNN_DEFINE_PHASE_2(aclnn##Name, #Name)                                                 \
  ACLNN_DEFINE_PHASE_2(aclnnInplace##Name, #Name)

#define ACLNN_DEFINE_SCALAR_COMPARISON(Name, relation)                                         \
  aclnnStatus aclnn##Name##GetWorkspaceSize(const aclTensor* self, const aclScalar* other,     \
                                            aclTensor* out, uint64_t* workspaceSize,           \
                                            aclOpExecutor** executor) {                        \
    return phase_1(__func__, #Name, workspaceSize, executor, [&] {                             \
      return plan_scalar_form(relation, {"self", self}, {"other", other}, {"out", out},        \
                              /*in_place=*/false);                                             \
    });                                                                                        \
  }                                                                                            \
  aclnnStatus aclnnInplace##Name##GetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, \
                                                   uint64_t* workspaceSize,                    \
                                                   aclOpExecutor** executor) {                 \
    return phase_1(__func__, #Name, workspaceSize, executor, [&] {                             \
      return plan_scalar_form(relation, {"selfRef", selfRef}, {"other", other},                \
                              {"selfRef", selfRef}, /*in_place=*/true);                        \
    });                                                                                        \
  }                                                                                            \
  ACLNN_DEFINE_PHASE_2(aclnn##Name, #Name)                                                     \
  ACLNN_DEFINE_PHASE_2(aclnnInplace##Name, #Name)

using namespace aclnn;

ACLNN_DEFINE_TENSOR_COMPARISON(LtTensor, Relation::kLess)
ACLNN_DEFINE_TENSOR_COMPARISON(LeTensor, Relation::kLessEqual)
ACLNN_DEFINE_TENSOR_COMPARISON(GtTensor, Relation::kGreater)
ACLNN_DEFINE_TENSOR_COMPARISON(GeTensor, Relation::kGreaterEqual)
ACLNN_DEFINE_TENSOR_COMPARISON(EqTensor, Relation::kEqual)
ACLNN_DEFINE_TENSOR_COMPARISON(NeTensor, Relation::kNotEqual)

ACLNN_DEFINE_SCALAR_COMPARISON(LtScalar, Relation::kLess)
ACLNN_DEFINE_SCALAR_COMPARISON(LeScalar, Relation::kLessEqual)
ACLNN_DEFINE_SCALAR_COMPARISON(GtScalar, Relation::kGreater)
ACLNN_DEFINE_SCALAR_COMPARISON(GeScalar, Relation::kGreaterEqual)
ACLNN_DEFINE_SCALAR_COMPARISON(EqScalar, Relation::kEqual)
ACLNN_DEFINE_SCALAR_COMPARISON(NeScalar, Relation::kNotEqual)
