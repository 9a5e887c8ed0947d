#include <cmath>
#include <limits>
#include <utility>

#include "api/scalar.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/lerp.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// For arguments that fit fp32. Both products are then exact and the error of their difference is
// recovered, so the result is within 2^-51 of the truth however much cancels.
HWY_INLINE double wide_lerp(double self, double end, double weight) {
  const double gain = weight * end;
  const double loss = weight * self;
  const double change = gain - loss;
  const double gain_part = change + loss;
  const double error = (gain - gain_part) + ((gain_part - change) - loss);
  const bool finite = std::abs(change) <= std::numeric_limits<double>::max();
  const double result = finite ? (self + change) + error : self + weight * (end - self);
  return result == self ? self : result;  // keeps the sign of a zero
}

void lerp_in_fp64(const Span& span) {
  const double weight = span.parameter<float>();
  const auto* self = span.input<double>(0);
  const auto* end = span.input<double>(1);
  auto* out = span.output<double>();
  const int64_t count = span.count;
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) out[i] = wide_lerp(self[i], end[i], weight);
}

// From here up, fp32 cannot tell whether a result overflows.
constexpr float kNearOverflow = 0x1.fp127F;

template <class T>
HWY_NOINLINE Floats redo_large_lanes(Floats results, const T* self, const T* end, float weight) {
  std::array<float, kMaxLanes> values;
  store(results, values.data());
  for (int64_t i = 0; i < lanes(FloatTag()); ++i) {
    if (std::abs(values[i]) < kNearOverflow) continue;
    values[i] =
        static_cast<float>(wide_lerp(convert<double>(self[i]), convert<double>(end[i]), weight));
  }
  return load(values.data());
}

// With a fused multiply-add, the subtraction costs under 1 ULP of weight * (end - self) and the
// last rounding half an ULP of the result.
template <class T>
void lerp_in_fp32(const Span& span) {
  const FloatTag tag;
  const float weight = span.parameter<float>();
  const auto* self = span.input<T>(0);
  const auto* end = span.input<T>(1);
  auto* out = span.output<T>();
  for (int64_t strip = 0, count = span.count; strip < count; strip += kStrip) {
    prefetch_ahead(self + strip, end + strip, out + strip);
    for (int64_t i = strip; i < strip + kStrip; i += lanes(tag)) {
      const Floats start = load(self + i);
      Floats result = hn::MulAdd(hn::Set(tag, weight), hn::Sub(load(end + i), start), start);
      result = hn::IfThenElse(hn::Eq(result, start), start, result);  // keeps the sign of a zero
      if (!hn::AllTrue(tag, hn::Lt(hn::Abs(result), hn::Set(tag, kNearOverflow)))) [[unlikely]] {
        result = redo_large_lanes(result, self + i, end + i, weight);
      }
      store(result, out + i);
    }
  }
}

Kernel find_lerp(aclDataType input, aclDataType output) {
  if (input == output) {
    if (input == ACL_FLOAT16) return {lerp_in_fp32<Float16>, input, output};
    if (input == ACL_BF16) return {lerp_in_fp32<BFloat16>, input, output};
    if (HWY_NATIVE_FMA != 0) return {lerp_in_fp32<float>, input, output};
  }
  return {.function = lerp_in_fp64, .input_type = ACL_DOUBLE, .output_type = ACL_DOUBLE, .cost = 4};
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_lerp);

void run_lerp(const Plan& plan) {
  auto weight = value_of<float>(plan.scalar);
  Kernel kernel = ACLNN_DISPATCH(find_lerp)(plan.common, plan.out.dtype);
  kernel.parameters = &weight;
  if (weight != 1) {
    run(plan, kernel);
    return;
  }
  // The kernels are exact at weight 0, so start from the other end.
  Plan reversed = plan;
  std::swap(reversed.inputs[0], reversed.inputs[1]);
  weight = 0;
  run(reversed, kernel);
}

}  // namespace aclnn::cpu
#endif
