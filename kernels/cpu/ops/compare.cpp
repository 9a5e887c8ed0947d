#include <functional>
#include <limits>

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

template <class Relation, class T>
void compare(const Span& span) {
  const auto* self = span.input<T>(0);
  const auto* other = span.input<T>(1);
  auto* out = span.output<uint8_t>();
  for (int64_t strip = 0, count = span.count; strip < count; strip += kStrip) {
    prefetch_ahead(self + strip, other + strip, out + strip);
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i)
      out[strip + i] = holds<Relation>(self[strip + i], other[strip + i]);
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
  const Kernel kernel{.function = ACLNN_DISPATCH(find_compare)(plan.op, plan.common),
                      .input_type = plan.common,
                      .output_type = ACL_BOOL};
  if (plan.input_count == 2) {
    run(plan, kernel);
    return;
  }
  Plan broadcast = plan;
  broadcast.inputs[broadcast.input_count++] = {.data = broadcast.scalar.bytes.data(),
                                               .dtype = plan.common};
  run(broadcast, kernel);
}

}  // namespace aclnn::cpu
#endif
