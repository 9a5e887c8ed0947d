// What phase 1 hands to a device: plain data.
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
  kCompare,   // by `relation`: two inputs, or one and `scalar`, which has the type `common`
  kLerp,      // three inputs, or two and `scalar`, the weight in fp32
  kLinspace,  // no input; `interval`, over the plan's shape in row-major order
  kLogSpace,  // no input; `sequence`, likewise
  kSinc,      // one input
};

enum class Relation { kLess, kLessEqual, kGreater, kGreaterEqual, kEqual, kNotEqual };

// Of a sequence. Up to here, an index times an end is exact in the libraries' wide arithmetic.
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

// Wide enough for any real scalar, int64 included. For the host only.
struct Interval {
  long double start = 0;
  long double end = 0;
};

struct Operand {
  void* data = nullptr;  // the view's first element
  aclDataType dtype = ACL_DT_UNDEFINED;
  Dims strides{};  // in elements, over the plan's shape; 0 where broadcast
};

// The shape has at least one dimension, and as few as the strides allow. Except for a sequence,
// the output's strides descend. By launch time, an input either shares no byte with the output or
// lies on it element for element.
struct Plan {
  Op op{};
  Relation relation{};
  aclDataType common = ACL_DT_UNDEFINED;  // the promoted type of the inputs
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
