// This evaluates a formula with MPFR. It shares the parser with the golden model, and no
// arithmetic.
#pragma once

#include <mpfr.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <vector>

#include "ops/promotion.h"

namespace opgauge {
namespace exact {

inline constexpr mpfr_prec_t kBits = 300;

class Float {
 public:
  explicit Float(Number value = 0, mpfr_prec_t bits = kBits) {
    mpfr_init2(value_, bits);
    mpfr_set_ld(value_, value, MPFR_RNDN);
  }
  Float(const Float&) = delete;
  Float& operator=(const Float&) = delete;
  ~Float() { mpfr_clear(value_); }

  operator mpfr_ptr() { return value_; }
  Number rounded() const { return mpfr_get_ld(value_, MPFR_RNDN); }

 private:
  mpfr_t value_;
};

inline int set_to_truth(mpfr_ptr out, bool truth) {
  return mpfr_set_si(out, truth ? 1 : 0, MPFR_RNDN);
}

// MPFR has no inverse of erf, so this uses Newton's method. It starts on the side of the root from
// which it cannot overshoot.
inline int inverse_erf(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  if (mpfr_regular_p(x) == 0 || mpfr_cmpabs_ui(x, 1) >= 0) return mpfr_atanh(out, x, rounding);
  const mpfr_prec_t bits = mpfr_get_prec(out) + mpfr_get_prec(x);
  Float root(0, bits);
  Float miss(0, bits);
  Float slope(0, bits);
  Float scale(0, bits);
  mpfr_const_pi(scale, rounding);
  mpfr_rec_sqrt(scale, scale, rounding);
  mpfr_mul_2ui(scale, scale, 1, rounding);
  do {
    mpfr_erf(miss, root, rounding);
    mpfr_sub(miss, miss, x, rounding);
    mpfr_sqr(slope, root, rounding);
    mpfr_neg(slope, slope, rounding);
    mpfr_exp(slope, slope, rounding);
    mpfr_mul(slope, slope, scale, rounding);
    mpfr_div(miss, miss, slope, rounding);
    mpfr_sub(root, root, miss, rounding);
  } while (std::abs(miss.rounded()) > std::abs(root.rounded()) * 0x1p-60L);
  return mpfr_set(out, mpfr_ptr{root}, rounding);
}

inline int log_gamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(out, &sign, x, rounding);
}

inline int sign_of(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
  if (mpfr_nan_p(x) != 0 || mpfr_zero_p(x) != 0) return mpfr_set(out, x, rounding);
  return mpfr_set_si(out, mpfr_cmp_si(x, 0) < 0 ? -1 : 1, rounding);
}

// As in Python, the result has the sign of the divisor.
inline int floored_remainder(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding) {
  mpfr_fmod(out, a, b, rounding);
  if (mpfr_zero_p(out) != 0) return mpfr_copysign(out, out, b, rounding);
  return mpfr_signbit(out) == mpfr_signbit(b) ? 0 : mpfr_add(out, out, b, rounding);
}

inline int floored_quotient(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t /*rounding*/) {
  // In Python, -1 // inf is -1.
  if (mpfr_regular_p(a) != 0 && mpfr_inf_p(b) != 0 && mpfr_signbit(a) != mpfr_signbit(b))
    return mpfr_set_si(out, -1, MPFR_RNDN);
  mpfr_div(out, a, b, MPFR_RNDD);
  return mpfr_floor(out, out);
}

inline int truncated_quotient(mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t /*rounding*/) {
  mpfr_div(out, a, b, MPFR_RNDZ);
  return mpfr_trunc(out, out);
}

// This throws for a primitive that takes no real floating operands.
inline int apply(Primitive primitive, mpfr_ptr out, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c) {
  using enum Primitive;
  // clang-format off
  static const std::map<Primitive, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)> unary = {
      {kConvert, mpfr_set}, {kReal, mpfr_set}, {kConj, mpfr_set}, {kNegative, mpfr_neg},
      {kAbs, mpfr_abs}, {kSign, sign_of}, {kFloor, mpfr_rint_floor}, {kCeil, mpfr_rint_ceil},
      {kTrunc, mpfr_rint_trunc}, {kRound, mpfr_rint_roundeven}, {kSqrt, mpfr_sqrt},
      {kCbrt, mpfr_cbrt}, {kExp, mpfr_exp}, {kExp2, mpfr_exp2}, {kExpm1, mpfr_expm1},
      {kLog, mpfr_log}, {kLog2, mpfr_log2}, {kLog10, mpfr_log10}, {kLog1p, mpfr_log1p},
      {kSin, mpfr_sin}, {kCos, mpfr_cos}, {kTan, mpfr_tan}, {kSinPi, mpfr_sinpi},
      {kAsin, mpfr_asin}, {kAcos, mpfr_acos}, {kAtan, mpfr_atan}, {kSinh, mpfr_sinh},
      {kCosh, mpfr_cosh}, {kTanh, mpfr_tanh}, {kAsinh, mpfr_asinh}, {kAcosh, mpfr_acosh},
      {kAtanh, mpfr_atanh}, {kErf, mpfr_erf}, {kErfc, mpfr_erfc}, {kErfinv, inverse_erf},
      {kLgamma, log_gamma}, {kDigamma, mpfr_digamma}};
  static const std::map<Primitive, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)> binary = {
      {kAdd, mpfr_add}, {kSubtract, mpfr_sub}, {kMultiply, mpfr_mul}, {kDivide, mpfr_div},
      {kPower, mpfr_pow}, {kAtan2, mpfr_atan2}, {kHypot, mpfr_hypot}, {kFmod, mpfr_fmod},
      {kRemainder, floored_remainder}, {kFloorDivide, floored_quotient},
      {kTruncDivide, truncated_quotient}};
  const bool a_is_nan = mpfr_nan_p(a) != 0;
  switch (primitive) {
    case kImag: return set_to_truth(out, false);
    case kWhere: return mpfr_set(out, mpfr_zero_p(a) != 0 ? c : b, MPFR_RNDN);
    case kMinimum: return mpfr_set(out, a_is_nan || mpfr_lessequal_p(a, b) != 0 ? a : b, MPFR_RNDN);
    case kMaximum: return mpfr_set(out, a_is_nan || mpfr_lessequal_p(b, a) != 0 ? a : b, MPFR_RNDN);
    case kLess: return set_to_truth(out, mpfr_less_p(a, b) != 0);
    case kLessEqual: return set_to_truth(out, mpfr_lessequal_p(a, b) != 0);
    case kEqual: return set_to_truth(out, mpfr_equal_p(a, b) != 0);
    case kNotEqual: return set_to_truth(out, mpfr_equal_p(a, b) == 0);
    case kIsNan: return set_to_truth(out, a_is_nan);
    case kSignbit: return set_to_truth(out, mpfr_signbit(a) != 0);
    default: break;
  }
  // clang-format on
  if (info_of(primitive).operands == 1) return unary.at(primitive)(out, a, MPFR_RNDN);
  return binary.at(primitive)(out, a, b, MPFR_RNDN);
}

// This gives the long double that is nearest to the result of one step.
inline Number nearest_result(Primitive primitive, const std::array<Number, 3>& operands) {
  constexpr mpfr_prec_t kDigits = std::numeric_limits<Number>::digits;
  Float a(operands[0], kDigits);
  Float b(operands[1], kDigits);
  Float c(operands[2], kDigits);
  Float result(0, kDigits);
  apply(primitive, result, a, b, c);
  return result.rounded();
}

// The inputs are in the order of Case::inputs().
inline Number leaf_value(const Case& test_case, const Step& step, const std::vector<Number>& inputs,
                         int64_t index = 0) {
  if (step.primitive == Primitive::kConstant) return step.constant;
  if (step.primitive == Primitive::kIndex) return static_cast<Number>(index);
  const Operand& operand = test_case[step.argument];
  if (!operand.argument->is_tensor()) return operand.passed_value();
  const std::vector<const Operand*> tensors = test_case.inputs();
  return inputs.at(std::ranges::find(tensors, &operand) - tensors.begin());
}

// These are the steps of the operator's first formula, with their kinds.
inline Program typed_program(const Case& test_case, const Operand& output) {
  Program program = program_of(test_case, test_case.op->formulas.front(), output);
  assign_kinds(program, test_case, common_dtype(test_case, program).value());
  return program;
}

}  // namespace exact

// This gives one element of a real floating output, with each step computed to 300 bits. The inputs
// are in the order of Case::inputs(), and are not converted. A constant such as pi has the
// precision of long double.
inline Number exact_value(const Case& test_case, const Operand& output,
                          const std::vector<Number>& inputs, int64_t index = 0) {
  const Program program = exact::typed_program(test_case, output);
  std::deque<exact::Float> values;
  for (const Step& step : program.steps()) {
    if (step.inputs().empty()) {
      values.emplace_back(exact::leaf_value(test_case, step, inputs, index));
    } else {
      const auto [a, b, c, parameter] = step.operands;
      exact::Float& result = values.emplace_back();
      exact::apply(step.primitive, result, values[a], values[b], values[c]);
    }
  }
  return values.back().rounded();
}

}  // namespace opgauge
