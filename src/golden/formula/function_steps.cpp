#include <algorithm>
#include <array>
#include <numbers>

#include "golden/formula/functions.h"
#include "golden/formula/steps.h"

namespace opgauge {
namespace {

using enum Primitive;

template <class Real>
Interval<Real> domain_of(Primitive primitive) {
  constexpr Real kEnd = Interval<Real>::kInfinity;
  if (primitive == kSqrt || (primitive >= kLog && primitive <= kLog10)) return {0, kEnd};
  if (primitive == kLog1p) return {-1, kEnd};
  if (primitive == kAcosh) return {1, kEnd};
  const bool is_unit =
      primitive == kAsin || primitive == kAcos || primitive == kAtanh || primitive == kErfinv;
  return is_unit ? Interval<Real>{-1, 1} : Interval<Real>{-kEnd, kEnd};
}

// A finite result may be too large even for Real. All that is then known is that it is huge.
template <class Real>
Interval<Real> still_finite(Interval<Real> result, bool is_finite) {
  const Real huge = sizeof(Real) > sizeof(double) ? Real(0x1p1000) * Real(0x1p1000) : Real(0x1p500);
  const Interval<Real> widened{smaller(result.low, huge), larger(result.high, -huge), result.doubt};
  return choose(is_finite & (result.reach() == Interval<Real>::kInfinity), widened, result);
}

// This gives the exact interval of each element, for one function of one operand.
template <class Real>
class FunctionRange {
 public:
  FunctionRange(Primitive primitive, const StepInputs<Real>& in, ColumnBuffer<Real>& out)
      : primitive_(primitive), count_(in.count), x_(in.columns[0]), out_(out) {}

  // The values must be in place.
  void compute() {
    if (x_.has_points()) return from_ends(out_.value, out_.value);
    if (primitive_ == kSin || primitive_ == kCos || primitive_ == kSinPi) return from_slope();
    PerElement<Real> low;
    PerElement<Real> high;
    PerElement<Real> at_low;
    PerElement<Real> at_high;
    clip_to_domain(low, high);
    apply_function<Real>(primitive_, {low.data(), count_}, at_low.data());
    apply_function<Real>(primitive_, {high.data(), count_}, at_high.data());
    from_ends(at_low, at_high);
    if (primitive_ == kTan || primitive_ >= kLgamma) allow_for_poles(at_low, at_high);
  }

 private:
  OPGAUGE_VECTORIZE void clip_to_domain(PerElement<Real>& __restrict low,
                                        PerElement<Real>& __restrict high) const {
    const Interval<Real> domain = domain_of<Real>(primitive_);
    const bool is_even = primitive_ == kCosh;
    const StepColumn<Real> x = x_;
    for (size_t i = 0, count = count_; i < count; ++i) {
      const Interval<Real> ends = choose(is_even, magnitude(x[i]), x[i]);
      // An interval that misses the domain stays outside it, and so gives NaN.
      low[i] = smaller(larger(ends.low, domain.low), ends.high);
      high[i] = larger(smaller(ends.high, domain.high), ends.low);
    }
  }

  OPGAUGE_VECTORIZE void from_ends(const PerElement<Real>& at_low,
                                   const PerElement<Real>& at_high) {
    const Interval<Real> domain = domain_of<Real>(primitive_);
    const bool grows_fast =
        (primitive_ >= kExp && primitive_ <= kExpm1) || primitive_ == kSinh || primitive_ == kCosh;
    const Real limit = grows_fast ? Interval<Real>::kInfinity : 0;
    const StepColumn<Real> x = x_;
    ColumnBuffer<Real>& out = out_;
    OPGAUGE_NO_OVERLAP
    for (size_t i = 0, count = count_; i < count; ++i) {
      const bool leaves = (x.doubt[i] != 0) | (x.low[i] < domain.low) | (x.high[i] > domain.high);
      const Real least = smaller(std::abs(x.low[i]), std::abs(x.high[i]));
      out.set(i, still_finite(spanning<Real>(leaves, at_low[i], at_high[i]), least < limit));
    }
  }

  // Moving an angle by r moves its sine s by at most r * sqrt(1 - s^2) + r^2 / 2.
  OPGAUGE_VECTORIZE void from_slope() {
    const Real scale = primitive_ == kSinPi ? std::numbers::pi_v<Real> : 1;
    const StepColumn<Real> x = x_;
    ColumnBuffer<Real>& out = out_;
    OPGAUGE_NO_OVERLAP
    for (size_t i = 0, count = count_; i < count; ++i) {
      const Real sine = out.value[i];
      const Real r = scale * larger(x.high[i] - x.value[i], x.value[i] - x.low[i]);
      const Real slope = std::sqrt(1 - sine * sine + 4 * std::numeric_limits<Real>::epsilon());
      const Real spread = r * slope + r * r / 2;
      const bool is_finite = x[i].reach() < Interval<Real>::kInfinity;
      const Interval<Real> wave{larger(Real(-1), sine - spread), smaller(Real(1), sine + spread),
                                as_number<Real>((x.doubt[i] != 0) | !is_finite)};
      const Interval<Real> nan{Interval<Real>::kNan, Interval<Real>::kNan};
      out.set(i, choose(!is_finite & !(x.low[i] < x.high[i]), nan, wave));
    }
  }

  // Between their poles, tan and digamma rise, and lgamma is convex.
  void allow_for_poles(const PerElement<Real>& at_low, const PerElement<Real>& at_high) {
    for (size_t i = 0; i < count_; ++i) {
      const Real width = x_.high[i] - x_.low[i];
      if (!(width > 0)) continue;
      const bool has_pole = primitive_ == kTan
                                ? width >= std::numbers::pi || at_low[i] > at_high[i]
                                : std::ceil(x_.low[i]) <= smaller(x_.high[i], Real(0));
      if (has_pole) {
        out_.set(i, Interval<Real>::anything());
      } else if (primitive_ == kLgamma) {
        const std::array<Real, 2> ends = {x_.low[i], x_.high[i]};
        std::array<Real, 2> slopes{};
        apply_function<Real>(kDigamma, ends, slopes.data());
        if (slopes[0] < 0 && slopes[1] > 0) out_.low[i] = at_low[i] + width * slopes[0];
      }
    }
  }

  Primitive primitive_;
  size_t count_;
  StepColumn<Real> x_;
  ColumnBuffer<Real>& out_;
};

template <class Real>
Interval<Real> powers(Interval<Real> base, Interval<Real> exponent) {
  const auto power = [](Real x, Real y) { return std::pow(x, y); };
  // A negative base has a value only at whole exponents, which may lie between the ends.
  if (base.low < 0 && exponent.low < exponent.high && std::ceil(exponent.low) <= exponent.high)
    return Interval<Real>::anything();
  Interval<Real> result = over_corners(base, exponent, power);
  if (base.has_both_signs())
    result = hull(result, over_corners<Real>({-0.0, 0.0}, exponent, power));
  // NaN ** 0 and 1 ** NaN are 1.
  if ((base.may_be_nan() && exponent.holds_zero()) ||
      (exponent.may_be_nan() && base.low <= 1 && base.high >= 1)) {
    result = hull<Real>(result, {1, 1});
  }
  return still_finite(result, !(base.is_point() && base.low == 0) &&
                                  std::isfinite(magnitude(base).low + magnitude(exponent).low));
}

template <class Real>
Interval<Real> angles(Interval<Real> y, Interval<Real> x) {
  const Interval<Real> corners =
      over_corners(y, x, [](Real a, Real b) { return std::atan2(a, b); });
  constexpr Real kPi = std::numbers::pi_v<Real>;
  const bool meets_the_cut = y.has_both_signs() && x.low <= 0;
  return meets_the_cut ? Interval<Real>{-kPi, kPi, corners.doubt} : corners;
}

template <class Real>
void apply_to_pairs(Primitive primitive, const StepInputs<Real>& in, ColumnBuffer<Real>& out) {
  const auto [a, b, unused] = in.columns;
  const auto length = [](Real x, Real y) { return std::hypot(x, y); };
  for (size_t i = 0; i < in.count; ++i) {
    const Real x = a.value[i];
    const Real y = b.value[i];
    const Real value = out.value[i] = primitive == kPower
                                          ? std::pow(x, y)
                                          : (primitive == kAtan2 ? std::atan2(x, y) : length(x, y));
    if (a[i].is_just(x) && b[i].is_just(y) && !std::isinf(value)) {
      out.set(i, {value, value});
    } else if (primitive == kHypot) {
      out.set(i, over_corners(magnitude(a[i]), magnitude(b[i]), length));
    } else {
      out.set(i, primitive == kPower ? powers(a[i], b[i]) : angles(a[i], b[i]));
    }
  }
}

template <class Real>
OPGAUGE_VECTORIZE void widen_by_budget(size_t count, const Rounding rounding, Real floor,
                                       ColumnBuffer<Real>& out) {
  for (size_t i = 0; i < count; ++i) {
    const Interval<Real> rounded = rounding(Interval<Real>{out.low[i], out.high[i]});
    out.low[i] = smaller(rounded.low, out.low[i] - floor);
    out.high[i] = larger(rounded.high, out.high[i] + floor);
  }
}

// This gives the interval of a function that rises on the whole line, with its budget. It fails
// unless every end is a normal number, far from overflow.
template <class Real>
OPGAUGE_VECTORIZE bool try_widening_ends(const Real* at_low, const Real* at_high, size_t count,
                                         const Rounding rounding,
                                         ColumnBuffer<Real>& __restrict out) {
  const FloatFormat& format = rounding.format;
  size_t ordinary = 0;
  for (size_t i = 0; i < count; ++i) {
    const Real low = smaller(at_low[i], at_high[i]);
    const Real high = larger(at_low[i], at_high[i]);
    const Interval<Real> rounded = rounding.of_normal(low, high);
    out.low[i] = rounded.low;
    out.high[i] = rounded.high;
    ordinary += ((smaller(std::abs(low), std::abs(high)) >= format.min_normal) &
                 (std::abs(at_low[i]) + std::abs(at_high[i]) < format.max / 2))
                    ? 1
                    : 0;
  }
  return ordinary == count;
}

template <class Real>
bool try_rising_function(Primitive primitive, const StepInputs<Real>& in, const Rounding& budget,
                         ColumnBuffer<Real>& out) {
  constexpr std::array kRising = {kExp, kExp2, kExpm1, kTanh};
  const StepColumn<Real>& x = in.columns[0];
  if (std::ranges::count(kRising, primitive) == 0 || !x.is_free_of_doubt()) return false;
  PerElement<Real> at_low;
  PerElement<Real> at_high;
  if (x.has_points()) {
    std::copy_n(out.value.data(), in.count, at_low.data());
  } else {
    apply_function<Real>(primitive, {x.low, in.count}, at_low.data());
    apply_function<Real>(primitive, {x.high, in.count}, at_high.data());
  }
  return try_widening_ends(at_low.data(), x.has_points() ? at_low.data() : at_high.data(), in.count,
                           budget, out);
}

}  // namespace

template <class Real>
StepColumn<Real> function_step(Primitive primitive, const StepInputs<Real>& in,
                               const FloatFormat& working, ColumnBuffer<Real>& out) {
  const Rounding budget = Rounding::within(working, kLibraryUlps);
  if (info_of(primitive).operands == 2) {
    apply_to_pairs(primitive, in, out);
  } else {
    apply_function<Real>(primitive, {in.columns[0].value, in.count}, out.value.data());
    if (try_rising_function(primitive, in, budget, out)) return out.column_without_doubt(true);
    FunctionRange<Real>(primitive, in, out).compute();
  }
  // Libraries compute lgamma and digamma from terms that cancel near their zeros, so these get the
  // ULPs of 1 at least.
  const Real floor = primitive >= kLgamma ? kLibraryUlps * working.epsilon : 0;
  widen_by_budget(in.count, budget, floor, out);
  return out.column();
}

template StepColumn<double> function_step(Primitive, const StepInputs<double>&, const FloatFormat&,
                                          ColumnBuffer<double>&);
template StepColumn<long double> function_step(Primitive, const StepInputs<long double>&,
                                               const FloatFormat&, ColumnBuffer<long double>&);

}  // namespace opgauge
