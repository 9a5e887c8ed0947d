#include <functional>
#include <limits>

#include "api/scalar.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/compare.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// An integer that orders as the value does, with both zeros equal.
template <HalfType T>
HWY_INLINE int16_t rank_of(T value) {
  const auto magnitude = static_cast<int16_t>(value.bits & 0x7fff);
  return static_cast<int16_t>(static_cast<int16_t>(value.bits) < 0 ? -magnitude : magnitude);
}

template <class Relation, class T>
HWY_INLINE bool holds(T a, T b) {
  if constexpr (std::is_same_v<T, Bool>) {
    return Relation()(uint8_t{a.byte != 0}, uint8_t{b.byte != 0});
  } else if constexpr (HalfType<T>) {
    // Staying in 16-bit integers takes half the instructions of widening to fp32.
    constexpr bool kWithNan = Relation()(std::numeric_limits<float>::quiet_NaN(), 0.0F);
    const auto larger = std::max<int16_t>(a.bits & 0x7fff, b.bits & 0x7fff);
    const bool ordered = Relation()(rank_of(a), rank_of(b));
    return larger > int16_t{T::kInfinity} ? kWithNan : ordered;
  } else {
    return Relation()(a, b);
  }
}

// In the scalar form there is no second input, and the parameter is one strip of the scalar.
template <class Relation, class T>
void compare(const Span& span) {
  const bool scalar_form = span.parameters != nullptr;
  const int64_t other_step = scalar_form ? 0 : kStrip;
  const auto* self = span.input<T>(0);
  const auto* other = scalar_form ? &span.parameter<T>() : span.input<T>(1);
  auto* out = span.output<uint8_t>();
  for (const auto* end = out + span.count; out < end;
       self += kStrip, other += other_step, out += kStrip) {
    prefetch_ahead(self, other, out);
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) out[i] = holds<Relation>(self[i], other[i]);
  }
}

template <class Relation>
KernelFunction find_for_relation(aclDataType dtype) {
  return visit_dtype(dtype, []<class T>(T) -> KernelFunction {
    if constexpr (!ComplexType<T>) return compare<Relation, T>;
    return nullptr;
  });
}

KernelFunction find_compare(Op op, aclDataType dtype) {
  switch (op) {
    case Op::kLess:
      return find_for_relation<std::less<>>(dtype);
    case Op::kLessEqual:
      return find_for_relation<std::less_equal<>>(dtype);
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_compare);

void run_compare(const Plan& plan) {
  Kernel kernel{.function = ACLNN_DISPATCH(find_compare)(plan.op, plan.common),
                .input_type = plan.common,
                .output_type = ACL_BOOL};
  if (plan.input_count == 2) {
    run(plan, kernel);
    return;
  }
  visit_dtype(plan.common, [&]<class T>(T) {
    alignas(64) std::array<T, kStrip> strip;
    strip.fill(value_of<T>(plan.scalar));
    kernel.parameters = strip.data();
    run(plan, kernel);
  });
}

}  // namespace aclnn::cpu
#endif
