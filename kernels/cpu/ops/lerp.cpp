#include <cmath>
#include <utility>

#include "api/scalar.h"
#include "common/lerp.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/lerp.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// Without a tensor of weights, the parameter is the weight.
template <bool kWeights>
void fp64_lerp(const KernelArgs& args) {
  const double scalar = args.parameter<float>();
  const auto* self = args.input<double>(0);
  const auto* end = args.input<double>(1);
  const auto* weights = args.input<double>(2);
  auto* out = args.output<double>();
  const int64_t count = args.count;
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    out[i] = lerp_in_fp64(self[i], end[i], kWeights ? weights[i] : scalar);
  }
}

// With a fused multiply-add, the subtraction costs under 1 ULP of weight * (end - self) and the
// last rounding half an ULP of the result. A scalar weight is never 1.
template <bool kWeights>
HWY_INLINE Floats lerp(Floats self, Floats end, Floats weight) {
  const Floats difference = hn::Sub(end, self);
  if constexpr (kWeights) {
    const auto at_end = hn::Eq(weight, hn::Set(FloatTag(), 1));
    self = hn::IfThenElse(at_end, end, self);
    weight = hn::IfThenZeroElse(at_end, weight);
  }
  const Floats result = hn::MulAdd(weight, difference, self);
  return hn::IfThenElse(hn::Eq(result, self), self, result);  // This keeps the sign of a zero.
}

template <class T>
HWY_INLINE bool are_far_from_overflow(Floats first, Floats second) {
  const FloatTag tag;
  if constexpr (std::is_same_v<T, Float16>) {
    // fp16 overflows long before fp32 does, so only the NaN from an infinite end needs care.
    return hn::AllFalse(tag, hn::IsNaN(hn::Add(first, second)));
  } else {
    const Floats limit = hn::Set(tag, kLerpNearOverflow);
    return hn::AllTrue(tag, hn::And(hn::Lt(hn::Abs(first), limit), hn::Lt(hn::Abs(second), limit)));
  }
}

// This takes a few elements, some of whose results are near overflow or not finite.
template <class T, bool kWeights>
HWY_NOINLINE void lerp_slow_path(const KernelArgs& args, int64_t first, int64_t count, T* out) {
  for (int64_t i = first; i < first + count; ++i) {
    const auto input = [&](int index) { return convert<float>(args.input<T>(index)[i]); };
    const float weight = kWeights ? input(2) : args.parameter<float>();
    const FloatTag tag;
    float result = hn::GetLane(
        lerp<kWeights>(hn::Set(tag, input(0)), hn::Set(tag, input(1)), hn::Set(tag, weight)));
    if (!(std::abs(result) < kLerpNearOverflow)) {
      result = static_cast<float>(lerp_in_fp64(input(0), input(1), weight));
    }
    out[i - first] = convert<T>(result);
  }
}

template <class T, bool kWeights>
void fp32_lerp(const KernelArgs& args) {
  const FloatTag tag;
  const Floats scalar = hn::Set(tag, args.parameter<float>());
  const auto* self = args.input<T>(0);
  const auto* end = args.input<T>(1);
  const auto* weights = args.input<T>(2);
  const StripWriter<T> out(args);
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, self + strip, end + strip);
    if constexpr (kWeights) prefetch_strip(weights + strip, args.ahead.inputs[2]);
    T* to = out.open(strip);
#pragma GCC unroll 2
    for (int64_t step = 0; step < kStrip; step += 2 * lanes(tag)) {
      const int64_t i = strip + step;
      const TwoVectors starts = load_two(self + i);
      const TwoVectors ends = load_two(end + i);
      const TwoVectors weight = kWeights ? load_two(weights + i) : TwoVectors{scalar, scalar};
      const Floats first = lerp<kWeights>(starts.first, ends.first, weight.first);
      const Floats second = lerp<kWeights>(starts.second, ends.second, weight.second);
      if (are_far_from_overflow<T>(first, second)) [[likely]] {
        store_two({first, second}, to + step);
      } else {
        lerp_slow_path<T, kWeights>(args, i, 2 * lanes(tag), to + step);
      }
    }
    out.close(strip);
  }
}

template <bool kWeights>
Kernel find_for_types(aclDataType input, aclDataType output) {
  if (input == output) {
    if (input == ACL_FLOAT16) return {fp32_lerp<Float16, kWeights>, input, output};
    if (input == ACL_BF16) return {fp32_lerp<BFloat16, kWeights>, input, output};
    if (HWY_NATIVE_FMA != 0) return {fp32_lerp<float, kWeights>, input, output};
  }
  return {.function = fp64_lerp<kWeights>,
          .input_type = ACL_DOUBLE,
          .output_type = ACL_DOUBLE,
          .cost = 4};
}

Kernel find_lerp(const Plan& plan) {
  if (plan.input_count == 3) return find_for_types<true>(plan.common, plan.out.dtype);
  return find_for_types<false>(plan.common, plan.out.dtype);
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_lerp);

void run_lerp(const Plan& plan) {
  auto weight = value_of<float>(plan.scalar);  // It is 0 with a tensor of weights.
  Kernel kernel = ACLNN_DISPATCH(find_lerp)(plan);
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
