#include <bit>
#include <functional>

#include "api/scalar.h"
#include "cpu/ops/comparison.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/compare.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// The result is an integer that orders as the value does, with both zeros equal.
template <HalfType T>
HWY_INLINE int16_t rank_of(T value) {
  const auto magnitude = static_cast<int16_t>(value.bits & 0x7fff);
  // A conditional here would have GCC work out every combination of signs apart.
  const auto sign = static_cast<int16_t>(static_cast<int16_t>(value.bits) >> 15);
  return static_cast<int16_t>((magnitude ^ sign) - sign);
}

// Test is <, <= or ==, all of which are false with a NaN.
template <class Test, class T>
HWY_INLINE bool passes(T a, T b) {
  if constexpr (std::is_same_v<T, Bool>) {
    return Test()(uint8_t{a.byte != 0}, uint8_t{b.byte != 0});
  } else if constexpr (HalfType<T>) {
    // Staying in 16-bit integers takes half the instructions of widening to fp32.
    const auto larger = std::max<int16_t>(a.bits & 0x7fff, b.bits & 0x7fff);
    const bool ordered = Test()(rank_of(a), rank_of(b));
    const bool numbers = larger <= int16_t{T::kInfinity};
    return ordered && numbers;
  } else if constexpr (ComplexType<T>) {
    const bool real = a.real == b.real;
    const bool imag = a.imag == b.imag;
    return real && imag;
  } else {
    return Test()(a, b);
  }
}

// Word is an unsigned integer of the output's size.
template <class Test, class T, class Word>
void compare(const KernelArgs& args) {
  const auto& comparison = args.parameter<Comparison>();
  const auto if_passed = static_cast<Word>(comparison.if_passed);
  const auto if_failed = static_cast<Word>(comparison.if_failed);
  const bool scalar_form = comparison.scalar != nullptr;
  const auto* self = args.input<T>(0);
  const auto* other = scalar_form ? static_cast<const T*>(comparison.scalar) : args.input<T>(1);
  const int64_t other_step = scalar_form ? 0 : kStrip;
  const bool swapped = comparison.swapped;
  const StripWriter<Word> out(args);
  for (int64_t strip = 0, count = args.count; strip < count;
       strip += kStrip, self += kStrip, other += other_step) {
    prefetch_ahead(args.ahead, self, other);
    const T* a = swapped ? other : self;
    const T* b = swapped ? self : other;
    Word* to = out.open(strip);
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) to[i] = passes<Test>(a[i], b[i]) ? if_passed : if_failed;
    out.close(strip);
  }
}

// The kernel writes words of a real T's own size if `wide`, and otherwise bytes.
template <class Test, class T>
KernelFunction find_for_width(bool wide) {
  if constexpr (!ComplexType<T>) {
    if (wide) return compare<Test, T, hwy::UnsignedFromSize<sizeof(T)>>;
  }
  return compare<Test, T, uint8_t>;
}

KernelFunction find_compare(Relation test, aclDataType dtype, bool wide) {
  return visit_dtype(dtype, [test, wide]<class T>(T) {
    if constexpr (kKindOf<T> == Kind::kFloating) {
      if (test == Relation::kLessEqual) return find_for_width<std::less_equal<>, T>(wide);
    }
    if constexpr (!ComplexType<T>) {
      if (test == Relation::kLess) return find_for_width<std::less<>, T>(wide);
    }
    if constexpr (std::is_integral_v<T>) {
      return find_for_width<std::equal_to<>, std::make_unsigned_t<T>>(wide);
    } else {
      return find_for_width<std::equal_to<>, T>(wide);
    }
  });
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_compare);

namespace {

// This states a relation in terms of the few tests that have kernels.
struct Reduced {
  Relation test;
  bool swapped = false;
  bool negated = false;
};

Reduced reduce(Relation relation, bool has_nan) {
  using enum Relation;
  switch (relation) {
    case kLessEqual:
      return has_nan ? Reduced{kLessEqual}
                     : Reduced{.test = kLess, .swapped = true, .negated = true};
    case kGreater:
      return {.test = kLess, .swapped = true};
    case kGreaterEqual:
      return has_nan ? Reduced{.test = kLessEqual, .swapped = true}
                     : Reduced{.test = kLess, .negated = true};
    case kNotEqual:
      return {.test = kEqual, .negated = true};
    default:
      return {relation};
  }
}

template <class T>
uint64_t bits_of_one() {
  if constexpr (ComplexType<T>) {
    return 1;
  } else {
    return std::bit_cast<hwy::UnsignedFromSize<sizeof(T)>>(convert<T>(Bool{1}));
  }
}

}  // namespace

void run_compare(const Plan& plan) {
  visit_dtype(plan.common, [&]<class T>(T) {
    const auto [test, swapped, negated] = reduce(plan.relation, kKindOf<T> >= Kind::kFloating);
    // An in-place call writes the input's own type. Any other output is cast from bool.
    const bool wide = !ComplexType<T> && plan.out.dtype == plan.common;
    const uint64_t one = wide ? bits_of_one<T>() : 1;
    Comparison comparison{
        .swapped = swapped, .if_passed = negated ? 0 : one, .if_failed = negated ? one : 0};
    alignas(64) std::array<T, kStrip> strip;
    if (plan.input_count == 1) {
      strip.fill(value_of<T>(plan.scalar));
      comparison.scalar = strip.data();
    }
    run(plan, {.function = ACLNN_DISPATCH(find_compare)(test, plan.common, wide),
               .input_type = plan.common,
               .output_type = wide ? plan.common : ACL_BOOL,
               .parameters = &comparison});
  });
}

}  // namespace aclnn::cpu
#endif
