#include <algorithm>
#include <array>
#include <limits>

#include "common/complex_sinc.h"
#include "cpu/ops/complex64_sinc.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/sinc.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// These are Chebyshev fits of (sinc(r) - 1) / r^2 in r^2 on [0, 1/4], highest power first.
template <class T>
constexpr auto coefficients() {
  if constexpr (HalfType<T>) {
    // The fit is good to 2.4e-6, and is nudged so that no 16-bit input rounds worse than by sin(pi
    // x) in fp32.
    return std::array{-0x1.6f7054p-3F, 0x1.9ed906p-1F, -0x1.a516c6p+0F};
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
//
// These are the largest errors in ULPs over all inputs, the last rounding included. For fp64 they
// are over 2^25 random ones in (-128, 128).
//   fp16               0.504 at 0x1.b8cp-3: got 0x1.dap-1, want 0x1.d9dff5p-1
//   bf16               0.50 at 0x1.bep+0: got -0x1.1p-3, want -0x1.0f006cp-3
//   fp32, fused        2.02 at 0x1.58391ep+4: got -0x1.e45ab6p-7, want -0x1.e45ab1f6p-7
//   fp32, not fused    2.26 at 0x1.4efb5ep+3: got 0x1.efb534p-6, want 0x1.efb52f7ep-6
//   fp64, fused        2.02 at -0x1.620dc77736625p+2
//   fp64, not fused    2.26 at 0x1.4f2273ca547fcp+3
template <class T, class Vector>
HWY_INLINE Vector sinc(Vector x) {
  const ComputeTag<T> tag;
  const hn::RebindToUnsigned<decltype(tag)> words;
  using Lane = hn::TFromD<decltype(tag)>;

  // Adding `shift` rounds to an integer and leaves its parity in the lowest bit, if x is small
  // enough. Larger values are integers, for which the parity does not matter.
  constexpr Lane kOnlyIntegers = 1 / std::numeric_limits<Lane>::epsilon();
  Vector shift = hn::Set(tag, kOnlyIntegers * Lane{1.5});
  if constexpr (!HalfType<T>) {  // Wider types have fractions too large to shift with either sign.
    x = hn::Abs(x);
    shift = hn::IfThenElseZero(hn::Lt(x, hn::Set(tag, kOnlyIntegers)), hn::Set(tag, kOnlyIntegers));
  }
  const Vector shifted = hn::Add(x, shift);
  const Vector n = std::is_same_v<T, BFloat16> ? hn::Round(x) : hn::Sub(shifted, shift);

  // The addend avoids 0 / 0 and slow subnormals. It is too small to change a result, and no bf16
  // cancels it.
  x = hn::Add(x, hn::Set(tag, 0x1.001p-60F));
  const Vector r = hn::Sub(x, n);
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
void floating_sinc(const KernelArgs& args) {
  const auto* self = args.input<T>(0);
  const StripWriter<T> out(args);
  const int64_t step = lanes(ComputeTag<T>());
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, self + strip);
    auto* to = out.open(strip);
// Two vectors at a time keep the processor busy through each one's long chain of dependencies.
#pragma GCC unroll 2
    for (int64_t i = 0; i < kStrip; i += 2 * step) {
      const auto first = load(self + strip + i);
      const auto second = load(self + strip + i + step);
      store(sinc<T>(first), to + i);
      store(sinc<T>(second), to + i + step);
    }
    out.close(strip);
  }
}

// Sinc is never exactly halfway between two values, and its NaNs have clear low bits, so adding a
// half rounds it.
template <>
void floating_sinc<BFloat16>(const KernelArgs& args) {
  const FloatTag tag;
  const hn::RebindToUnsigned<FloatTag> words;
  const auto upper = hn::Set(words, 0xffff0000);
  const auto half = hn::Set(words, 0x8000);
  const auto* self = args.input<BFloat16>(0);
  const StripWriter<BFloat16> out(args);
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, self + strip);
    auto* to = out.open(strip);
#pragma GCC unroll 2
    for (int64_t i = 0; i < kStrip; i += 2 * lanes(tag)) {
      const TwoVectors pairs = load_two(self + strip + i);
      const Floats low = sinc<BFloat16>(pairs.first);
      const Floats high = sinc<BFloat16>(pairs.second);
      const auto results = hn::OrAnd(hn::ShiftRight<16>(hn::Add(hn::BitCast(words, low), half)),
                                     hn::Add(hn::BitCast(words, high), half), upper);
      hn::StoreU(results, words, reinterpret_cast<uint32_t*>(to + i));
    }
    out.close(strip);
  }
}

template <class T>
void integer_sinc(const KernelArgs& args) {
  const auto* self = args.input<T>(0);
  const StripWriter<uint8_t> out(args);
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, self + strip);
    auto* to = out.open(strip);
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) to[i] = self[strip + i] == 0;
    out.close(strip);
  }
}

// GCC does not vectorize an `omp simd` loop whose own body has a struct in it.
HWY_INLINE void sinc_into(double x, double y, Complex<double>& out) {
  const auto [real, imag] = complex_sinc(x, y);
  out.real = real;
  out.imag = imag;
}

// This many doubles fill a vector. The compiler uses 16-byte vectors even on the scalar target.
constexpr int64_t kGroup = std::max(HWY_MAX_BYTES, 16) / sizeof(double);

// The arrays must hold `count` elements, rounded up to a multiple of kGroup.
HWY_NOINLINE void complex_sinc_of_each(const Complex<double>* self, Complex<double>* out,
                                       int64_t count) {
  for (int64_t group = 0; group < count; group += kGroup) {
#pragma omp simd
    for (int64_t i = 0; i < kGroup; ++i) {
      sinc_into(self[group + i].real, self[group + i].imag, out[group + i]);
    }
  }
}

// This computes again the elements of a strip that fast_sinc() does not suit.
HWY_NOINLINE void redo_unusual(const float* x, const float* y, Complex<float>* out) {
  std::array<int64_t, kStrip> places;
  int64_t count = 0;
  for (int64_t i = 0; i < kStrip; ++i) {
    if (!suits_fast_sinc(x[i], y[i])) places[count++] = i;
  }
  if (count == 0) return;
  std::array<Complex<double>, kStrip> values;
  for (int64_t i = 0; i < count; ++i) values[i] = {.real = x[places[i]], .imag = y[places[i]]};
  for (int64_t i = count; i % kGroup != 0; ++i) values[i] = {};
  complex_sinc_of_each(values.data(), values.data(), count);
  for (int64_t i = 0; i < count; ++i) out[places[i]] = convert<Complex<float>>(values[i]);
}

void complex64_sinc(const KernelArgs& args) {
  const auto* self = args.input<Complex<float>>(0);
  const StripWriter<Complex<float>> out(args);
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, self + strip);
    auto* to = out.open(strip);
    HWY_ALIGN std::array<float, kStrip> x;
    HWY_ALIGN std::array<float, kStrip> y;
    int32_t unusual = 0;
#pragma omp simd reduction(+ : unusual)
    for (int64_t i = 0; i < kStrip; ++i) {
      x[i] = self[strip + i].real;
      y[i] = self[strip + i].imag;
      unusual += suits_fast_sinc(x[i], y[i]) ? 0 : 1;
    }
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) fast_sinc(x[i], y[i], to[i]);
    if (unusual > 0) redo_unusual(x.data(), y.data(), to);
    out.close(strip);
  }
}

void complex128_sinc(const KernelArgs& args) {
  complex_sinc_of_each(args.input<Complex<double>>(0), args.output<Complex<double>>(), args.count);
}

Kernel find_sinc(aclDataType input, aclDataType output) {
  if (input == ACL_COMPLEX64 && output == input) {
    return {.function = complex64_sinc, .input_type = input, .output_type = output, .cost = 8};
  }
  // The short polynomial is good enough only for a 16-bit result.
  const aclDataType dtype = kFloatsUpTo32.contains(input) && input != output ? ACL_FLOAT : input;
  return visit_dtype(dtype, [dtype]<class T>(T) -> Kernel {
    if constexpr (ComplexType<T>) {
      return {.function = complex128_sinc,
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
