#include <array>
#include <limits>

#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/sinc.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// Chebyshev fits of (sinc(r) - 1) / r^2 in r^2 on [0, 1/4], highest power first.
template <class T>
constexpr auto coefficients() {
  if constexpr (HalfType<T>) {
    return std::array{-0x1.7313aep-3F, 0x1.9f280cp-1F, -0x1.a51998p+0F};
  } else if constexpr (std::is_same_v<T, float>) {
    return std::array{-0x1.27935ap-9F, 0x1.ac1506p-6F, -0x1.86a7f8p-3F, 0x1.9f9cb2p-1F,
                      -0x1.a51a66p+0F};
  } else {
    return std::array{0x1.080d6f89e0a7bp-22, -0x1.d3f28cd7ed530p-18, 0x1.3746c57917ca7p-13,
                      -0x1.33816a0620ac5p-9, 0x1.ac6805cdf308ap-6,   -0x1.86a8e4720c749p-3,
                      0x1.9f9cb402bc45dp-1,  -0x1.a51a6625307d3p+0};
  }
}

// With x = n + r for the nearest integer n, sinc(x) = (-1)^n * (r / x) * sinc(r). The reduction is
// exact, so integers give +0, and infinity gives NaN through r.
// ERRORS
template <class T, class Vector>
HWY_INLINE Vector sinc(Vector x) {
  const ComputeTag<T> tag;
  const hn::RebindToUnsigned<decltype(tag)> words;
  using Lane = hn::TFromD<decltype(tag)>;

  // Below this the result is 1, and clamping avoids 0 / 0 and slow subnormals.
  const Vector tiny = hn::Set(tag, 0x1p-30F);
  x = hn::Abs(x);
  x = hn::IfThenElse(hn::Lt(x, tiny), tiny, x);

  // Adding this rounds to an integer, and leaves its parity in the lowest bit.
  const Vector integers_only = hn::Set(tag, 1 / std::numeric_limits<Lane>::epsilon());
  const Vector shift = hn::IfThenElseZero(hn::Lt(x, integers_only), integers_only);
  const Vector shifted = hn::Add(x, shift);
  const Vector r = hn::Sub(x, hn::Sub(shifted, shift));
  const auto sign = hn::ShiftLeft<sizeof(Lane) * 8 - 1>(hn::BitCast(words, shifted));
  const Vector ratio = hn::Div(hn::Xor(r, hn::BitCast(tag, sign)), x);

  constexpr auto kCoefficients = coefficients<T>();
  const Vector square = hn::Mul(r, r);
  Vector sum = hn::Set(tag, kCoefficients[0]);
#pragma GCC unroll 8
  for (size_t i = 1; i < kCoefficients.size(); ++i) {
    sum = hn::MulAdd(sum, square, hn::Set(tag, kCoefficients[i]));
  }
  return hn::MulAdd(ratio, hn::Mul(sum, square), ratio);
}

template <class T>
void floating_sinc(const Span& span) {
  const auto* self = span.input<T>(0);
  auto* out = span.output<T>();
  for (int64_t strip = 0, count = span.count; strip < count; strip += kStrip) {
    prefetch_ahead(self + strip, out + strip);
    for (int64_t i = strip; i < strip + kStrip; i += lanes(ComputeTag<T>())) {
      store(sinc<T>(load(self + i)), out + i);
    }
  }
}

template <class T>
void integer_sinc(const Span& span) {
  const auto* self = span.input<T>(0);
  auto* out = span.output<uint8_t>();
  for (int64_t strip = 0, count = span.count; strip < count; strip += kStrip) {
    prefetch_ahead(self + strip);
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) out[strip + i] = self[strip + i] == 0;
  }
}

Kernel find_sinc(aclDataType input, aclDataType output) {
  // The short polynomial is good enough only for a 16-bit result.
  const aclDataType dtype = kFloatsUpTo32.contains(input) && input != output ? ACL_FLOAT : input;
  return visit_dtype(dtype, [dtype]<class T>(T) -> Kernel {
    if constexpr (ComplexType<T>) {
      return {.function = complex_sinc,
              .input_type = ACL_COMPLEX128,
              .output_type = ACL_COMPLEX128,
              .cost = 64};
    } else if constexpr (kKindOf<T> == Kind::kFloating) {
      return {.function = floating_sinc<T>, .input_type = dtype, .output_type = dtype, .cost = 3};
    } else {
      return {integer_sinc<hwy::UnsignedFromSize<sizeof(T)>>, dtype, ACL_BOOL};
    }
  });
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_sinc);

void run_sinc(const Plan& plan) {
  run(plan, ACLNN_DISPATCH(find_sinc)(plan.common, plan.out.dtype));
}

}  // namespace aclnn::cpu
#endif
