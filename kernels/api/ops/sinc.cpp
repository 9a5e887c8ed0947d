#include "aclnnop/aclnn_sinc.h"
#include "api/executor.h"

using namespace aclnn;

aclnnStatus aclnnSincGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_1(__func__, "Sinc", workspaceSize, executor, [&] {
    const TensorArgument input{"self", self};
    const TensorArgument output{"out", out};
    require_present(input, output);
    require_dtype(input, kReals | kComplexes);
    require_dtype(output, kFloats | kComplexes);
    require_cast(input->dtype, output);
    return make_job(Op::kSinc, input->dtype, {input}, output);
  });
}

aclnnStatus aclnnInplaceSincGetWorkspaceSize(const aclTensor* selfRef, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return phase_1(__func__, "Sinc", workspaceSize, executor, [&] {
    const TensorArgument self{"selfRef", selfRef};
    require_present(self);
    require_dtype(self, kReals);
    return make_job(Op::kSinc, self->dtype, {self}, self);
  });
}

ACLNN_DEFINE_PHASE_2(aclnnSinc, "Sinc")
ACLNN_DEFINE_PHASE_2(aclnnInplaceSinc, "Sinc")
