#include "cuda/math/lerp.h"

#include "api/scalar.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

template <class T>
struct Lerp {
  using In = T;
  using Out = T;
  static constexpr int kInputs = 2;

  float weight;

  ACLNN_INLINE T operator()(std::array<T, kInputs> inputs) const {
    if constexpr (std::is_same_v<T, double>) {
      return wide_lerp(inputs[0], inputs[1], weight);
    } else {
      return narrow<T>(lerp(widen(inputs[0]), widen(inputs[1]), weight));
    }
  }
};

}  // namespace

void run_lerp(const Plan& plan, device::Stream* stream) {
  const auto weight = value_of<float>(plan.scalar);
  // An output of another type has another range, which fp32 could miss either way.
  if (plan.out.dtype != plan.common) return run_strided(plan, Lerp<double>{weight}, stream);
  if (plan.common == ACL_FLOAT16) return run(plan, Lerp<Float16>{weight}, stream);
  if (plan.common == ACL_BF16) return run(plan, Lerp<BFloat16>{weight}, stream);
  run(plan, Lerp<float>{weight}, stream);
}

}  // namespace aclnn::cuda
