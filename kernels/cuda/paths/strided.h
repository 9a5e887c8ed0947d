// Any strides and any types, with neighbouring threads on neighbouring elements.
#pragma once

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/operation.h"

namespace aclnn::cuda {

// These two are out of line so that their switch is compiled once for a type, not once for a use.
template <class T>
ACLNN_NOINLINE T load_converted(void* address, aclDataType dtype) {
  return visit_dtype(dtype,
                     [address]<class From>(From) { return convert<T>(load<From>(address)); });
}

template <class T>
ACLNN_NOINLINE void store_converted(void* address, aclDataType dtype, T value) {
  visit_dtype(dtype, [address, value]<class To>(To) { store(address, convert<To>(value)); });
}

template <class Op>
class StridedKernel {
 public:
  StridedKernel(const Piece& piece, const Op& op)
      : op_(op), walk_(make_walk(piece.plan)), first_(piece.first) {
    dtypes_.out = piece.plan.out.dtype;
    for (int k = 0; k < Op::kInputs; ++k) dtypes_.inputs[k] = piece.plan.inputs[k].dtype;
  }

  uint32_t blocks() const { return divide_up(walk_.cells, int64_t{kTurns} * kThreads); }

  ACLNN_INLINE void run(uint32_t block, uint32_t thread) const {
    const uint32_t start = block * kTurns * kThreads + thread;
    const auto addresses = walk_.at_each<Op::kInputs, kTurns>(start, kThreads);
    std::array<Inputs<Op>, kTurns> inputs{};
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) {
      // Decided once, so that plain loads are all in flight together.
      if (dtypes_.inputs[k] == kDTypeOf<In>) {
        ACLNN_UNROLL
        for (uint32_t turn = 0; turn < kTurns; ++turn) {
          if (exists(start, turn)) inputs[turn][k] = load<In>(addresses[turn].inputs[k]);
        }
      } else {
        ACLNN_UNROLL
        for (uint32_t turn = 0; turn < kTurns; ++turn) {
          if (!exists(start, turn)) break;
          inputs[turn][k] = load_converted<In>(addresses[turn].inputs[k], dtypes_.inputs[k]);
        }
      }
    }
    ACLNN_UNROLL
    for (uint32_t turn = 0; turn < kTurns; ++turn) {
      if (!exists(start, turn)) break;
      const uint32_t element = start + turn * kThreads;
      write(addresses[turn].out, evaluate(op_, inputs[turn], first_ + element));
    }
  }

 private:
  using In = typename Op::In;
  using Out = typename Op::Out;
  static constexpr uint32_t kTurns = 4;  // elements for each thread

  ACLNN_INLINE bool exists(uint32_t start, uint32_t turn) const {
    return start + turn * kThreads < walk_.cells;
  }

  ACLNN_INLINE void write(void* address, Out value) const {
    if (dtypes_.out == kDTypeOf<Out>) {
      store(address, value);
    } else {
      store_converted(address, dtypes_.out, value);
    }
  }

  Op op_;
  Walk walk_;
  PerOperand<aclDataType> dtypes_{};
  int64_t first_;
};

}  // namespace aclnn::cuda
