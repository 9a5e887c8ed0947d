// This path takes any strides and any types, with neighbouring threads on neighbouring elements.
#pragma once

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/operation.h"

namespace aclnn::cuda {

// These two functions are not inlined, so that their switch is compiled once for a type, not once
// for a use.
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
  StridedKernel(const Chunk& chunk, const Op& op)
      : op_(op), calculator_(make_address_calculator(chunk.plan)), first_(chunk.first) {
    dtypes_.out = chunk.plan.out.dtype;
    for (int k = 0; k < Op::kInputs; ++k) dtypes_.inputs[k] = chunk.plan.inputs[k].dtype;
  }

  uint32_t blocks() const { return divide_up(calculator_.cells, int64_t{kUnroll} * kThreads); }

  ACLNN_INLINE void run(uint32_t block, uint32_t thread) const {
    const uint32_t start = block * kUnroll * kThreads + thread;
    const auto addresses = calculator_.at_each<Op::kInputs, kUnroll>(start, kThreads);
    std::array<Inputs<Op>, kUnroll> inputs{};
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) {
      // The type is tested once, so that plain loads are all in flight together.
      if (dtypes_.inputs[k] == kDTypeOf<In>) {
        ACLNN_UNROLL
        for (uint32_t step = 0; step < kUnroll; ++step) {
          if (exists(start, step)) inputs[step][k] = load<In>(addresses[step].inputs[k]);
        }
      } else {
        ACLNN_UNROLL
        for (uint32_t step = 0; step < kUnroll; ++step) {
          if (!exists(start, step)) break;
          inputs[step][k] = load_converted<In>(addresses[step].inputs[k], dtypes_.inputs[k]);
        }
      }
    }
    ACLNN_UNROLL
    for (uint32_t step = 0; step < kUnroll; ++step) {
      if (!exists(start, step)) break;
      const uint32_t element = start + step * kThreads;
      write(addresses[step].out, evaluate(op_, inputs[step], first_ + element));
    }
  }

 private:
  using In = typename Op::In;
  using Out = typename Op::Out;
  static constexpr uint32_t kUnroll = 4;  // Each thread takes this many elements.

  ACLNN_INLINE bool exists(uint32_t start, uint32_t step) const {
    return start + step * kThreads < calculator_.cells;
  }

  ACLNN_INLINE void write(void* address, Out value) const {
    if (dtypes_.out == kDTypeOf<Out>) {
      store(address, value);
    } else {
      store_converted(address, dtypes_.out, value);
    }
  }

  Op op_;
  AddressCalculator calculator_;
  PerOperand<aclDataType> dtypes_{};
  int64_t first_;
};

}  // namespace aclnn::cuda
