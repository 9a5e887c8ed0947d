#pragma once

#include <cmath>
#include <limits>

#include "base/vectorize.h"
#include "tensor/float_format.h"

// This is interval arithmetic on the real line with its two infinities, and NaN. The functions
// avoid branches, so that loops over them can be vectorised.
namespace opgauge {

// An Interval holds every value that a step can have. If the value must be NaN, so are both ends.
template <class Real>
struct Interval {
  Real low;
  Real high;
  // This is 1 if the value may be NaN as well as a number, and else 0.
  Real doubt = 0;

  static constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
  static constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();
  static Interval anything() { return {-kInfinity, kInfinity, 1}; }

  bool may_be_nan() const { return (doubt != 0) | (low != low); }
  bool is_point() const { return (low == high) & (doubt == 0); }
  bool is_just(Real x) const { return is_point() && low == x && !has_both_signs(); }
  bool holds_zero() const { return (low <= 0) & (high >= 0); }
  bool crosses_zero() const { return (low < 0) & (high > 0); }
  bool has_both_signs() const { return std::copysign(Real(1), low) < std::copysign(Real(1), high); }
  Real reach() const { return larger(std::abs(low), std::abs(high)); }
};

template <class Real>
Real as_number(bool condition) {
  return condition ? Real(1) : Real(0);
}

// This is the smallest interval that holds some values, of which any may be NaN.
template <class Real, class... Values>
Interval<Real> spanning(bool may_be_nan, Values... values) {
  Real low = smaller(Interval<Real>::kInfinity, values...);
  Real high = larger(-Interval<Real>::kInfinity, values...);
  // The two zeros compare equal, so either may have been kept.
  const auto is_zero = [](Real x, Real sign) {
    return (x == 0) & (std::copysign(Real(1), x) == sign);
  };
  low = ((low == 0) & (is_zero(values, -1) | ...)) ? -Real(0) : low;
  high = ((high == 0) & (is_zero(values, 1) | ...)) ? Real(0) : high;
  const bool has_nan = (may_be_nan | ... | std::isnan(values));
  const Real nan = Interval<Real>::kNan;
  return {low <= high ? low : nan, low <= high ? high : nan, as_number<Real>(has_nan)};
}

template <class Real>
Interval<Real> hull(Interval<Real> a, Interval<Real> b) {
  const Real low = a.low != a.low ? b.low : smaller(a.low, b.low);
  const Real high = a.high != a.high ? b.high : larger(a.high, b.high);
  // The two zeros compare equal, but a sum of zeros is -0 only if both are.
  const Real lows = -(-a.low + -b.low);
  const Real highs = a.high + b.high;
  const Real doubt = larger(a.doubt, b.doubt);
  return {std::abs(a.low) + std::abs(b.low) == 0 ? lows : low,
          std::abs(a.high) + std::abs(b.high) == 0 ? highs : high,
          std::abs(a.low) + std::abs(b.low) >= 0 ? doubt : 1};
}

template <class Real>
Interval<Real> choose(bool condition, Interval<Real> a, Interval<Real> b) {
  return {condition ? a.low : b.low, condition ? a.high : b.high, condition ? a.doubt : b.doubt};
}

// The function must be monotonic in each operand over the two intervals.
template <class Real, class Function>
Interval<Real> over_corners(Interval<Real> a, Interval<Real> b, Function f,
                            bool hides_nan = false) {
  return spanning<Real>(hides_nan | (a.doubt + b.doubt != 0), f(a.low, b.low), f(a.low, b.high),
                        f(a.high, b.low), f(a.high, b.high));
}

template <class Real>
Interval<Real> operator-(Interval<Real> a) {
  return {-a.high, -a.low, a.doubt};
}

template <class Real>
Interval<Real> operator+(Interval<Real> a, Interval<Real> b) {
  return over_corners(a, b, [](Real x, Real y) { return x + y; });
}

template <class Real>
Interval<Real> operator*(Interval<Real> a, Interval<Real> b) {
  const bool hides_nan = (a.holds_zero() & (b.reach() == Interval<Real>::kInfinity)) |
                         (b.holds_zero() & (a.reach() == Interval<Real>::kInfinity));
  const Interval<Real> corners =
      over_corners(a, b, [](Real x, Real y) { return x * y; }, hides_nan);
  // The corners of [-inf, inf] * 0 are all NaN, but the numbers between them give zeros.
  const bool hides_zeros =
      (a.crosses_zero() & b.holds_zero()) | (b.crosses_zero() & a.holds_zero());
  return choose(hides_zeros, hull<Real>(corners, {-Real(0), 0}), corners);
}

template <class Real>
Interval<Real> operator/(Interval<Real> a, Interval<Real> b) {
  const Interval<Real> corners =
      over_corners(a, b, [](Real x, Real y) { return x / y; }, a.holds_zero() & b.holds_zero());
  const Interval<Real> line{-Interval<Real>::kInfinity, Interval<Real>::kInfinity, corners.doubt};
  const bool hides_zeros = a.crosses_zero() & (b.reach() == Interval<Real>::kInfinity);
  return choose(b.has_both_signs() & (a.low == a.low) & (b.low == b.low), line,
                choose(hides_zeros, hull<Real>(corners, {-Real(0), 0}), corners));
}

template <class Real>
Interval<Real> magnitude(Interval<Real> a) {
  const Real least = smaller(std::abs(a.low), std::abs(a.high));
  return {a.holds_zero() ? 0 : least, a.reach(), a.doubt};
}

// A bool is an interval within [0, 1].
template <class Real>
Interval<Real> truth(bool can_be_true, bool can_be_false) {
  return {as_number<Real>(!can_be_false), as_number<Real>(can_be_true)};
}

template <class Real>
Interval<Real> is_less(Interval<Real> a, Interval<Real> b) {
  return truth<Real>(a.low < b.high, !(a.high < b.low) | (a.doubt + b.doubt != 0));
}

template <class Real>
Interval<Real> is_at_most(Interval<Real> a, Interval<Real> b) {
  return truth<Real>(a.low <= b.high, !(a.high <= b.low) | (a.doubt + b.doubt != 0));
}

template <class Real>
Interval<Real> is_equal(Interval<Real> a, Interval<Real> b) {
  return truth<Real>((a.low <= b.high) & (b.low <= a.high),
                     !(a.is_point() & b.is_point() & (a.low == b.low)));
}

// Where the condition is uncertain, either branch may be taken.
template <class Real>
Interval<Real> select(Interval<Real> condition, Interval<Real> a, Interval<Real> b) {
  return hull(choose(condition.high != 0, a, b), choose(condition.low != 0, a, b));
}

// A Rounding widens an exact result by what a library's step in `format` may be off by. Nothing
// overflows here, and no value crosses zero.
struct Rounding {
  FloatFormat format;
  // An error is at most this many ULPs of the largest value, and this share of each value.
  double ulps;
  double share;

  // The margin covers the rounding of the model's own arithmetic, which is 2^11 times finer or
  // more.
  static constexpr double kMargin = 1 + 0x1p-8;

  // A correctly rounded step gets the error of the worst place in a binade, so that the bound also
  // holds when a library reorders a product.
  static Rounding correct(const FloatFormat& format) {
    return {format, 1, kMargin * format.epsilon / 2};
  }
  static Rounding within(const FloatFormat& format, double ulps) {
    return {format, kMargin * ulps, kMargin * ulps * format.epsilon};
  }

  // This is the call operator, for ends that are normal numbers of the format.
  template <class Real>
  Interval<Real> of_normal(Real low, Real high) const {
    const Real most = ulps * format.epsilon * binade(larger(std::abs(low), std::abs(high)));
    return {low - smaller(most, share * std::abs(low)),
            high + smaller(most, share * std::abs(high))};
  }

  template <class Real>
  Interval<Real> operator()(Interval<Real> exact) const {
    constexpr Real kLargest = std::numeric_limits<Real>::max();
    const Real most = ulps * format.ulp(smaller(exact.reach(), kLargest));
    const auto error = [&](Real x) {
      return smaller(most, share * larger(Real(format.min_normal), std::abs(x)));
    };
    const Real low = exact.low - error(exact.low);
    const Real high = exact.high + error(exact.high);
    return {((std::copysign(Real(1), exact.low) > 0) & (low < 0)) ? Real(0) : low,
            ((std::copysign(Real(1), exact.high) < 0) & (high >= 0)) ? -Real(0) : high,
            exact.doubt};
  }
};

// A library may convert a value to `format`, or keep it as it is.
template <class Real>
Interval<Real> perhaps_rounded(Interval<Real> exact, const FloatFormat& format) {
  const auto rounded = [&](Real x) {
    const Real nearest = format.round(x);
    return std::abs(nearest) == Interval<Real>::kInfinity ? x : nearest;
  };
  return {smaller(exact.low, rounded(exact.low)), larger(exact.high, rounded(exact.high)),
          exact.doubt};
}

}  // namespace opgauge
