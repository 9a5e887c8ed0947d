#include <algorithm>
#include <functional>
#include <stdexcept>

#include "golden/formula/steps.h"

namespace opgauge {
namespace {

// `of_values` takes the three operands' values, and `of_intervals` their intervals.
template <class Real, class OfValues, class OfIntervals>
OPGAUGE_VECTORIZE StepColumn<Real> map_exactly(const StepInputs<Real> in,
                                               ColumnBuffer<Real>& __restrict out,
                                               OfValues of_values, OfIntervals of_intervals) {
  const auto [a, b, c] = in.columns;
  for (size_t i = 0; i < in.count; ++i)
    out.value[i] = of_values(a.value[i], b.value[i], c.value[i]);
  if (a.has_points() && b.has_points() && c.has_points()) return out.points();
  for (size_t i = 0; i < in.count; ++i) out.set(i, of_intervals(a[i], b[i], c[i]));
  return out.column();
}

// The function never falls as an operand rises, and it keeps NaN.
template <class Real, class Function>
StepColumn<Real> map_rising(const StepInputs<Real>& in, ColumnBuffer<Real>& out, Function f) {
  using I = Interval<Real>;
  return map_exactly(
      in, out, [f](Real a, Real b, Real) { return f(a, b); },
      [f](I a, I b, I) { return I{f(a.low, b.low), f(a.high, b.high), larger(a.doubt, b.doubt)}; });
}

// The function of one operand is given as `of_value` and as `of_interval`.
template <class Real, class OfValue, class OfInterval>
StepColumn<Real> map_one(const StepInputs<Real>& in, ColumnBuffer<Real>& out, OfValue of_value,
                         OfInterval of_interval) {
  using I = Interval<Real>;
  return map_exactly(
      in, out, [of_value](Real a, Real, Real) { return Real(of_value(a)); },
      [of_interval](I a, I, I) { return of_interval(a); });
}

template <class Real, class OfValues, class OfIntervals>
StepColumn<Real> map_comparison(const StepInputs<Real>& in, ColumnBuffer<Real>& out, OfValues holds,
                                OfIntervals of_intervals) {
  using I = Interval<Real>;
  return map_exactly(
      in, out, [holds](Real a, Real b, Real) { return as_number<Real>(holds(a, b)); },
      [of_intervals](I a, I b, I) { return of_intervals(a, b); });
}

}  // namespace

bool is_exact_step(const Step& step) {
  const Typing typing = info_of(step.primitive).typing;
  // An integer's negative or magnitude can wrap.
  if (step.primitive == Primitive::kNegative || step.primitive == Primitive::kAbs)
    return step.kind != Kind::kInteger;
  return typing == Typing::kSelection || typing == Typing::kPredicate ||
         typing == Typing::kMagnitude;
}

template <class Real>
StepColumn<Real> exact_step(Primitive primitive, const StepInputs<Real>& in,
                            ColumnBuffer<Real>& out) {
  using enum Primitive;
  using I = Interval<Real>;
  const auto is_negative = [](Real a) { return std::copysign(Real(1), a) < 0; };
  switch (primitive) {
    case kReal:
    case kConj:
      return in.columns[0];
    case kImag:
      return StepColumn<Real>::of_points(StepColumn<Real>::zeros());
    case kNegative:
      return map_one(in, out, std::negate(), std::negate());
    case kAbs:
      return map_one(in, out, [](Real a) { return std::abs(a); }, [](I a) { return magnitude(a); });
    case kSign:
      return map_rising(in, out, [](Real a, Real) { return a > 0 ? 1 : (a < 0 ? -1 : a); });
    case kFloor:
      return map_rising(in, out, [](Real a, Real) { return std::floor(a); });
    case kCeil:
      return map_rising(in, out, [](Real a, Real) { return std::ceil(a); });
    case kTrunc:
      return map_rising(in, out, [](Real a, Real) { return std::trunc(a); });
    case kRound:
      return map_rising(in, out, [](Real a, Real) { return std::rint(a); });
    case kMinimum:
      return map_rising(in, out, [](Real a, Real b) { return std::isnan(b) ? b : smaller(a, b); });
    case kMaximum:
      return map_rising(in, out, [](Real a, Real b) { return std::isnan(b) ? b : larger(a, b); });
    case kWhere:
      // A condition on scalars is the same for the whole block.
      if (const Real* condition = in.columns[0].value;
          in.columns[0].has_points() &&
          std::equal(condition + 1, condition + in.count, condition)) {
        return in.columns[*condition != 0 ? 1 : 2];
      }
      return map_exactly(
          in, out, [](Real condition, Real a, Real b) { return condition != 0 ? a : b; },
          [](I condition, I a, I b) { return select(condition, a, b); });
    case kLess:
      return map_comparison(in, out, std::less(), [](I a, I b) { return is_less(a, b); });
    case kLessEqual:
      return map_comparison(in, out, std::less_equal(), [](I a, I b) { return is_at_most(a, b); });
    case kEqual:
      return map_comparison(in, out, std::equal_to(), [](I a, I b) { return is_equal(a, b); });
    case kNotEqual:
      return map_comparison(in, out, std::not_equal_to(), [](I a, I b) {
        const I equal = is_equal(a, b);
        return I{1 - equal.high, 1 - equal.low};
      });
    case kIsNan:
      return map_one(
          in, out, [](Real a) { return std::isnan(a); },
          [](I a) { return truth<Real>(a.may_be_nan(), a.low == a.low); });
    case kSignbit:
      // The sign of a computed NaN differs between processors.
      return map_one(in, out, is_negative, [is_negative](I a) {
        return truth<Real>(a.may_be_nan() | is_negative(a.low),
                           a.may_be_nan() | !is_negative(a.high));
      });
    default:
      throw std::logic_error("this step is not exact");
  }
}

template StepColumn<double> exact_step(Primitive, const StepInputs<double>&, ColumnBuffer<double>&);
template StepColumn<long double> exact_step(Primitive, const StepInputs<long double>&,
                                            ColumnBuffer<long double>&);

}  // namespace opgauge
