// A double-double is the unrounded sum of two doubles. It takes the place of long double, which a
// GPU lacks and Arm computes in software.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "common/inline.h"

namespace aclnn {

struct DoubleDouble {
  double high;
  double low = 0;

  ACLNN_ALWAYS_INLINE double rounded() const { return high + low; }
};

ACLNN_ALWAYS_INLINE DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// This takes half the work of exact_sum(), but needs |large| >= |small|.
ACLNN_ALWAYS_INLINE DoubleDouble ordered_sum(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

ACLNN_INLINE DoubleDouble exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

// The operators below have an error under 2^-70 of their operands, if each low part is under 2^-22
// of its high part. They use no fma, which is a slow library call in code built for any x86-64.
ACLNN_ALWAYS_INLINE DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

ACLNN_ALWAYS_INLINE DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}

ACLNN_ALWAYS_INLINE DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

// The high part keeps 26 bits, so the product of two such parts is exact.
ACLNN_ALWAYS_INLINE DoubleDouble with_short_high(DoubleDouble a) {
  constexpr uint64_t kMask = ~uint64_t{0} << 27;
  const auto high = std::bit_cast<double>(std::bit_cast<uint64_t>(a.high) & kMask);
  return {high, (a.high - high) + a.low};
}

ACLNN_ALWAYS_INLINE DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble x = with_short_high(a);
  const DoubleDouble y = with_short_high(b);
  return {x.high * y.high, x.high * y.low + x.low * b.rounded()};
}

// The product is exact, unless it underflows or overflows.
ACLNN_ALWAYS_INLINE DoubleDouble times_power_of_two(DoubleDouble a, double power) {
  return {a.high * power, a.low * power};
}

ACLNN_ALWAYS_INLINE double rounded_quotient(DoubleDouble a, DoubleDouble b) {
  const double reciprocal = 1 / b.rounded();
  const double estimate = with_short_high({a.rounded() * reciprocal}).high;
  const DoubleDouble divisor = with_short_high(b);
  const double remainder = (a.high - estimate * divisor.high) + (a.low - estimate * divisor.low);
  return estimate + remainder * reciprocal;
}

// The answer is exact. The parts are rewritten so that their bits do not overlap, and then no part
// can cancel another.
ACLNN_INLINE bool sums_to_zero(DoubleDouble a, DoubleDouble b, DoubleDouble c) {
  constexpr int kParts = 6;
  std::array<double, kParts> parts = {a.high, a.low, b.high, b.low, c.high, c.low};
  ACLNN_UNROLL
  for (int i = 1; i < kParts; ++i) {
    ACLNN_UNROLL
    for (int j = 0; j < i; ++j) {
      const DoubleDouble sum = exact_sum(parts[i], parts[j]);
      parts[i] = sum.high;
      parts[j] = sum.low;
    }
  }
  bool zero = true;
  ACLNN_UNROLL
  for (int i = 0; i < kParts; ++i) zero = zero && parts[i] == 0;
  return zero;
}

}  // namespace aclnn
