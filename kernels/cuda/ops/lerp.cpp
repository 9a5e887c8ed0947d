#include "cuda/math/lerp.h"

#include "api/scalar.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

// With two inputs, the weight is the plan's scalar.
template <class T, int kTensors>
struct Lerp {
  using In = T;
  using Out = T;
  static constexpr int kInputs = kTensors;

  float scalar;

  ACLNN_INLINE T operator()(std::array<T, kInputs> inputs) const {
    const float weight = kInputs == 2 ? scalar : widen(inputs.back());
    if constexpr (std::is_same_v<T, double>) {
      return lerp_in_fp64(inputs[0], inputs[1], weight);
    } else {
      return narrow<T>(lerp(widen(inputs[0]), widen(inputs[1]), weight));
    }
  }
};

template <int kTensors>
void lerp_of(const Plan& plan, float weight, device::Stream* stream) {
  if (plan.common == ACL_FLOAT16) return run(plan, Lerp<Float16, kTensors>{weight}, stream);
  if (plan.common == ACL_BF16) return run(plan, Lerp<BFloat16, kTensors>{weight}, stream);
  run(plan, Lerp<float, kTensors>{weight}, stream);
}

}  // namespace

void run_lerp(const Plan& plan, device::Stream* stream) {
  if (plan.input_count == 3) return lerp_of<3>(plan, 0, stream);
  const auto weight = value_of<float>(plan.scalar);
  // An output of another type has another range, which fp32 could miss either way.
  if (plan.out.dtype != plan.common) return run_strided(plan, Lerp<double, 2>{weight}, stream);
  lerp_of<2>(plan, weight, stream);
}

}  // namespace aclnn::cuda
