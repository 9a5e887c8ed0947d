// A complex value is known to within a disc. C leaves much open about complex infinities and NaN,
// so the radius is infinite wherever a step meets one, or could overflow.
#include <complex>
#include <numbers>
#include <stdexcept>

#include "golden/formula/steps.h"

namespace opgauge {
namespace {

template <class Real>
struct Disc {
  Value<Real> centre;
  Real radius = 0;
};

template <class Real>
class DiscArithmetic {
 public:
  using D = Disc<Real>;
  using Z = Value<Real>;
  static constexpr Real kUnknown = Interval<Real>::kInfinity;

  explicit DiscArithmetic(const FloatFormat& working) : format_(working) {}

  D apply(Primitive primitive, D a, D b) const {
    using enum Primitive;
    // clang-format off
    switch (primitive) {
      case kNegative: return {-a.centre, a.radius};
      case kConj: return {std::conj(a.centre), a.radius};
      case kAdd: return rounded({a.centre + b.centre, a.radius + b.radius}, 1);
      case kSubtract: return rounded({a.centre - b.centre, a.radius + b.radius}, 1);
      case kMultiply: return product(a, b);
      case kDivide: return quotient(a, b);
      case kComplex: return {{a.centre.real(), b.centre.real()}, std::hypot(a.radius, b.radius)};
      case kSign: return a.centre == Z() && a.radius == 0 ? a : quotient(a, modulus(a));
      case kAbs: return modulus(a);
      case kReal: return {a.centre.real(), a.radius};
      case kImag: return {a.centre.imag(), a.radius};
      case kPower: return apply(kExp, product(b, apply(kLog, a, {})), {});
      case kSqrt: return through(a, [](Z z) { return std::sqrt(z); });
      case kExp: return through(a, [](Z z) { return std::exp(z); });
      case kLog: return through(a, [](Z z) { return std::log(z); }, 1);
      case kLog2: return through(a, [](Z z) { return std::log(z) / std::numbers::ln2_v<Real>; }, 1);
      case kLog10: return through(a, [](Z z) { return std::log10(z); }, 1);
      case kSin: return through(a, [](Z z) { return std::sin(z); });
      case kCos: return through(a, [](Z z) { return std::cos(z); });
      case kTan: return through(a, [](Z z) { return std::tan(z); });
      case kSinh: return through(a, [](Z z) { return std::sinh(z); });
      case kCosh: return through(a, [](Z z) { return std::cosh(z); });
      case kTanh: return through(a, [](Z z) { return std::tanh(z); });
      default: throw std::logic_error("this step takes no complex value");
    }
    // clang-format on
  }

 private:
  // The error is `ulps` of the modulus, or of `floor` if that is larger.
  D rounded(D exact, double ulps, Real floor = 0) const {
    const Real size = std::abs(exact.centre) + exact.radius;
    if (!(size < format_.max / 2)) return {exact.centre, kUnknown};
    return {exact.centre,
            exact.radius + ulps * format_.epsilon * larger(size, floor, format_.min_normal)};
  }

  // Four products and two sums are within sqrt(5) / 2 ULP, and within 1.5 among the subnormals.
  D product(D a, D b) const {
    const Real radius = a.radius * (std::abs(b.centre) + b.radius) + b.radius * std::abs(a.centre);
    return rounded({a.centre * b.centre, radius}, 1.5);
  }

  // The plain formula squares the divisor, and multiplies the dividend by it.
  D quotient(D a, D b) const {
    const Z centre = a.centre / b.centre;
    const Real size = std::abs(b.centre);
    const auto is_normal = [&](Real x) {
      return x > format_.min_normal / format_.epsilon && x < format_.max / 2;
    };
    const bool fits =
        is_normal(size * size) && (a.centre == Z() || is_normal(size * std::abs(a.centre)));
    if (!fits || !(b.radius < size / 2)) return {centre, kUnknown};
    return rounded({centre, (a.radius + std::abs(centre) * b.radius) / (size - b.radius)},
                   kLibraryUlps);
  }

  D modulus(D a) const { return rounded({std::abs(a.centre), a.radius}, kLibraryUlps); }

  // Over a small disc, an analytic function moves nearly as far in every direction. Four probes
  // measure that, and find a branch cut or a pole. Each part then takes two library calls.
  template <class Function>
  D through(D a, Function f, Real floor = 0) const {
    constexpr Real kSmall = 0.05;
    const Z centre = f(a.centre);
    if (!std::isfinite(std::abs(a.centre)) || !(a.radius < kSmall)) return {centre, kUnknown};
    Real moved = 0;
    for (const Z direction : {Z(1), Z(-1), Z(0, 1), Z(0, -1)}) {
      if (a.radius > 0)
        moved = larger(std::abs(f(a.centre + a.radius * direction) - centre), moved);
    }
    if (!(moved <= kSmall * larger(std::abs(centre), floor))) return {centre, kUnknown};
    return rounded({centre, Real(1.2) * moved}, 2 * kLibraryUlps, floor);
  }

  FloatFormat format_;
};

template <class Real>
Disc<Real> disc_at(const StepColumn<Real>& column, Kind kind, size_t i) {
  const Real value = column.value[i];
  if (kind == Kind::kComplex) return {{value, column.low[i]}, column.high[i]};
  if (!(column.low[i] < column.high[i]) && column.doubt[i] == 0) return {value};
  const Real radius = larger(column.high[i] - value, value - column.low[i]);
  return {value, column.doubt[i] == 0 && radius >= 0 ? radius : Interval<Real>::kInfinity};
}

template <class Real>
Disc<Real> either(Interval<Real> condition, bool is_true, Disc<Real> a, Disc<Real> b) {
  const Disc<Real> taken = is_true ? a : b;
  if (condition.is_point()) return taken;
  const Real across = std::abs(a.centre - b.centre) + larger(a.radius, b.radius);
  return {taken.centre, across >= 0 ? across : Interval<Real>::kInfinity};
}

}  // namespace

template <class Real>
StepColumn<Real> complex_step(const Step& step, const StepInputs<Real>& in,
                              const FloatFormat& working, ColumnBuffer<Real>& out) {
  const DiscArithmetic<Real> arithmetic(working);
  for (size_t i = 0; i < in.count; ++i) {
    const auto operand = [&](size_t k) { return disc_at(in.columns[k], in.kinds[k], i); };
    const Disc<Real> a = operand(0);
    const Disc<Real> b = operand(1);
    if (step.kind == Kind::kBool) {
      const Real reach = a.radius + b.radius;
      const bool is_certain = reach == 0 || std::abs(a.centre - b.centre) > reach;
      const Real value = out.value[i] =
          (a.centre == b.centre) == (step.primitive == Primitive::kEqual);
      out.set(i, is_certain ? Interval<Real>{value, value} : Interval<Real>{0, 1});
      continue;
    }
    const auto [centre, radius] =
        step.primitive == Primitive::kWhere
            ? either(in.columns[0][i], a.centre.real() != 0, b, operand(2))
            : arithmetic.apply(step.primitive, a, b);
    const Real value = out.value[i] = centre.real();
    if (step.kind == Kind::kComplex) {
      out.set(i, {centre.imag(), radius});
    } else {
      out.set(i, std::isinf(radius) ? Interval<Real>::anything()
                                    : Interval<Real>{value - radius, value + radius});
    }
  }
  return out.column();
}

template StepColumn<double> complex_step(const Step&, const StepInputs<double>&, const FloatFormat&,
                                         ColumnBuffer<double>&);
template StepColumn<long double> complex_step(const Step&, const StepInputs<long double>&,
                                              const FloatFormat&, ColumnBuffer<long double>&);

}  // namespace opgauge
