#include <type_traits>

#include "golden/formula/steps.h"

namespace opgauge {
namespace {

// Each operation gives its exact result on values or on intervals, and tells whether Real holds a
// result without error.
struct Sum {
  static auto of(auto a, auto b) { return a + b; }
  static bool is_exact(auto a, auto b, auto sum) { return (sum - a == b) & (sum - b == a); }
};

struct Difference {
  static auto of(auto a, auto b) { return a + -b; }
  static bool is_exact(auto a, auto b, auto difference) { return Sum::is_exact(a, -b, difference); }
};

struct Multiple {
  static auto of(auto a, auto b) { return a * b; }
  // Double is used for operands of 24 bits at most, so it holds their product.
  static bool is_exact(double /*a*/, double /*b*/, double /*product*/) { return true; }
  static bool is_exact(long double a, long double b, long double product) {
    return static_cast<double>(product) == product && std::fma(a, b, -product) == 0;
  }
};

// A library may multiply by a reciprocal, so even 6 / 3 need not be exact.
struct Quotient {
  static auto of(auto a, auto b) { return a / b; }
  static bool is_exact(auto a, auto /*b*/, auto /*quotient*/) { return a == 0; }
};

// A result that the working type holds, from operands without error, has no error.
template <class Operation, class Real>
OPGAUGE_VECTORIZE Column<Real> map_rounded(const StepInputs<Real> in, const Rounding rounding,
                                           ColumnBuffer<Real>& __restrict out) {
  const Column<Real> a = in.columns[0];
  const Column<Real> b = in.columns[1];
  for (size_t i = 0; i < in.count; ++i) {
    out.value[i] = Operation::of(a.value[i], b.value[i]);
    const Real w = Operation::of(a.low[i], b.low[i]);
    const Real x = Operation::of(a.low[i], b.high[i]);
    const Real y = Operation::of(a.high[i], b.low[i]);
    const Real z = Operation::of(a.high[i], b.high[i]);
    out.set(i, {smaller(w, x, y, z), larger(w, x, y, z), larger(a.doubt[i], b.doubt[i])});
  }
  // The corners say all, except at an infinity, NaN, a pole, or a zero whose sign is in doubt. The
  // full rules cannot be vectorised, so only those elements get them.
  const auto is_usual = [&](size_t i) {
    const Real width = (a.high[i] - a.low[i]) + (b.high[i] - b.low[i]);
    const Real divisors = std::is_same_v<Operation, Quotient> ? b.low[i] * b.high[i] : 1;
    const Real ends = width == 0 ? 1 : std::abs(out.low[i] * out.high[i]);
    return smaller(ends, divisors) + 0 * width > 0;
  };
  int64_t unusual = 0;
  for (size_t i = 0; i < in.count; ++i) unusual += is_usual(i) ? 0 : 1;
  for (size_t i = 0; i < in.count && unusual > 0; ++i) {
    if (!is_usual(i)) out.set(i, Operation::of(a[i], b[i]));
  }
  for (size_t i = 0; i < in.count; ++i) {
    const Interval<Real> exact{out.low[i], out.high[i]};
    const Interval<Real> rounded = rounding(exact);
    const Real width = (a.high[i] - a.low[i]) + (b.high[i] - b.low[i]);
    const Real change = Operation::is_exact(a.low[i], b.low[i], exact.low)
                            ? std::abs(rounding.format.round(exact.low) - exact.low)
                            : 1;
    out.low[i] = width + change == 0 ? exact.low : rounded.low;
    out.high[i] = width + change == 0 ? exact.high : rounded.high;
  }
  return out.column();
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
Column<Real> arithmetic_step(Primitive primitive, const StepInputs<Real>& in,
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

template Column<double> arithmetic_step(Primitive, const StepInputs<double>&, const FloatFormat&,
                                        ColumnBuffer<double>&);
template Column<long double> arithmetic_step(Primitive, const StepInputs<long double>&,
                                             const FloatFormat&, ColumnBuffer<long double>&);

}  // namespace opgauge
