// From a plan to its operator family.
#include "api/device.h"
#include "api/error.h"
#include "api/float_environment.h"
#include "cuda/math/ramp.h"
#include "cuda/ops/ops.h"

namespace aclnn::device {

void require_supported(const Plan& plan) {
  if (plan.input_count == 0 && plan.elements > cuda::kMaxSteps) {
    refuse("steps is ", plan.elements, "; the most is ", cuda::kMaxSteps);
  }
}

void launch(const Plan& plan, Stream* stream) {
  const DefaultFloatEnvironment environment;  // for the constants that the host works out
  switch (plan.op) {
    case Op::kLerp:
      return cuda::run_lerp(plan, stream);
    case Op::kLess:
      return cuda::run_compare(plan, {.less = true}, stream);
    case Op::kLessEqual:
      return cuda::run_compare(plan, {.less = true, .equal = true}, stream);
    case Op::kSinc:
      return cuda::run_sinc(plan, stream);
    case Op::kLogSpace:
      return cuda::run_logspace(plan, stream);
  }
}

}  // namespace aclnn::device
