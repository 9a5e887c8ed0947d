// Term i of a Linspace is start + i * (end - start) / (steps - 1).
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "api/plan.h"
#include "common/double_double.h"
#include "common/inline.h"

namespace aclnn {

// A term of an output of type T is computed in this type.
template <class T>
using TermOf =
    std::conditional_t<std::is_integral_v<T>, std::conditional_t<sizeof(T) == 8, int64_t, int32_t>,
                       std::conditional_t<sizeof(T) == 8, double, float>>;

// Terms are counted from the one nearest zero, the origin, so nothing cancels: every error is
// relative to the term itself, and a term that is 0 comes out as 0. If an end is not finite, the
// terms between the ends are their sum.
//
// An integer Term is the exact one truncated toward zero, and is arbitrary if it does not fit.
class LinspaceTerms {
 public:
  LinspaceTerms(const Interval& interval, int64_t steps);

  ACLNN_INLINE int64_t last_index() const { return intervals_; }
  ACLNN_INLINE double offset_of(int64_t index) const {
    return static_cast<double>(index - origin_index_);
  }

  // The relative error is under 2^-50, and is largest where the line crosses zero halfway between
  // the origin and its neighbour. It never moves against the line's direction.
  ACLNN_INLINE double approximate(double offset) const { return offset * step_ + origin_; }

  // This has no branches, so that a loop of it vectorizes. A floating term between the ends is
  // within 0.51 ULP, or 1 if it is a subnormal double. An integer is right unless
  // needs_exact_math().
  template <class Term>
  ACLNN_INLINE Term estimate(double offset) const {
    if constexpr (std::is_same_v<Term, float>) {
      return static_cast<float>(approximate(offset));
    } else if constexpr (std::is_same_v<Term, double>) {
      return precise(offset);
    } else {
      return static_cast<Term>(overshoot<Term>(offset));
    }
  }

  // This is false if a term that is within approximate()'s error of an integer can only be that
  // integer.
  ACLNN_INLINE bool may_need_exact_math() const { return may_need_exact_math_; }

  template <std::integral Term>
  ACLNN_INLINE bool needs_exact_math(double offset) const {
    const double size = std::abs(approximate(offset));
    const double undershoot = size - size * kMargin;  // An infinite term makes this NaN.
    return !(std::abs(std::trunc(overshoot<Term>(offset))) <= undershoot);
  }

  template <class Term>
  ACLNN_INLINE Term at(int64_t index) const {
    const double offset = offset_of(index);
    if constexpr (std::integral<Term>) {
      if (may_need_exact_math_ && needs_exact_math<Term>(offset))
        return static_cast<Term>(truncated(index));
    } else {
      if (index == 0) return start_.as<Term>();
      if (index == intervals_) return end_.as<Term>();
    }
    return estimate<Term>(offset);
  }

 private:
  using Int128 = __int128_t;
  using Uint128 = __uint128_t;

  static constexpr double kMargin = 0x1p-49;

  struct Range {
    double lowest;
    double highest;
  };

  struct End {
    explicit End(long double value);

    template <class Term>
    ACLNN_INLINE Term as() const {
      if constexpr (std::is_same_v<Term, float>) return narrow;
      return static_cast<Term>(wide);
    }

    float narrow;
    double wide;
    // The end is exactly mantissa * 2^exponent, with an odd mantissa. Both are 0 if the end is not
    // finite.
    int exponent = 0;
    int64_t mantissa = 0;
  };

  ACLNN_INLINE double precise(double offset) const {
    const DoubleDouble rise = exact_product(offset, scaled_step_.high);
    const DoubleDouble sum = exact_sum(rise.high, scaled_origin_.high);
    const double rest = sum.low + rise.low + (offset * scaled_step_.low + scaled_origin_.low);
    return (sum.high + rest) * scale_;
  }

  // The result is no nearer to zero than the term, unless the term is outside the range of Term.
  template <class Term>
  ACLNN_INLINE double overshoot(double offset) const {
    const Range& range = sizeof(Term) == 8 ? int64_range_ : int32_range_;
    const double value = approximate(offset) * (1 + kMargin);
    const double capped = value < range.highest ? value : range.highest;
    return capped > range.lowest ? capped : range.lowest;
  }

  // This is the floor of value * 2^count, modulo 2^128.
  ACLNN_INLINE static Uint128 shifted(Int128 value, int count) {
    if (count < 0) return value >> (count > -127 ? -count : 127);
    return count < 128 ? static_cast<Uint128>(value) << count : 0;
  }

  // This is the floor of (start * start_weight + end * end_weight) / 2^unit. The two products may
  // wrap, but the result is exact if it fits: only the finer one is ever cut before they are added.
  ACLNN_INLINE Int128 weighted_sum(int64_t start_weight, int64_t end_weight, int unit) const {
    const int coarser = start_.exponent > end_.exponent ? start_.exponent : end_.exponent;
    const int common = coarser < unit ? coarser : unit;
    const Uint128 sum = shifted(Int128{start_.mantissa} * start_weight, start_.exponent - common) +
                        shifted(Int128{end_.mantissa} * end_weight, end_.exponent - common);
    return static_cast<Int128>(shifted(static_cast<Int128>(sum), common - unit));
  }

  ACLNN_NOINLINE int64_t truncated(int64_t index) const {
    const Int128 sum = weighted_sum(intervals_ - index, index, 0);
    if (sum >= 0) return static_cast<int64_t>(sum / intervals_);
    const auto magnitude = static_cast<Uint128>(weighted_sum(index - intervals_, -index, 0));
    return static_cast<int64_t>(-(magnitude / intervals_));
  }

  long double origin_term(const Interval& interval) const;
  bool is_coarse(long double largest) const;

  End start_;
  End end_;
  int64_t intervals_;
  int64_t origin_index_ = 0;
  double origin_ = 0;
  double step_ = 0;
  // These are divided by scale_, a power of two that keeps precise() clear of overflow and
  // underflow.
  DoubleDouble scaled_origin_{};
  DoubleDouble scaled_step_{};
  double scale_ = 1;
  bool may_need_exact_math_ = true;
  // These are not constants, for which GCC clamps after converting, with three times the
  // instructions.
  Range int32_range_{.lowest = -0x1p31, .highest = 0x1p31 - 1};
  Range int64_range_{.lowest = -0x1p63, .highest = 0x1p63 - 1024};
};

}  // namespace aclnn
