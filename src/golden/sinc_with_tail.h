// This computes sinc in pairs of doubles. Unlike long double, they can be vectorised, and no
// processor needs software for them.
#pragma once

#include <array>
#include <cmath>
#include <utility>

#include "golden/arithmetic.h"

namespace opgauge {

// The number is head + tail.
struct WithTail {
  double head;
  double tail;
};

// The product of the two tails is left out.
inline WithTail operator*(WithTail a, WithTail b) {
  const double head = a.head * b.head;
  return {head, std::fma(a.head, b.head, -head) + std::fma(a.head, b.tail, a.tail * b.head)};
}

// The first term must be the larger.
inline WithTail operator+(WithTail a, WithTail b) {
  const double head = a.head + b.head;
  return {head, (a.head - head + b.head) + (a.tail + b.tail)};
}

// With x = n + r for the nearest integer n, sinc(x) = (-1)^n * (r / x) * sinc(r). The relative
// error is under 2^-61. It is largest at |r| = 1/2, where the coefficients' rounding to 64 bits
// counts most. The result is NaN at 0, and where x is not finite.
inline WithTail sinc_with_tail(double x) {
  // This is the Taylor series of sinc(r) in r^2, whose first omitted term is under 2^-76.
  constexpr size_t kLeading = 4;
  constexpr size_t kOthers = 9;
  constexpr auto kTerms = [] {
    std::pair<std::array<WithTail, kLeading>, std::array<double, kOthers>> terms{};
    constexpr long double kPiSquared = 9.8696044010893586188344909998761511L;
    long double term = 1;
    for (size_t k = 0; k < kLeading + kOthers; ++k) {
      const auto head = static_cast<double>(term);
      if (k < kLeading) terms.first[k] = {head, static_cast<double>(term - head)};
      if (k >= kLeading) terms.second[k - kLeading] = head;
      term *= -kPiSquared / ((2 * k + 2) * (2 * k + 3));
    }
    return terms;
  }();
  const Reduced reduced(x);
  const WithTail square = WithTail{reduced.rest, 0} * WithTail{reduced.rest, 0};
  WithTail sum{polynomial(kTerms.second, square.head), 0};
#pragma GCC unroll 4
  for (size_t k = kLeading; k-- > 0;) sum = kTerms.first[k] + sum * square;

  const double rest = reduced.sign * reduced.rest;
  const double ratio = rest / x;
  const WithTail value = sum * WithTail{ratio, std::fma(-ratio, x, rest) / x};
  return WithTail{value.head, 0} + WithTail{value.tail, 0};
}

}  // namespace opgauge
