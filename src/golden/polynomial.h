#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/vectorize.h"

namespace opgauge {

// terms[0] + terms[1] * x + ..., for an odd count of terms. Horner's rule runs over the even and
// the odd ones apart, which halves the time that each element waits for its own results.
template <size_t kCount>
double polynomial(const std::array<double, kCount>& terms, double x) {
  static_assert(kCount % 2 == 1);
  double even = terms[kCount - 1];
  double odd = terms[kCount - 2];
#pragma GCC unroll 16
  for (size_t k = kCount - 3; k > 0; k -= 2) {
    even = std::fma(even, x * x, terms[k]);
    odd = std::fma(odd, x * x, terms[k - 1]);
  }
  return std::fma(odd, x, std::fma(even, x * x, terms[0]));
}

// 2^y by the Taylor series, whose first omitted term is under 2^-52: unlike the C library's, it can
// be vectorised. It is exact for a whole y, and 0 for one below -1022.
inline double two_to_the(double y) {
  constexpr auto kTerms = [] {
    std::array<double, 13> terms{1};
    for (size_t k = 1; k < terms.size(); ++k)
      terms[k] = terms[k - 1] * std::numbers::ln2 / double(k);
    return terms;
  }();
  const double clamped = smaller(larger(y, -1023), 1024);
  const double whole = std::rint(clamped);
  // The sum's low bits are the biased exponent.
  const auto power = std::bit_cast<double>(std::bit_cast<uint64_t>(whole + (0x1p52 + 1023)) << 52);
  return polynomial(kTerms, clamped - whole) * power;
}

}  // namespace opgauge
