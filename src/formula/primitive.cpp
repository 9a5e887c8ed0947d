#include "formula/primitive.h"

#include <algorithm>
#include <array>

namespace opgauge {
namespace {

using P = Primitive;
using T = Typing;

constexpr auto kPrimitives = std::to_array<PrimitiveInfo>({
    {P::kArgument, "", 0, T::kLeaf},
    {P::kConstant, "", 0, T::kLeaf},
    {P::kIndex, "", 0, T::kLeaf},
    {P::kIsNone, "", 0, T::kLeaf},
    {P::kIsText, "", 0, T::kLeaf},
    {P::kConvert, "_float", 1, T::kFloating, true},
    {P::kMaybeRound, "_maybe_round", 1, T::kFloating},
    {P::kAdd, "add", 2, T::kArithmetic, true},
    {P::kSubtract, "subtract", 2, T::kArithmetic, true},
    {P::kMultiply, "multiply", 2, T::kArithmetic, true},
    {P::kNegative, "negative", 1, T::kArithmetic, true},
    {P::kAbs, "abs", 1, T::kMagnitude, true},
    {P::kSign, "sign", 1, T::kSelection, true},
    {P::kPower, "power", 2, T::kArithmetic, true},
    {P::kFloorDivide, "floor_divide", 2, T::kArithmetic},
    {P::kTruncDivide, "trunc_divide", 2, T::kArithmetic},
    {P::kRemainder, "remainder", 2, T::kArithmetic},
    {P::kFmod, "fmod", 2, T::kArithmetic},
    {P::kDivide, "divide", 2, T::kFloating, true},
    {P::kWhere, "where", 3, T::kSelection, true},
    {P::kMinimum, "minimum", 2, T::kSelection},
    {P::kMaximum, "maximum", 2, T::kSelection},
    {P::kFloor, "floor", 1, T::kSelection},
    {P::kCeil, "ceil", 1, T::kSelection},
    {P::kTrunc, "trunc", 1, T::kSelection},
    {P::kRound, "round", 1, T::kSelection},
    {P::kLess, "less", 2, T::kPredicate},
    {P::kLessEqual, "less_equal", 2, T::kPredicate},
    {P::kEqual, "equal", 2, T::kPredicate, true},
    {P::kNotEqual, "not_equal", 2, T::kPredicate, true},
    {P::kIsNan, "isnan", 1, T::kPredicate},
    {P::kSignbit, "signbit", 1, T::kPredicate},
    {P::kAnd, "bitwise_and", 2, T::kBitwise},
    {P::kOr, "bitwise_or", 2, T::kBitwise},
    {P::kXor, "bitwise_xor", 2, T::kBitwise},
    {P::kInvert, "invert", 1, T::kBitwise},
    {P::kLeftShift, "left_shift", 2, T::kBitwise},
    {P::kRightShift, "right_shift", 2, T::kBitwise},
    {P::kGcd, "gcd", 2, T::kBitwise},
    {P::kReal, "real", 1, T::kMagnitude, true},
    {P::kImag, "imag", 1, T::kMagnitude, true},
    {P::kConj, "conj", 1, T::kSelection, true},
    {P::kComplex, "complex", 2, T::kComplex},
    {P::kSqrt, "sqrt", 1, T::kFloating, true},
    {P::kCbrt, "cbrt", 1, T::kFloating},
    {P::kExp, "exp", 1, T::kFloating, true},
    {P::kExp2, "exp2", 1, T::kFloating},
    {P::kExpm1, "expm1", 1, T::kFloating},
    {P::kLog, "log", 1, T::kFloating, true},
    {P::kLog2, "log2", 1, T::kFloating, true},
    {P::kLog10, "log10", 1, T::kFloating, true},
    {P::kLog1p, "log1p", 1, T::kFloating},
    {P::kSin, "sin", 1, T::kFloating, true},
    {P::kCos, "cos", 1, T::kFloating, true},
    {P::kTan, "tan", 1, T::kFloating, true},
    {P::kSinPi, "sinpi", 1, T::kFloating},
    {P::kAsin, "asin", 1, T::kFloating},
    {P::kAcos, "acos", 1, T::kFloating},
    {P::kAtan, "atan", 1, T::kFloating},
    {P::kAtan2, "atan2", 2, T::kFloating},
    {P::kHypot, "hypot", 2, T::kFloating},
    {P::kSinh, "sinh", 1, T::kFloating, true},
    {P::kCosh, "cosh", 1, T::kFloating, true},
    {P::kTanh, "tanh", 1, T::kFloating, true},
    {P::kAsinh, "asinh", 1, T::kFloating},
    {P::kAcosh, "acosh", 1, T::kFloating},
    {P::kAtanh, "atanh", 1, T::kFloating},
    {P::kErf, "erf", 1, T::kFloating},
    {P::kErfc, "erfc", 1, T::kFloating},
    {P::kErfinv, "erfinv", 1, T::kFloating},
    {P::kLgamma, "lgamma", 1, T::kFloating},
    {P::kDigamma, "digamma", 1, T::kFloating},
    {P::kSum, "_sum", 1, T::kArithmetic, true, 1},
    {P::kProd, "_prod", 1, T::kArithmetic, true, 1},
    {P::kMax, "_max", 1, T::kSelection, false, 1},
    {P::kMin, "_min", 1, T::kSelection, false, 1},
    {P::kSquaredDeviations, "_var", 1, T::kFloating, false, 1},
    {P::kMedian, "_median", 1, T::kSelection, false, 2},
    {P::kCumSum, "_cumsum", 1, T::kArithmetic, true, 2},
    {P::kCumProd, "_cumprod", 1, T::kArithmetic, true, 2},
    {P::kCumMax, "_cummax", 1, T::kSelection, false, 1},
    {P::kCumMin, "_cummin", 1, T::kSelection, false, 1},
    {P::kFind, "_find", 2, T::kPosition, false, 2},
    {P::kMatmul, "_matmul", 2, T::kArithmetic, false, 1},
    {P::kStack, "", 0, T::kLeaf},
    {P::kReshape, "_reshape", 1, T::kSelection, true, 1},
    {P::kTranspose, "_transpose", 1, T::kSelection, true, 1},
    {P::kSwapAxes, "_swapaxes", 1, T::kSelection, true, 2},
    {P::kSqueeze, "_squeeze", 1, T::kSelection, true, 1},
    {P::kExpandDims, "_expand_dims", 1, T::kSelection, true, 1},
    {P::kFlip, "_flip", 1, T::kSelection, true, 1},
    {P::kBroadcast, "_broadcast_to", 1, T::kSelection, true, 1},
    {P::kDiagonal, "_diagonal", 1, T::kSelection, true},
    {P::kSplit, "_split", 1, T::kSelection, true, 2},
    {P::kSubscript, "", 1, T::kSelection, true, 1},
    {P::kNone, "", 0, T::kLeaf},
    {P::kEllipsis, "", 0, T::kLeaf},
    {P::kText, "", 0, T::kLeaf},
    {P::kEmptyTuple, "", 0, T::kLeaf},
    {P::kAppend, "", 0, T::kLeaf, false, 2},
    {P::kSlice, "", 0, T::kLeaf, false, 3},
    {P::kShape, "_shape", 0, T::kLeaf, false, 1},
    {P::kSize, "_size", 0, T::kLeaf, false, 2},
    {P::kLength, "_len", 0, T::kLeaf, false, 1},
    {P::kRange, "_range", 0, T::kLeaf, false, 2},
    {P::kAssert, "", 0, T::kLeaf, false, 1},
});
static_assert(kPrimitives.size() == static_cast<size_t>(P::kAssert) + 1 &&
              std::ranges::is_sorted(kPrimitives, {}, &PrimitiveInfo::primitive));

// Each body is the form that a careful kernel would use: no step overflows or cancels without need.
constexpr auto kComposites = std::to_array<Composite>({
    {"absolute", 1, "abs(a)"},
    {"fabs", 1, "abs(a)"},
    {"arcsin", 1, "asin(a)"},
    {"arccos", 1, "acos(a)"},
    {"arctan", 1, "atan(a)"},
    {"arctan2", 2, "atan2(a, b)"},
    {"arcsinh", 1, "asinh(a)"},
    {"arccosh", 1, "acosh(a)"},
    {"arctanh", 1, "atanh(a)"},
    {"rint", 1, "round(a)"},
    {"pow", 2, "a ** b"},
    {"mod", 2, "a % b"},
    {"greater", 2, "b < a"},
    {"greater_equal", 2, "b <= a"},
    {"logical_and", 2, "(a != 0) & (b != 0)"},
    {"logical_or", 2, "(a != 0) | (b != 0)"},
    {"logical_xor", 2, "(a != 0) != (b != 0)"},
    {"logical_not", 1, "a == 0"},
    {"isinf", 1, "abs(a) == inf"},
    {"isfinite", 1, "abs(a) < inf"},
    {"copysign", 2, "where(signbit(b), -abs(a), abs(a))"},
    {"fmin", 2, "where(isnan(a), b, where(isnan(b), a, minimum(a, b)))"},
    {"fmax", 2, "where(isnan(a), b, where(isnan(b), a, maximum(a, b)))"},
    {"clip", 3, "minimum(maximum(a, b), c)"},
    {"heaviside", 2, "where(a == 0, b, where(isnan(a), a, a > 0))"},
    {"square", 1, "a * a"},
    {"reciprocal", 1, "1 / a"},
    {"rsqrt", 1, "1 / sqrt(a)"},
    {"sinc", 1, "where(a == 0, 1, sin(pi * a) / (pi * a))"},
    {"relu", 1, "maximum(a, 0)"},
    {"sigmoid", 1, "1 / (1 + exp(-a))"},
    {"softplus", 1, "log1p(exp(minimum(a, 44))) + maximum(a - 44, 0)"},
    {"logaddexp", 2, "where(isinf(a) & (a == b), a, maximum(a, b) + log1p(exp(-abs(a - b))))"},
    {"logaddexp2", 2,
     "where(isinf(a) & (a == b), a, maximum(a, b) + log1p(exp2(-abs(a - b))) * log2(e))"},
    {"xlogy", 2, "where((a == 0) & ~isnan(b), 0, a * log(b))"},
    {"xlog1py", 2, "where((a == 0) & ~isnan(b), 0, a * log1p(b))"},
});

}  // namespace

const PrimitiveInfo& info_of(Primitive primitive) {
  return kPrimitives.at(static_cast<size_t>(primitive));
}

std::optional<Primitive> find_primitive(std::string_view name) {
  const auto* const found = std::ranges::find(kPrimitives, name, &PrimitiveInfo::name);
  return found == kPrimitives.end() ? std::nullopt : std::optional(found->primitive);
}

const Composite* find_composite(std::string_view name) {
  const auto* const found = std::ranges::find(kComposites, name, &Composite::name);
  return found == kComposites.end() ? nullptr : found;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const PrimitiveInfo& info : kPrimitives) {
    if (!info.name.empty() && !info.name.starts_with('_')) names.emplace_back(info.name);
  }
  for (const Composite& composite : kComposites) names.emplace_back(composite.name);
  return names;
}

}  // namespace opgauge
