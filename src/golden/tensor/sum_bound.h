#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "golden/formula/interval.h"

// This bounds the error of a floating sum in any order. docs/sums.md derives each term.
namespace opgauge {

// This says what a formula does with a sum, and so what a kernel may mix into its additions.
enum class SumUse : uint8_t {
  kResult,
  // The kernel may keep a running mean, or start from another term.
  kOperand,
  // The kernel may also multiply each term by a factor that is no power of two.
  kScaled,
};

template <class Real>
struct Terms {
  Real count = 0;
  Real sum = 0;         // This is the magnitude of the exact sum.
  Real magnitudes = 0;  // This is the sum of the magnitudes.
  Real root = 0;        // This is the root of the sum of the squares.
  // Every term is a multiple of the quantum. It is 0 if a term has an error of its own.
  Real quantum = 0;
  // These are the sum and the largest of the partial sums' magnitudes, in the order of the indexes.
  // They are 0 where they are not known.
  Real partials = 0;
  Real peak = 0;

  // In a random order, the mean partial sum lies this near to 0. The root is 3.5 deviations.
  Real spread() const { return sum + Real(1.5) * root; }

  bool are_exact_in(const FloatFormat& format) const {
    const Real reach = smaller(magnitudes, larger(peak, sum + 8 * root));
    return quantum >= format.min_normal && reach * format.epsilon <= 2 * quantum;
  }
};

template <class Real>
Real sum_error(const Terms<Real>& terms, const FloatFormat& format, SumUse use) {
  const Real n = terms.count;
  const Real unit = Rounding::kMargin * format.epsilon / 2;
  // An addition that truncates is off by two units of its result.
  const Real certain = 2 * n * terms.magnitudes;
  const Real random = 8 * std::sqrt(n) * terms.root;
  if (!terms.are_exact_in(format))
    return unit * smaller(certain, larger(n * terms.spread(), 2 * terms.partials) + random);
  if (use == SumUse::kResult) return 0;
  const Real drift = use == SumUse::kScaled ? n * terms.sum / 2 : 0;
  return unit * smaller(certain, drift + 4 * terms.sum + random / 2);
}

// This is the largest power of two that divides x, and infinite for 0. It is 0 if x is no double.
template <class Real>
Real quantum_of(Real x) {
  const auto size = static_cast<double>(std::abs(x));
  if (size == 0 || size != std::abs(x)) return x == 0 ? Interval<Real>::kInfinity : 0;
  const auto bits = std::bit_cast<uint64_t>(size);
  return (bits << 12) == 0 ? size : size - std::bit_cast<double>(bits & (bits - 1));
}

}  // namespace opgauge
