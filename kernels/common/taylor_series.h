#pragma once

#include "common/inline.h"

namespace aclnn {

constexpr double factorial(int n) {
  double product = 1;
  for (int i = 2; i <= n; ++i) product *= i;
  return product;
}

// This is the sum of t^k / (kFirst + k * kStep)! over the first kTerms values of k.
template <int kTerms, int kStep, int kFirst = 1>
ACLNN_ALWAYS_INLINE double taylor_series(double t) {
  constexpr double kCoefficient = 1 / factorial(kFirst);
  if constexpr (kTerms == 1) {
    return kCoefficient;
  } else {
    return kCoefficient + t * taylor_series<kTerms - 1, kStep, kFirst + kStep>(t);
  }
}

}  // namespace aclnn
