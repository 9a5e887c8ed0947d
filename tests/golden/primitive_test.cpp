// Each primitive is compared with MPFR, with MPC or with 128-bit integers.
#include <gtest/gtest.h>

#include <numbers>

#include "base/text.h"
#include "golden/big_complex.h"
#include "golden/formula_case.h"

namespace opgauge::primitive_test {
namespace {

using enum Primitive;
using Sample = FormulaCase::Sample;

std::vector<PrimitiveInfo> primitives_where(const std::function<bool(const PrimitiveInfo&)>& fits) {
  std::vector<PrimitiveInfo> found;
  for (const std::string& name : function_names()) {
    const std::optional<Primitive> primitive = find_primitive(name);
    if (primitive && fits(info_of(*primitive))) found.push_back(info_of(*primitive));
  }
  return found;
}

bool takes_floats(const PrimitiveInfo& info) {
  return info.typing != Typing::kBitwise && info.typing != Typing::kComplex;
}

std::string call_of(const PrimitiveInfo& info,
                    std::vector<std::string> operands = {"x", "y", "z"}) {
  operands.resize(info.operands);
  return fmt::format("{}({})", info.name, fmt::join(operands, ", "));
}

// MPFR is slow at the last few functions.
int64_t count_for(const PrimitiveInfo& info, const std::string& data) {
  if (data == "special") return info.operands == 1 ? 48 : kSpecialPairs;
  return info.primitive >= kErfinv ? 40 : 120;
}

// The model's own error must be a small part of an ULP of the tensor's type.
bool is_close(Number value, Number wanted, DType dtype, Number floor) {
  const FloatFormat& format = format_of(dtype);
  if (std::isnan(wanted)) return std::isnan(value);
  if (std::isinf(format.round(wanted))) return format.round(value) == format.round(wanted);
  return std::abs(value - wanted) <= format.ulp(std::max(std::abs(wanted), floor)) / 128;
}

void expect_right_and_tight(const PrimitiveInfo& info, DType dtype, const std::string& data) {
  const FormulaCase formula(call_of(info), dtype, data, count_for(info, data));
  const FloatFormat& format = format_of(dtype);
  const Number floor = info.primitive >= kLgamma ? 1 : 0;
  // A quotient may be cut after it is rounded, which can move it by 1.
  const bool is_cut = info.primitive == kFloorDivide || info.primitive == kTruncDivide;
  const Number ulps = is_cut ? 2.5 : std::max(budget_of(formula.steps().back()), Number(0.5));
  for (const Sample& sample : formula.samples()) {
    const Number wanted = exact_value(formula.test_case(), formula.output(), sample.reals());
    const Number value = sample.expected.value.real();
    const auto where = [&] {
      return fmt::format("{}: {} gives {} ± {} for {}", formula.name(), sample.text(), value,
                         sample.bound(), wanted);
    };
    ASSERT_TRUE(is_close(value, wanted, dtype, floor)) << where();
    // A zero's sign decides the sign of a later quotient.
    if (wanted == 0 && value == 0) {
      ASSERT_EQ(std::signbit(value), std::signbit(wanted)) << where();
    }
    if (std::abs(wanted) < format.max / 2) {
      const Number size = std::max({std::abs(wanted), floor, Number(format.min_normal)});
      // Just under a power of two, the model's value may have rounded up to it.
      const Number ulp = ulps < 1 ? size * format.epsilon : format.ulp(size * (1 + format.epsilon));
      ASSERT_LE(sample.bound(), 1.01 * ulps * ulp + (is_cut ? 1 : 0)) << where();
    }
  }
}

TEST(Primitives, AgreeWithMpfrAndGetOnlyTheirBudget) {
  for (const PrimitiveInfo& info : primitives_where(takes_floats)) {
    for (const DType dtype : {DType::kFp32, DType::kFp64}) {
      for (const char* data : {"special", kAllMagnitudes, kOrdinary})
        expect_right_and_tight(info, dtype, data);
    }
  }
}

// Where y is far larger than x, the interval of x + y - y is wide, and holds poles and turns.
TEST(Primitives, HoldTheResultAtEveryPointOfAnInexactOperand) {
  const std::vector<std::tuple<std::vector<std::string>, const char*, int64_t>> table = {
      {{"x * 1.1", "y * 1.1", "z"}, "special", 0},
      {{"x * 1.1", "y", "z * 1.1"}, kAllMagnitudes, 60},
      {{"x + z - z", "y + z - z", "z"}, "uniform(-2..2)+plant(0, 1, -1, 1e7, 3e15, inf)", 100},
      {{"x + z * LARGE - z * LARGE", "y + z * LARGE - z * LARGE", "z"}, kOrdinary, 100},
      {{"sqrt(x)", "log(y + 0.3 - 0.3)", "z"}, "uniform(0..2)+plant(0, 1e-20, -1, 1)", 60}};
  for (const PrimitiveInfo& info : primitives_where(takes_floats)) {
    for (const DType dtype : {DType::kFp32, DType::kFp64}) {
      for (const auto& [operands, data, count] : table) {
        const std::string text =
            replace_all(call_of(info, operands), "LARGE", dtype == DType::kFp32 ? "1e6" : "5e14");
        const FormulaCase formula(text, dtype, data, count > 0 ? count : count_for(info, data));
        for (const Library library : {Library::kStrays, Library::kWanders})
          EXPECT_EQ(judge_library(formula, library, dtype).error, std::nullopt) << formula.name();
      }
    }
  }
}

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Wide wide_product(Wide a, Wide b) { return static_cast<Wide>(UnsignedWide(a) * UnsignedWide(b)); }

Wide wide_power(Wide base, Wide exponent) {
  if (exponent == 0) return 1;
  const Wide root = wide_power(base, exponent / 2);
  return wide_product(wide_product(root, root), exponent % 2 == 1 ? base : 1);
}

Wide wide_gcd(Wide a, Wide b) { return b == 0 ? std::max(a, -a) : wide_gcd(b, a % b); }

// The low bits of the result are right. There is none where C leaves it undefined.
std::optional<Wide> integer_result(Primitive primitive, DType dtype, Wide a, Wide b, Wide c) {
  const auto overflows = [&](Wide x) { return static_cast<Number>(x) > highest_of(dtype); };
  const bool divides = primitive >= kFloorDivide && primitive <= kFmod;
  const bool shifts = primitive == kLeftShift || primitive == kRightShift;
  if ((divides && (b == 0 || overflows(a / b))) || (primitive == kPower && b < 0) ||
      (shifts && (b < 0 || b >= Wide{8} * size_of(dtype))) ||
      (primitive == kGcd && (overflows(-a) || overflows(-b)))) {
    return std::nullopt;
  }
  const Wide modulo = divides ? (a % b + b) % b : 0;
  // clang-format off
  switch (primitive) {
    case kAdd: return a + b;
    case kSubtract: return a - b;
    case kMultiply: return wide_product(a, b);
    case kNegative: return -a;
    case kAbs: return std::max(a, -a);
    case kSign: return std::clamp<Wide>(a, -1, 1);
    case kPower: return wide_power(a, b);
    case kFloorDivide: return (a - modulo) / b;
    case kTruncDivide: return a / b;
    case kRemainder: return modulo;
    case kFmod: return a % b;
    case kWhere: return a != 0 ? b : c;
    case kMinimum: return std::min(a, b);
    case kMaximum: return std::max(a, b);
    case kFloor: case kCeil: case kTrunc: case kRound: case kReal: case kConj: return a;
    case kImag: case kIsNan: return 0;
    case kLess: return a < b;
    case kLessEqual: return a <= b;
    case kEqual: return a == b;
    case kNotEqual: return a != b;
    case kSignbit: return a < 0;
    case kAnd: return a & b;
    case kOr: return a | b;
    case kXor: return a ^ b;
    case kInvert: return -a - 1;
    case kLeftShift: return wide_product(a, wide_power(2, b));
    case kRightShift: return a >> b;
    case kGcd: return wide_gcd(a, b);
    default: throw std::logic_error("the test lacks this primitive");
  }
  // clang-format on
}

void expect_exact_integers(const PrimitiveInfo& info, DType dtype, const std::string& data) {
  const FormulaCase formula(call_of(info), dtype, data, count_for(info, data));
  const Wide period = Wide{1} << (8 * size_of(dtype));
  for (const Sample& sample : formula.samples()) {
    const auto input = [&](size_t k) { return static_cast<Wide>(sample.inputs[k].real()); };
    const std::optional<Wide> result =
        integer_result(info.primitive, dtype, input(0), input(1), input(2));
    ASSERT_EQ(sample.is_judged(), result.has_value()) << formula.name() << ": " << sample.text();
    if (!result) continue;
    Wide wanted = *result & (period - 1);
    if (static_cast<Number>(wanted) > highest_of(dtype)) wanted -= period;
    ASSERT_TRUE(sample.expected.value.real() == static_cast<Number>(wanted) && sample.bound() == 0)
        << formula.name() << ": " << sample.text() << " gives " << sample.expected.value;
  }
}

TEST(Primitives, AreExactInEveryIntegerType) {
  const auto keeps_integers = [](const PrimitiveInfo& info) {
    return info.typing != Typing::kFloating && info.typing != Typing::kComplex;
  };
  for (const PrimitiveInfo& info : primitives_where(keeps_integers)) {
    for (const DType dtype : all_dtypes()) {
      if (kind_of(dtype) != Kind::kInteger) continue;
      for (const char* data : {"special", "bits(0)", "uniform(0..70)"})
        expect_exact_integers(info, dtype, data);
    }
  }
}

TEST(Primitives, CombineBoolsAsLogicDoes) {
  const std::vector<std::pair<const char*, std::function<bool(bool, bool)>>> table = {
      {"x & y", std::logical_and()},   {"x | y", std::logical_or()},
      {"x ^ y", std::not_equal_to()},  {"~x", [](bool x, bool) { return !x; }},
      {"x and y", std::logical_and()}, {"not x or y", std::less_equal()}};
  for (const auto& [text, logic] : table) {
    const FormulaCase formula(text, DType::kBool, "uniform(0..1)", 32);
    for (const Sample& sample : formula.samples()) {
      EXPECT_EQ(sample.expected.value.real(), logic(sample.reals()[0] != 0, sample.reals()[1] != 0))
          << text;
    }
  }
}

using Complex = BigComplex<100>;

// A primitive that is in neither table throws, unless it needs no MPC.
Value<Number> mpc_result(Primitive primitive, Value<Number> x, Value<Number> y, Value<Number> z) {
  // clang-format off
  static const std::map<Primitive, int (*)(mpc_ptr, mpc_srcptr, mpc_rnd_t)> unary = {
      {kNegative, mpc_neg}, {kConj, mpc_conj}, {kSqrt, mpc_sqrt}, {kExp, mpc_exp}, {kLog, mpc_log},
      {kLog10, mpc_log10}, {kSin, mpc_sin}, {kCos, mpc_cos}, {kTan, mpc_tan}, {kSinh, mpc_sinh},
      {kCosh, mpc_cosh}, {kTanh, mpc_tanh}};
  static const std::map<Primitive, int (*)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t)> binary = {
      {kAdd, mpc_add}, {kSubtract, mpc_sub}, {kMultiply, mpc_mul}, {kDivide, mpc_div},
      {kPower, mpc_pow}};
  const Number modulus = primitive == kAbs || primitive == kSign
                             ? exact::nearest_result(kHypot, {x.real(), x.imag()}) : 0;
  switch (primitive) {
    case kAbs: return modulus;
    case kSign: return modulus == 0 ? x : x / modulus;
    case kReal: return x.real();
    case kImag: return x.imag();
    case kWhere: return x != Value<Number>() ? y : z;
    case kEqual: return x == y ? 1 : 0;
    case kNotEqual: return x == y ? 0 : 1;
    case kLog2: return mpc_result(kLog, x, y, z) / std::numbers::ln2_v<Number>;
    default: break;
  }
  // clang-format on
  Complex result;
  if (info_of(primitive).operands == 1) {
    unary.at(primitive)(result, Complex(x), MPC_RNDNN);
  } else {
    binary.at(primitive)(result, Complex(x), Complex(y), MPC_RNDNN);
  }
  return result.rounded();
}

// The first operand is x * z, so it is rounded as the C++ library's product is.
template <class Part>
void expect_right_complex(const PrimitiveInfo& info, DType dtype, const std::string& data) {
  const FormulaCase exact(call_of(info), dtype, data, 60);
  int64_t judged = 0;
  for (const Sample& sample : exact.samples()) {
    const auto [x, y, z] = sample.inputs;
    if (!sample.is_judged() || !std::isfinite(std::abs(x) + std::abs(y) + std::abs(z))) continue;
    ++judged;
    const Value<Number> wanted = mpc_result(info.primitive, x, y, z);
    const Number error = std::abs(sample.expected.value - wanted);
    ASSERT_LE(error, sample.bound() / 100) << exact.name() << ": " << sample.text();
    if (data == kOrdinary) {
      // A power is exp(y * log(x)), which magnifies the error of the logarithm.
      const Number gain = info.primitive == kPower ? std::abs(y) * (std::abs(std::log(x)) + 1) : 0;
      ASSERT_LE(sample.bound(),
                (9 + 12 * gain) * format_of(dtype).epsilon * std::max<Number>(std::abs(wanted), 1))
          << exact.name() << ": " << sample.text();
    }
  }
  if (data == kOrdinary) {
    EXPECT_EQ(judged, 60) << exact.name();
  }

  const FormulaCase inexact(call_of(info, {"x * z", "y", "z"}), dtype, data, 60);
  const ValueCheck check = inexact.judge([&](const Sample& sample) {
    const auto [x, y, z] = sample.inputs;
    const Value<Number> product = Value<Part>(x) * Value<Part>(z);
    return sample.is_judged() ? mpc_result(info.primitive, product, y, z) : Value<Number>();
  });
  EXPECT_EQ(check.error, std::nullopt) << inexact.name();
}

TEST(Primitives, AgreeWithMpcOnComplexValues) {
  const FormulaCase joined("complex(x * z, y)", DType::kFp32, kOrdinary, 60);
  for (const Sample& sample : joined.samples()) {
    const std::vector<Number> reals = sample.reals();
    EXPECT_EQ(sample.expected.value, Value<Number>(reals[0] * reals[2], reals[1]));
  }
  for (const PrimitiveInfo& info : primitives_where(&PrimitiveInfo::takes_complex)) {
    // MPC takes very long over parts that are hundreds of binades apart.
    for (const char* data :
         {kOrdinary, "decades(-1e4..1e4)", "uniform(-2..2)+plant(0, -0, 1, -1, 1e-20, 80)"}) {
      expect_right_complex<float>(info, DType::kComplex64, data);
      if (data != std::string("decades(-1e4..1e4)"))
        expect_right_complex<double>(info, DType::kComplex128, data);
    }
  }
}

}  // namespace
}  // namespace opgauge::primitive_test
