// A plan goes from here to its operator family.
#include "api/device.h"
#include "api/float_environment.h"
#include "cuda/ops/ops.h"

namespace aclnn::device {

void require_supported(const Plan& /*plan*/) {}

void launch(const Plan& plan, Stream* stream) {
  const DefaultFloatEnvironment environment;  // The host computes some constants.
  switch (plan.op) {
    case Op::kLerp:
      return cuda::run_lerp(plan, stream);
    case Op::kCompare:
      return cuda::run_compare(plan, stream);
    case Op::kSinc:
      return cuda::run_sinc(plan, stream);
    case Op::kLinspace:
      return cuda::run_linspace(plan, stream);
    case Op::kLogSpace:
      return cuda::run_logspace(plan, stream);
  }
}

}  // namespace aclnn::device
