// sinc(x) = (-1)^n (r / x) sinc(r), where n is the integer nearest x and r = x - n, which is exact.
// Bounds count from the exact value, so they include the last rounding.
//
// The CPU library has its own real Sinc, which is written in Highway's vector operations.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "common/taylor_series.h"
#include "cuda/portable.h"

namespace aclnn::cuda {

// This is (sinc(r) - 1) / r^2 by the first terms of its Taylor series, for |r^2| <= 1/4.
template <int kTerms, class F>
ACLNN_INLINE F sinc_series(F square) {
  constexpr std::array kCoefficients = {
      // These are (-pi^2)^k / (2k + 1)!, from k = 1.
      -0x1.a51a6625307d3p+0,  0x1.9f9cb402bc46cp-1,  -0x1.86a8e4720db67p-3,  0x1.ac6805cf350a6p-6,
      -0x1.33816aa4607abp-9,  0x1.374719fab3915p-13, -0x1.d42498d1ce099p-18, 0x1.0fc992ff39e13p-22,
      -0x1.f5f9d970ca6dfp-28, 0x1.79788684225eap-33};
  auto sum = static_cast<F>(kCoefficients[kTerms - 1]);
  ACLNN_UNROLL
  for (int k = kTerms - 2; k >= 0; --k) {
    sum = std::fma(sum, square, static_cast<F>(kCoefficients[k]));
  }
  return sum;
}

template <class F>
struct Reduced {
  F magnitude;  // This is |x|, capped where every value becomes an integer.
  F rest;       // This is (-1)^n (|x| - n).
};

template <class F>
ACLNN_INLINE Reduced<F> reduce(F x) {
  using Bits = std::conditional_t<sizeof(F) == 4, uint32_t, uint64_t>;
  constexpr F kAllIntegers = 1 / std::numeric_limits<F>::epsilon();
  const F magnitude = std::fmin(std::abs(x), kAllIntegers);
  const F shifted = magnitude + kAllIntegers;  // Its last bit is that of n.
  const F rest = magnitude - (shifted - kAllIntegers);
  const Bits sign = std::bit_cast<Bits>(shifted) << (8 * sizeof(F) - 1);
  return {magnitude, std::bit_cast<F>(std::bit_cast<Bits>(rest) ^ sign)};
}

// This turns -0 into 0, and anything into NaN unless x is finite.
template <class F>
ACLNN_INLINE F finish_sinc(F value, F x) {
  return value + std::abs(x) * 0;
}

// Over all inputs from 2^-15 to 2^23, the largest error is 2.67 ULP, at 0x1.45936ap+1.
ACLNN_INLINE float sinc(float x) {
  const auto [magnitude, rest] = reduce(x);
  const float square = rest * rest;
  // A division would take its slow path at every integer; a reciprocal of these values never does.
  const float reciprocal = 1 / std::fmax(magnitude, 0.5F);
  const float ratio = magnitude <= 0.5F ? 1 : rest * reciprocal;
  return finish_sinc(std::fma(ratio * square, sinc_series<6>(square), ratio), x);
}

// Over 3e7 random inputs, the largest error is 2.00 ULP, at 0x1.5386810020988p+5.
ACLNN_INLINE double sinc(double x) {
  const auto [magnitude, rest] = reduce(x);
  const double square = rest * rest;
  const double ratio = magnitude <= 0.5 ? 1 : rest / magnitude;
  return finish_sinc(std::fma(ratio * square, sinc_series<10>(square), ratio), x);
}

// This is for 16-bit results. Over all inputs, the largest error is 0.506 ULP of fp16, at
// 0x1.648p+8, and 0.500 of bf16. The GPU's reciprocal can add 0.001.
ACLNN_INLINE float approximate_sinc(float x) {
  const auto [magnitude, rest] = reduce(x);
  const float square = rest * rest;
  const float ratio = magnitude <= 0.5F ? 1 : rest * approximate_reciprocal(magnitude);
  return std::fma(ratio, std::fma(square, sinc_series<4>(square), 1.0F), std::abs(x) * 0);
}

// This is sin(pi r) / pi, for |r| <= 1/2. The relative error is largest at 1/2: 2^-30.4.
ACLNN_INLINE double sine_over_pi(double r) {
  const double square = r * r;
  return std::fma(r * square, sinc_series<6>(square), r);
}

// This is 1 / kFirst! + t / (kFirst + 1)! and so on, up to the term of kLast!.
template <int kFirst, int kLast>
ACLNN_INLINE double exponential_series(double t) {
  constexpr double kCoefficient = 1 / factorial(kFirst);
  if constexpr (kFirst == kLast) {
    return kCoefficient;
  } else {
    return std::fma(exponential_series<kFirst + 1, kLast>(t), t, kCoefficient);
  }
}

// This is e^(pi y) - 1, for 0 <= y < 200. The relative error is largest just past
// ln(2) / (2 pi), and under 2^-30.
ACLNN_INLINE double expm1_of_pi_times(double y) {
  constexpr double kShift = 0x1p52 + 1023;  // It leaves a biased exponent in the lowest bits.
  const double shifted = std::fma(y, std::numbers::pi / std::numbers::ln2, kShift);
  const double rest = std::fma(kShift - shifted, std::numbers::ln2, std::numbers::pi * y);
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(shifted) << 52);
  return std::fma(power * rest, exponential_series<1, 8>(rest), power - 1);
}

// Such an input is finite and not 0, and too near the real axis for the result to overflow.
ACLNN_INLINE bool is_ordinary(Complex<float> z) {
  return std::abs(z.real) <= std::numeric_limits<float>::max() && std::abs(z.imag) <= 25 &&
         (z.real != 0 || z.imag != 0);
}

// A complex64 result needs none of the double-doubles of common/complex_sinc.h. Over 1e8 random
// inputs, the largest error of a part is 0.53 ULP of the modulus. That of both together is 0.72, at
// 1 + 0x1.bba28ep-1 i.
ACLNN_INLINE Complex<float> ordinary_sinc(Complex<float> z) {
  const double x = z.real;
  const double y = z.imag;
  const float nearest = std::rint(z.real);
  const bool is_even = nearest == 2 * std::rint(nearest / 2);
  const double r = z.real - nearest;
  // With g = e^t - 1, sinh t = g (g + 2) / (2g + 2) and cosh t = (g g + 2g + 2) / (2g + 2).
  const double g = expm1_of_pi_times(std::abs(y));
  const double divisor = std::fma(g, 2.0, 2.0);
  const double real = sine_over_pi(r) * std::fma(g, g, divisor);
  const double imag = sine_over_pi(0.5 - std::abs(r)) * std::copysign(g * (g + 2), y);
  const double reciprocal = 1 / (std::fma(x, x, y * y) * divisor);
  const double scale = is_even ? reciprocal : -reciprocal;
  return {static_cast<float>(std::fma(real, x, imag * y) * scale),
          static_cast<float>(std::fma(imag, x, -real * y) * scale)};
}

}  // namespace aclnn::cuda
