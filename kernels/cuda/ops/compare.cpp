#include <limits>

#include "api/scalar.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

template <class T>
ACLNN_INLINE auto comparable(T value) {
  if constexpr (std::is_same_v<T, Bool>) {
    return value.byte != 0;
  } else if constexpr (HalfType<T>) {
    return widen(value);
  } else {
    return value;
  }
}

bool holds(Relation relation, float a, float b) {
  // clang-format off
  switch (relation) {
    case Relation::kLess: return a < b;
    case Relation::kLessEqual: return a <= b;
    case Relation::kGreater: return a > b;
    case Relation::kGreaterEqual: return a >= b;
    case Relation::kEqual: return a == b;
    case Relation::kNotEqual: return a != b;
  }
  // clang-format on
  return false;
}

// The relation is data, an answer for each outcome, so that all comparisons share kernels. With one
// input, the other side is the plan's scalar.
template <class T, class Result, int kTensors>
class Compare {
 public:
  using In = T;
  using Out = Result;
  static constexpr int kInputs = kTensors;

  explicit Compare(const Plan& plan)
      : scalar_(kInputs == 1 ? value_of<T>(cast(plan.scalar, kDTypeOf<T>)) : T{}),
        if_less_(answer(plan.relation, 0, 1)),
        if_equal_(answer(plan.relation, 0, 0)),
        if_greater_(answer(plan.relation, 1, 0)),
        if_unordered_(answer(plan.relation, std::numeric_limits<float>::quiet_NaN(), 0)) {}

  ACLNN_INLINE Out operator()(std::array<T, kInputs> inputs) const {
    const auto self = comparable(inputs.front());
    const auto other = comparable(kInputs == 1 ? scalar_ : inputs.back());
    if constexpr (ComplexType<T>) {
      return self.real == other.real && self.imag == other.imag ? if_equal_ : if_unordered_;
    } else {
      Out result = if_unordered_;
      if (kKindOf<T> != Kind::kFloating || self > other) result = if_greater_;
      if (self == other) result = if_equal_;
      if (self < other) result = if_less_;
      return result;
    }
  }

 private:
  static Out answer(Relation relation, float a, float b) {
    return convert<Out>(Bool{holds(relation, a, b)});
  }

  T scalar_;
  Out if_less_;
  Out if_equal_;
  Out if_greater_;
  Out if_unordered_;
};

// Integers that int64 holds share one strided kernel, which saves compile time.
template <class T>
using StridedType = std::conditional_t<kKindOf<T> <= Kind::kInteger && sizeof(T) < 8, int64_t, T>;

template <class T, int kTensors>
void compare_as(const Plan& plan, device::Stream* stream) {
  const Compare<T, Bool, kTensors> to_bool(plan);
  if (try_packed(plan, to_bool, stream) || try_tiled(plan, to_bool, stream)) return;

  const Compare<T, T, kTensors> in_place(plan);
  if (try_packed(plan, in_place, stream)) return;
  if constexpr (kTensors == 2 && kKindOf<T> == Kind::kFloating) {
    if (try_tiled(plan, in_place, stream)) return;
  }
  run_strided(plan, Compare<StridedType<T>, Bool, kTensors>(plan), stream);
}

}  // namespace

void run_compare(const Plan& plan, device::Stream* stream) {
  visit_dtype(plan.common, [&]<class T>(T) {
    if constexpr (ComplexType<T>) {
      run_strided(plan, Compare<T, Bool, 2>(plan), stream);
    } else if (plan.input_count == 1) {
      compare_as<T, 1>(plan, stream);
    } else {
      compare_as<T, 2>(plan, stream);
    }
  });
}

}  // namespace aclnn::cuda
