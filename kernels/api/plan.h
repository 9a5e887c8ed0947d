// A plan is the plain data that phase 1 hands to a device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "acl/acl_base.h"

namespace aclnn {

constexpr int kMaxRank = 8;
constexpr int kMaxInputs = 3;

using Dims = std::array<int64_t, kMaxRank>;

enum class Op {
  kCompare,   // It applies `relation` to two inputs, or to one and `scalar`, of type `common`.
  kLerp,      // It takes three inputs, or two and `scalar`, the weight in fp32.
  kLinspace,  // It spreads `interval` over the plan's shape, in row-major order.
  kLogSpace,  // It spreads `sequence` in the same way.
  kSinc,      // It takes one input.
};

enum class Relation { kLess, kLessEqual, kGreater, kGreaterEqual, kEqual, kNotEqual };

// Up to this many steps of a sequence, an index times an end is exact in the libraries' wide
// arithmetic.
constexpr int64_t kMaxSteps = int64_t{1} << 40;

struct Scalar {
  aclDataType dtype = ACL_DT_UNDEFINED;
  alignas(8) std::array<std::byte, 16> bytes{};
};

struct Sequence {
  double start = 0;
  double end = 0;
  double base = 0;
};

// The ends can hold any real scalar, int64 included. Only the host reads them.
struct Interval {
  long double start = 0;
  long double end = 0;
};

struct Operand {
  void* data = nullptr;  // It points at the view's first element.
  aclDataType dtype = ACL_DT_UNDEFINED;
  Dims strides{};  // They count elements over the plan's shape, and are 0 where broadcast.
};

// The shape has at least one dimension, and as few as the strides allow. Except for a sequence,
// the output's strides descend. By launch time, an input either shares no byte with the output or
// lies on it element for element.
struct Plan {
  Op op{};
  Relation relation{};
  aclDataType common = ACL_DT_UNDEFINED;  // The inputs are promoted to this type.
  int rank = 0;
  int input_count = 0;
  int64_t elements = 0;
  Dims shape{};
  Operand out{};
  std::array<Operand, kMaxInputs> inputs{};
  Scalar scalar{};
  Sequence sequence{};
  Interval interval{};
};

}  // namespace aclnn
