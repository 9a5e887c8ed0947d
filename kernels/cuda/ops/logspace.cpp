#include "cuda/math/powers.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

template <class T>
void logspace_as(const Plan& plan, device::Stream* stream) {
  const Ramp exponents(plan.sequence, plan.elements);
  if (GeometricPowers<T>::suits(plan.sequence, exponents)) {
    run(plan, GeometricPowers<T>(plan.sequence.base, exponents), stream);
  } else {
    run_strided(plan, GeneralPowers{plan.sequence.base, exponents}, stream);
  }
}

}  // namespace

void run_logspace(const Plan& plan, device::Stream* stream) {
  if (plan.out.dtype == ACL_FLOAT16) return logspace_as<Float16>(plan, stream);
  if (plan.out.dtype == ACL_BF16) return logspace_as<BFloat16>(plan, stream);
  logspace_as<float>(plan, stream);
}

}  // namespace aclnn::cuda
