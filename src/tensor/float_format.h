#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/vectorize.h"

namespace opgauge {

// The binade is the largest power of two that is not above |x|. It is 0 for 0 and for subnormals.
inline double binade(double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) & 0x7FF0000000000000);
}
inline long double binade(long double x) {
  // This goes by way of a double where one is near. The double may have rounded up to the next
  // power.
  const long double size = std::abs(x);
  if (size > 0x1p-1000 && size < 0x1p1000) {
    const double power = binade(static_cast<double>(size));
    return power > size ? power / 2 : power;
  }
  return x == 0 || !std::isfinite(x) ? size : std::ldexp(1.0L, std::ilogb(x));
}

// This describes a binary floating-point format, for reasoning about it in a wider type `Real`.
struct FloatFormat {
  double epsilon;  // Epsilon is one ULP at 1.
  double min_normal;
  double max;

  // A ULP is the spacing of values at x. It keeps growing past `max`.
  template <class Real>
  Real ulp(Real x) const {
    return larger(binade(x), min_normal) * epsilon;
  }

  // This gives error / ulp(x). Negating the exponent of a power of two is far faster than dividing.
  double in_ulps(double error, double x) const {
    const auto power = std::bit_cast<uint64_t>(larger(binade(x), min_normal));
    return error * std::bit_cast<double>((uint64_t{2046} << 52) - power) * (1 / epsilon);
  }
  long double in_ulps(long double error, long double x) const { return error / ulp(x); }

  // Rounding changes a value of at most this magnitude by at most this much.
  template <class Real>
  Real rounding_error(Real magnitude) const {
    return larger(magnitude, min_normal) * (epsilon / 2);
  }

  // This is the least magnitude that rounds to infinity.
  template <class Real>
  Real overflow_threshold() const {
    return Real(max) + Real(binade(max)) * (epsilon / 2);
  }

  // This rounds to nearest, ties to even.
  template <class Real>
  Real round(Real x) const {
    constexpr Real kRealEpsilon = std::numeric_limits<Real>::epsilon();
    // Real's own spacing at this sum is our ULP, so the addition does the rounding.
    // If the two are as fine, nothing is added.
    const Real magnified = epsilon / kRealEpsilon * Real(epsilon > kRealEpsilon);
    const Real shift = larger(binade(x), min_normal) * magnified;
    const Real rounded = (std::abs(x) + shift) - shift;
    return std::copysign(std::abs(x) >= overflow_threshold<Real>() ? Real(HUGE_VAL) : rounded, x);
  }
};

inline constexpr FloatFormat kFp16Format{0x1p-10, 0x1p-14, 65504};
inline constexpr FloatFormat kBf16Format{0x1p-7, 0x1p-126, 0x1.FEp127};
inline constexpr FloatFormat kFp32Format{0x1p-23, 0x1p-126, 0x1.FFFFFEp127};
inline constexpr FloatFormat kFp64Format{0x1p-52, 0x1p-1022, 0x1.FFFFFFFFFFFFFp1023};

}  // namespace opgauge
