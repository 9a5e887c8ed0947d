// An operation is a small struct, passed to the GPU by value, that gives one element's value:
//
//   using In = ...;  using Out = ...;  static constexpr int kInputs = ...;
//   Out operator()(std::array<In, kInputs>) const;
//
// An operation with no inputs takes the element's row-major index instead, and for the packed path
// also has
//
//   std::array<Out, kWidth<In>> pack(int64_t first) const;  // `first` is a multiple of the width
#pragma once

#include "api/dtype.h"
#include "cuda/pack.h"

namespace aclnn::cuda {

template <class Op>
using Inputs = std::array<typename Op::In, Op::kInputs>;

template <class Op>
using InputPacks = std::array<Pack<typename Op::In>, Op::kInputs>;

template <class Op>
using OutputPack = Pack<typename Op::Out, kWidth<typename Op::In>>;

template <class T>
constexpr aclDataType kDTypeOf = [] {
  for (int number = 0; number <= ACL_BF16; ++number) {
    const auto dtype = static_cast<aclDataType>(number);
    if (visit_dtype(dtype, []<class U>(U) { return std::is_same_v<T, U>; })) return dtype;
  }
  return ACL_DT_UNDEFINED;
}();

template <class Op>
ACLNN_INLINE typename Op::Out evaluate(const Op& op, const Inputs<Op>& inputs,
                                       [[maybe_unused]] int64_t index) {
  if constexpr (Op::kInputs == 0) {
    return op(index);
  } else {
    return op(inputs);
  }
}

template <class Op>
ACLNN_INLINE OutputPack<Op> evaluate_pack(const Op& op, const InputPacks<Op>& packs,
                                          [[maybe_unused]] int64_t first) {
  if constexpr (Op::kInputs == 0) {
    return OutputPack<Op>::of(op.pack(first));
  } else {
    using In = typename Op::In;
    std::array<typename Pack<In>::Values, Op::kInputs> values;
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) values[k] = packs[k].values();
    typename OutputPack<Op>::Values results;
    ACLNN_UNROLL
    for (int i = 0; i < kWidth<In>; ++i) {
      Inputs<Op> inputs;
      ACLNN_UNROLL
      for (int k = 0; k < Op::kInputs; ++k) inputs[k] = values[k][i];
      results[i] = op(inputs);
    }
    return OutputPack<Op>::of(results);
  }
}

}  // namespace aclnn::cuda
