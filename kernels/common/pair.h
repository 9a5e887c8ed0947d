// Numbers as the unrounded sum of two doubles, good to about 100 bits. A GPU has no long double.
#pragma once

#include <array>
#include <cmath>

#include "common/inline.h"

namespace aclnn {

struct Pair {
  double high;
  double low = 0;
};

ACLNN_INLINE Pair exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

ACLNN_INLINE Pair exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

ACLNN_INLINE Pair operator-(Pair a) { return {-a.high, -a.low}; }

ACLNN_INLINE Pair operator+(Pair a, Pair b) {
  const Pair sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

ACLNN_INLINE Pair operator-(Pair a, Pair b) { return a + -b; }

ACLNN_INLINE Pair operator*(Pair a, Pair b) {
  const Pair product = exact_product(a.high, b.high);
  return {product.high, std::fma(a.high, b.low, std::fma(a.low, b.high, product.low))};
}

// a / b, rounded to a double.
ACLNN_INLINE double quotient(Pair a, Pair b) {
  const double estimate = a.high / b.high;
  return estimate + (a - b * Pair{estimate}).high / b.high;
}

// Exact. The parts are rewritten so that their bits do not overlap, and then none can cancel.
ACLNN_INLINE bool sums_to_zero(Pair a, Pair b, Pair c) {
  constexpr int kParts = 6;
  std::array<double, kParts> parts = {a.high, a.low, b.high, b.low, c.high, c.low};
  ACLNN_UNROLL
  for (int i = 1; i < kParts; ++i) {
    ACLNN_UNROLL
    for (int j = 0; j < i; ++j) {
      const Pair sum = exact_sum(parts[i], parts[j]);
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
