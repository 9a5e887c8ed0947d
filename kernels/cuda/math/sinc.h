// sinc(x) = (-1)^n (r / x) sinc(r), where n is the integer nearest x and r = x - n, which is exact.
// Bounds count from the exact value, so they include the last rounding.
//
// The CPU library has its own real Sinc, which is written in Highway's vector operations.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <limits>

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

}  // namespace aclnn::cuda
