#include "aclnnop/aclnn_lerp_scalar.h"
#include "aclnnop/aclnn_lerp_tensor.h"
#include "api/executor.h"

namespace aclnn {
namespace {

Job plan_scalar_form(TensorArgument self, TensorArgument end, ScalarArgument weight,
                     TensorArgument out, bool in_place) {
  require_present(self, end, weight, out);
  require_dtype(self, kFloatsUpTo32);
  require_same_dtype(end, self);
  require_dtype(weight, kFloatsUpTo32);
  if (!in_place) require_same_dtype(weight, self);
  require_dtype(out, kFloats);
  Job job = make_job(Op::kLerp, self->dtype, {self, end}, out);
  job.plan.scalar = cast(*weight.value, ACL_FLOAT);
  return job;
}

Job plan_tensor_form(TensorArgument self, TensorArgument end, TensorArgument weight,
                     TensorArgument out) {
  require_present(self, end, weight, out);
  require_dtype(self, kFloatsUpTo32);
  for (const TensorArgument& tensor : {end, weight, out}) require_same_dtype(tensor, self);
  return make_job(Op::kLerp, self->dtype, {self, end, weight}, out);
}

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclnnStatus aclnnLerpsGetWorkspaceSize(const aclTensor* self, const aclTensor* end,
                                       const aclScalar* weight, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_1(__func__, "Lerps", workspaceSize, executor, [&] {
    return plan_scalar_form({"self", self}, {"end", end}, {"weight", weight}, {"out", out},
                            /*in_place=*/false);
  });
}

aclnnStatus aclnnInplaceLerpsGetWorkspaceSize(aclTensor* selfRef, const aclTensor* end,
                                              const aclScalar* weight, uint64_t* workspaceSize,
                                              aclOpExecutor** executor) {
  return phase_1(__func__, "Lerps", workspaceSize, executor, [&] {
    const TensorArgument self{"selfRef", selfRef};
    return plan_scalar_form(self, {"end", end}, {"weight", weight}, self, /*in_place=*/true);
  });
}

aclnnStatus aclnnLerpGetWorkspaceSize(const aclTensor* self, const aclTensor* end,
                                      const aclTensor* weight, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_1(__func__, "Lerp", workspaceSize, executor, [&] {
    return plan_tensor_form({"self", self}, {"end", end}, {"weight", weight}, {"out", out});
  });
}

aclnnStatus aclnnInplaceLerpGetWorkspaceSize(aclTensor* selfRef, const aclTensor* end,
                                             const aclTensor* weight, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return phase_1(__func__, "Lerp", workspaceSize, executor, [&] {
    const TensorArgument self{"selfRef", selfRef};
    return plan_tensor_form(self, {"end", end}, {"weight", weight}, self);
  });
}

ACLNN_DEFINE_PHASE_2(aclnnLerp, "Lerp")
ACLNN_DEFINE_PHASE_2(aclnnInplaceLerp, "Lerp")
ACLNN_DEFINE_PHASE_2(aclnnLerps, "Lerps")
ACLNN_DEFINE_PHASE_2(aclnnInplaceLerps, "Lerps")
