#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

// The golden model evaluates these operations. Every other function is written in terms of them.
// clang-format off
enum class Primitive : uint8_t {
  // These have no operands.
  kArgument, kConstant, kIndex, kIsNone, kIsText,
  // The first rounds an integer that a floating step reads. The second may round to the tensors'
  // own type.
  kConvert, kMaybeRound,
  kAdd, kSubtract, kMultiply, kNegative, kAbs, kSign, kPower,
  kFloorDivide, kTruncDivide, kRemainder, kFmod, kDivide,
  kWhere, kMinimum, kMaximum, kFloor, kCeil, kTrunc, kRound,
  kLess, kLessEqual, kEqual, kNotEqual, kIsNan, kSignbit,
  kAnd, kOr, kXor, kInvert, kLeftShift, kRightShift, kGcd,
  kReal, kImag, kConj, kComplex,
  // From here on, a maths library approximates the result.
  kSqrt, kCbrt, kExp, kExp2, kExpm1, kLog, kLog2, kLog10, kLog1p,
  kSin, kCos, kTan, kSinPi, kAsin, kAcos, kAtan, kAtan2, kHypot,
  kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kErf, kErfc, kErfinv, kLgamma, kDigamma,
  // From here on, a step needs whole tensors. A reduction keeps its axes, with size 1.
  kSum, kProd, kMax, kMin, kSquaredDeviations, kMedian,
  kCumSum, kCumProd, kCumMax, kCumMin, kFind, kMatmul, kStack,
  // These only rearrange elements.
  kReshape, kTranspose, kSwapAxes, kSqueeze, kExpandDims, kFlip, kBroadcast, kDiagonal, kSplit,
  kSubscript,
  // These have one value for a whole case, so no Program holds them.
  kNone, kEllipsis, kText, kEmptyTuple, kAppend, kSlice, kShape, kSize, kLength, kRange, kAssert,
};
// clang-format on

// The typing says how the kind of a result follows from the kinds of its operands.
enum class Typing : uint8_t {
  kLeaf,
  kArithmetic,  // The result has the highest kind, and is at least an integer.
  kFloating,    // The result has the highest kind, and is at least floating.
  kSelection,   // The result has the highest kind, and nothing is rounded.
  kPredicate,   // The result is a bool.
  kBitwise,     // The operands are bools or integers, and the result has the highest kind.
  kMagnitude,   // The result has the operand's kind, but a complex operand gives a floating one.
  kComplex,     // The result is complex.
  kPosition,    // The result is an integer.
};

struct PrimitiveInfo {
  Primitive primitive;
  // A formula calls the primitive by this name. Only the body of a function may use a name that
  // starts with an underscore.
  std::string_view name;
  size_t operands;
  Typing typing;
  bool takes_complex = false;
  // The parameters follow the operands, and have one value for a whole case, as an axis does.
  size_t parameters = 0;
};

const PrimitiveInfo& info_of(Primitive primitive);
std::optional<Primitive> find_primitive(std::string_view name);

inline bool is_approximated(Primitive primitive) {
  return (primitive >= Primitive::kSqrt && primitive <= Primitive::kDigamma) ||
         primitive == Primitive::kPower;
}
inline bool is_elementwise(Primitive primitive) { return primitive < Primitive::kSum; }
inline bool is_reduction(Primitive primitive) {
  return primitive >= Primitive::kSum && primitive <= Primitive::kMedian;
}
inline bool is_scan(Primitive primitive) {
  return primitive >= Primitive::kCumSum && primitive <= Primitive::kCumMin;
}
inline bool is_view(Primitive primitive) {
  return primitive >= Primitive::kReshape && primitive <= Primitive::kSubscript;
}
inline bool is_a_sum(Primitive primitive) {
  using enum Primitive;
  return primitive == kSum || primitive == kCumSum || primitive == kMatmul ||
         primitive == kSquaredDeviations;
}

// A Composite is a function that is defined by a formula of a, b and c.
struct Composite {
  std::string_view name;
  size_t operands;
  std::string_view body;
};

const Composite* find_composite(std::string_view name);

// This lists the names of the elementwise functions, of both sorts.
std::vector<std::string> function_names();

}  // namespace opgauge
