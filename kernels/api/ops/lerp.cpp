#include "aclnnop/aclnn_lerp_scalar.h"
#include "api/executor.h"

namespace aclnn {
namespace {

Job plan_lerp(TensorArgument self, TensorArgument end, ScalarArgument weight, TensorArgument out,
              bool in_place) {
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

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclnnStatus aclnnLerpsGetWorkspaceSize(const aclTensor* self, const aclTensor* end,
                                       const aclScalar* weight, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_1(__func__, workspaceSize, executor, [&] {
    return plan_lerp({"self", self}, {"end", end}, {"weight", weight}, {"out", out},
                     /*in_place=*/false);
  });
}

aclnnStatus aclnnInplaceLerpsGetWorkspaceSize(aclTensor* selfRef, const aclTensor* end,
                                              const aclScalar* weight, uint64_t* workspaceSize,
                                              aclOpExecutor** executor) {
  return phase_1(__func__, workspaceSize, executor, [&] {
    const TensorArgument self{"selfRef", selfRef};
    return plan_lerp(self, {"end", end}, {"weight", weight}, self, /*in_place=*/true);
  });
}

ACLNN_DEFINE_PHASE_2(aclnnLerps, Op::kLerp)
ACLNN_DEFINE_PHASE_2(aclnnInplaceLerps, Op::kLerp)
