#include "cuda/math/logspace.h"

#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

template <class T>
void logspace_as(const Plan& plan, device::Stream* stream) {
  const LogSpaceTerms terms(plan.sequence, plan.elements);
  if (GeometricLogSpace<T>::suits(terms)) {
    run(plan, GeometricLogSpace<T>(plan.sequence.base, terms), stream);
  } else {
    run_strided(plan, GeneralLogSpace{terms}, stream);
  }
}

}  // namespace

void run_logspace(const Plan& plan, device::Stream* stream) {
  if (plan.out.dtype == ACL_FLOAT16) return logspace_as<Float16>(plan, stream);
  if (plan.out.dtype == ACL_BF16) return logspace_as<BFloat16>(plan, stream);
  logspace_as<float>(plan, stream);
}

}  // namespace aclnn::cuda
