#include <limits>
#include <utility>

#include "golden/formula/steps.h"

namespace opgauge {
namespace {

template <class Operation, class Real>
std::pair<Real, Real> ends_by_corners(Interval<Real> a, Interval<Real> b) {
  const Real w = Operation::of(a.low, b.low);
  const Real x = Operation::of(a.low, b.high);
  const Real y = Operation::of(a.high, b.low);
  const Real z = Operation::of(a.high, b.high);
  return {smaller(w, x, y, z), larger(w, x, y, z)};
}

// Each operation gives its exact result on values or on intervals, and more quickly the ends of
// that result for finite intervals. It also tells whether Real holds a result without error.
struct Sum {
  static auto of(auto a, auto b) { return a + b; }
  static auto ends(auto a, auto b) { return std::pair(a.low + b.low, a.high + b.high); }
  static bool is_exact(auto a, auto b, auto sum) { return (sum - a == b) & (sum - b == a); }
};

struct Difference {
  static auto of(auto a, auto b) { return a + -b; }
  static auto ends(auto a, auto b) { return Sum::ends(a, -b); }
  static bool is_exact(auto a, auto b, auto difference) { return Sum::is_exact(a, -b, difference); }
};

struct Multiple {
  static auto of(auto a, auto b) { return a * b; }
  static auto ends(auto a, auto b) { return ends_by_corners<Multiple>(a, b); }
  // Double is used for operands of 24 bits at most, so it holds their product.
  static bool is_exact(double /*a*/, double /*b*/, double /*product*/) { return true; }
  static bool is_exact(long double a, long double b, long double product) {
    return static_cast<double>(product) == product && std::fma(a, b, -product) == 0;
  }
};

// A library may multiply by a reciprocal, so even 6 / 3 need not be exact.
struct Quotient {
  static auto of(auto a, auto b) { return a / b; }
  // The corners do not show a pole between them.
  static auto ends(auto a, auto b) {
    const auto [low, high] = ends_by_corners<Quotient>(a, b);
    return std::pair(low, b.low * b.high > 0 ? high : a.kInfinity);
  }
  static bool is_exact(auto a, auto /*b*/, auto /*quotient*/) { return a == 0; }
};

// A result that the working type holds, from operands without error, has no error.
template <class Operation, class Real>
Interval<Real> rounded_result(Interval<Real> a, Interval<Real> b, const Rounding& rounding) {
  const Interval<Real> exact = Operation::of(a, b);
  const bool stays = a.low == a.high && b.low == b.high &&
                     rounding.format.round(exact.low) == exact.low &&
                     Operation::is_exact(a.low, b.low, exact.low);
  return stays ? exact : rounding(exact);
}

// Veltkamp's split rounds a normal number to the format.
template <class Real>
Real nearest_normal(Real x, const FloatFormat& format) {
  const Real magnified = x * (1 + format.epsilon / std::numeric_limits<Real>::epsilon());
  return magnified - (magnified - x);
}

// This is rounded_result() for every element. The loop knows only ordinary numbers, so that it is
// short and can be vectorised. It marks any other element, which then gets the full rules.
template <class Operation, class Real>
OPGAUGE_VECTORIZE StepColumn<Real> map_any_rounded(const StepInputs<Real> in,
                                                   const Rounding rounding,
                                                   ColumnBuffer<Real>& __restrict out) {
  const StepColumn<Real> a = in.columns[0];
  const StepColumn<Real> b = in.columns[1];
  const FloatFormat& format = rounding.format;
  int64_t marked = 0;
  for (size_t i = 0; i < in.count; ++i) {
    out.value[i] = Operation::of(a.value[i], b.value[i]);
    const auto [low, high] = Operation::ends(a[i], b[i]);
    const Real width = (a.high[i] - a.low[i]) + (b.high[i] - b.low[i]);
    const Real nearest = nearest_normal(low, format);
    const Real change = Operation::is_exact(a.low[i], b.low[i], low) ? std::abs(nearest - low) : 1;
    const Real reach = larger(std::abs(low), std::abs(high));
    const Real most = width + change == 0 ? 0 : rounding.ulps * format.epsilon * binade(reach);
    out.low[i] = low - smaller(most, rounding.share * std::abs(low));
    out.high[i] = high + smaller(most, rounding.share * std::abs(high));

    // A zero is ordinary only if it is exact, and its sign is certain.
    const auto sign = [](Real x) { return std::copysign(Real(1), x); };
    const Real signs = sign(a.high[i]) - sign(a.low[i]) + sign(b.high[i]) - sign(b.low[i]);
    const Real least =
        width + reach + change + signs == 0 ? 1 : smaller(std::abs(low), std::abs(high));
    const Real doubt = (a.doubt[i] + b.doubt[i]) * format.max + 0 * width;
    const Real size = least >= format.min_normal ? reach + doubt : format.max;
    const Real mark = out.doubt[i] = size < format.max / 2 ? 0 : 1;
    marked += mark != 0 ? 1 : 0;
  }
  for (size_t i = 0; i < in.count && marked > 0; ++i) {
    if (out.doubt[i] != 0) out.set(i, rounded_result<Operation>(a[i], b[i], rounding));
  }
  return marked == 0 ? out.column_without_doubt(true) : out.column();
}

// This is map_any_rounded() for two columns of points. It fails unless every result is ordinary.
template <class Operation, class Real>
OPGAUGE_VECTORIZE bool try_rounding_points(const StepInputs<Real> in, const Rounding rounding,
                                           ColumnBuffer<Real>& __restrict out) {
  const Real* a = in.columns[0].value;
  const Real* b = in.columns[1].value;
  const FloatFormat& format = rounding.format;
  size_t ordinary = 0;
  for (size_t i = 0; i < in.count; ++i) {
    const Real value = out.value[i] = Operation::of(a[i], b[i]);
    const Real size = std::abs(value);
    const bool stays =
        Operation::is_exact(a[i], b[i], value) & (nearest_normal(value, format) == value);
    const Real most = smaller(rounding.ulps * format.epsilon * binade(size), rounding.share * size);
    const Real error = stays ? 0 : most;
    out.low[i] = value - error;
    out.high[i] = value + error;
    ordinary +=
        (((size >= format.min_normal) | (stays & (size == 0))) & (size < format.max / 2)) ? 1 : 0;
  }
  return ordinary == in.count;
}

// This is map_any_rounded() for operands without doubt. It fails unless every result is ordinary
// and inexact, as nearly all are after a formula's first steps.
template <class Operation, class Real>
OPGAUGE_VECTORIZE bool try_rounding_inexact(const StepInputs<Real> in, const Rounding rounding,
                                            ColumnBuffer<Real>& __restrict out) {
  const StepColumn<Real> a = in.columns[0];
  const StepColumn<Real> b = in.columns[1];
  const FloatFormat& format = rounding.format;
  size_t usual = 0;
  for (size_t i = 0; i < in.count; ++i) {
    out.value[i] = Operation::of(a.value[i], b.value[i]);
    const auto [low, high] = Operation::ends(a[i], b[i]);
    const Interval<Real> rounded = rounding.of_normal(low, high);
    out.low[i] = rounded.low;
    out.high[i] = rounded.high;
    usual +=
        ((smaller(std::abs(low), std::abs(high)) >= format.min_normal) &
         (std::abs(low) + std::abs(high) < format.max / 2) & (nearest_normal(low, format) != high))
            ? 1
            : 0;
  }
  return usual == in.count;
}

template <class Operation, class Real>
StepColumn<Real> map_rounded(const StepInputs<Real>& in, const Rounding& rounding,
                             ColumnBuffer<Real>& out) {
  const auto& [a, b, unused] = in.columns;
  const bool is_done = a.has_points() && b.has_points()
                           ? try_rounding_points<Operation>(in, rounding, out)
                           : a.is_free_of_doubt() && b.is_free_of_doubt() &&
                                 try_rounding_inexact<Operation>(in, rounding, out);
  return is_done ? out.column_without_doubt(true) : map_any_rounded<Operation>(in, rounding, out);
}

// This is Python's %, whose result has the sign of the divisor.
template <class Real>
Real floored_remainder(Real a, Real b) {
  const Real rest = std::fmod(a, b);
  if (rest == 0) return std::copysign(rest, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

template <class Real>
Real whole_quotient(Real a, Real b, bool is_floored) {
  if (b == 0 || std::isinf(a)) return a / b;
  const Real rest = std::fmod(a, b);
  const Real towards_zero = std::copysign(std::rint((a - rest) / b), a / b);
  return is_floored && rest != 0 && (rest < 0) != (b < 0) ? towards_zero - 1 : towards_zero;
}

// A library may cut the exact quotient, or a rounded one. An infinite dividend may also give NaN,
// as in Python.
template <class Real>
Interval<Real> whole_quotients(Interval<Real> a, Interval<Real> b, bool is_floored,
                               const FloatFormat& working) {
  Interval<Real> quotient = a / b;
  if (!a.is_point() || !b.is_point() || working.round(quotient.low) != quotient.low ||
      std::fmod(a.low, b.low) != 0) {
    quotient = Rounding::within(working, kDivisionUlps)(quotient);
  }
  const auto cut = [&](Real x) { return is_floored ? std::floor(x) : std::trunc(x); };
  const auto exact = [&](Real x, Real y) { return whole_quotient(x, y, is_floored); };
  return hull<Real>({cut(quotient.low), cut(quotient.high), quotient.doubt},
                    over_corners(a, b, exact, std::isinf(a.reach())));
}

// Between two jumps, a remainder is monotonic in each operand.
template <class Real>
Interval<Real> remainders(Interval<Real> a, Interval<Real> b, bool is_floored,
                          const FloatFormat& working) {
  const auto rest = [&](Real x, Real y) {
    return is_floored ? floored_remainder(x, y) : std::fmod(x, y);
  };
  Interval<Real> result = over_corners(a, b, rest);
  // Python gives a zero the sign of the divisor, and PyTorch that of the dividend.
  if (is_floored && result.holds_zero()) result = hull<Real>(result, {-0.0, 0.0});
  if (a.low < a.high || b.low < b.high) {
    const Interval<Real> quotient = Rounding::correct(working)(a / b);
    if (!(std::floor(quotient.low) == std::floor(quotient.high)) && !std::isnan(quotient.low))
      result = {-b.reach(), b.reach(), as_number<Real>(result.may_be_nan() || b.holds_zero())};
  }
  return perhaps_rounded(result, working);
}

}  // namespace

template <class Real>
StepColumn<Real> arithmetic_step(Primitive primitive, const StepInputs<Real>& in,
                                 const FloatFormat& working, ColumnBuffer<Real>& out) {
  using enum Primitive;
  const Rounding correct = Rounding::correct(working);
  if (primitive == kAdd) return map_rounded<Sum>(in, correct, out);
  if (primitive == kSubtract) return map_rounded<Difference>(in, correct, out);
  if (primitive == kMultiply) return map_rounded<Multiple>(in, correct, out);
  if (primitive == kDivide)
    return map_rounded<Quotient>(in, Rounding::within(working, kDivisionUlps), out);

  const auto [a, b, unused] = in.columns;
  const bool is_floored = primitive == kFloorDivide || primitive == kRemainder;
  for (size_t i = 0; i < in.count; ++i) {
    if (primitive == kConvert) {
      out.value[i] = a.value[i];
      out.set(i, perhaps_rounded(a[i], working));
    } else if (primitive == kMaybeRound) {
      // A kernel may round the value at another scale, as it does a softmax before dividing.
      out.value[i] = a.value[i];
      const bool stays = a[i].is_point() && working.round(a.value[i]) == a.value[i];
      Interval<Real> range = stays ? a[i] : correct(a[i]);
      if (!stays && range.reach() > working.max) range = Interval<Real>::anything();
      out.set(i, range);
    } else if (primitive == kFloorDivide || primitive == kTruncDivide) {
      out.value[i] = whole_quotient(a.value[i], b.value[i], is_floored);
      out.set(i, whole_quotients(a[i], b[i], is_floored, working));
    } else {
      out.value[i] = is_floored ? floored_remainder(a.value[i], b.value[i])
                                : std::fmod(a.value[i], b.value[i]);
      out.set(i, remainders(a[i], b[i], is_floored, working));
    }
  }
  return out.column();
}

template StepColumn<double> arithmetic_step(Primitive, const StepInputs<double>&,
                                            const FloatFormat&, ColumnBuffer<double>&);
template StepColumn<long double> arithmetic_step(Primitive, const StepInputs<long double>&,
                                                 const FloatFormat&, ColumnBuffer<long double>&);

}  // namespace opgauge
