#include <numeric>
#include <optional>

#include "golden/formula/steps.h"

namespace opgauge {
namespace {

__extension__ using Int128 = __int128;

// This computes in one integer type. A result is given by its low 64 bits.
class IntegerType {
 public:
  explicit IntegerType(DType dtype)
      : bits_(static_cast<int>(8 * size_of(dtype))), is_signed_(lowest_of(dtype) < 0) {}

  template <class Real>
  static Int128 from(Real value) {
    if (value < 0) return static_cast<int64_t>(larger(value, Real(-0x1p63)));
    return value < 0x1p64 ? static_cast<uint64_t>(value) : UINT64_MAX;
  }

  template <class Real>
  Real wrapped(uint64_t word) const {
    const int unused = 64 - bits_;
    return is_signed_ ? static_cast<Real>(static_cast<int64_t>(word << unused) >> unused)
                      : static_cast<Real>(word << unused >> unused);
  }

  // There is no result where C leaves it undefined.
  std::optional<uint64_t> apply(Primitive primitive, Int128 a, Int128 b) const {
    using enum Primitive;
    const auto x = static_cast<uint64_t>(a);
    const auto y = static_cast<uint64_t>(b);
    const bool can_shift = b >= 0 && b < bits_;
    // clang-format off
    switch (primitive) {
      case kAdd: return x + y;
      case kSubtract: return x - y;
      case kMultiply: return x * y;
      case kNegative: return -x;
      case kAbs: return a < 0 ? -x : x;
      case kAnd: return x & y;
      case kOr: return x | y;
      case kXor: return x ^ y;
      case kInvert: return ~x;
      case kLeftShift: return can_shift ? std::optional(x << y) : std::nullopt;
      case kRightShift: return can_shift ? std::optional(uint64_t(a >> y)) : std::nullopt;
      case kPower: return b >= 0 ? std::optional(power(x, y)) : std::nullopt;
      case kGcd:
        if (is_lowest(a) || is_lowest(b)) return std::nullopt;
        return std::gcd(a < 0 ? -x : x, b < 0 ? -y : y);
      default: return divide(primitive, a, b);
    }
    // clang-format on
  }

 private:
  bool is_lowest(Int128 a) const { return is_signed_ && a == -(Int128{1} << (bits_ - 1)); }

  static uint64_t power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
    return result;
  }

  std::optional<uint64_t> divide(Primitive primitive, Int128 a, Int128 b) const {
    using enum Primitive;
    if (b == 0 || (b == -1 && is_lowest(a))) return std::nullopt;
    Int128 quotient = a / b;
    const bool is_floored = primitive == kFloorDivide || primitive == kRemainder;
    if (is_floored && quotient * b != a && (a < 0) != (b < 0)) --quotient;
    const bool is_a_quotient = primitive == kFloorDivide || primitive == kTruncDivide;
    return static_cast<uint64_t>(is_a_quotient ? quotient : a - quotient * b);
  }

  int bits_;
  bool is_signed_;
};

}  // namespace

template <class Real>
StepColumn<Real> integer_step(Primitive primitive, const StepInputs<Real>& in, DType dtype,
                              ColumnBuffer<Real>& out) {
  const IntegerType type(dtype);
  const auto [a, b, unused] = in.columns;
  bool has_points = true;
  for (size_t i = 0; i < in.count; ++i) {
    const std::optional<uint64_t> word =
        type.apply(primitive, IntegerType::from(a.value[i]), IntegerType::from(b.value[i]));
    const Real value = out.value[i] = type.wrapped<Real>(word.value_or(0));
    const bool is_known = word && a[i].is_point() && b[i].is_point();
    out.set(i, is_known ? Interval<Real>{value, value} : Interval<Real>::anything());
    has_points = has_points && is_known;
  }
  return has_points ? out.points() : out.column();
}

template StepColumn<double> integer_step(Primitive, const StepInputs<double>&, DType,
                                         ColumnBuffer<double>&);
template StepColumn<long double> integer_step(Primitive, const StepInputs<long double>&, DType,
                                              ColumnBuffer<long double>&);

}  // namespace opgauge
