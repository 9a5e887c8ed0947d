// This path takes rows that are contiguous or broadcast, 16 bytes of each input at a time.
#pragma once

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/operation.h"

namespace aclnn::cuda {

template <class Op>
class PackedKernel {
 public:
  PackedKernel(const Chunk& chunk, const Op& op)
      : op_(op),
        calculator_(make_address_calculator(chunk.plan, kCount)),
        element_strides_(byte_strides(chunk.plan, chunk.plan.rank - 1)),
        first_(chunk.first),
        packs_(chunk.plan.elements / kCount),
        tail_(chunk.plan.elements % kCount) {
    for (int k = 0; k < Op::kInputs; ++k) any_broadcast_ = any_broadcast_ || is_broadcast(k);
  }

  uint32_t blocks() const { return divide_up(calculator_.cells, int64_t{kUnroll} * kThreads); }

  ACLNN_INLINE void run(uint32_t block, uint32_t thread) const {
    const uint32_t start = block * kUnroll * kThreads + thread;
    const auto addresses = calculator_.at_each<Op::kInputs, kUnroll>(start, kThreads);
    std::array<InputPacks<Op>, kUnroll> inputs{};
    // The usual case has no condition between its loads, so they are all in flight together.
    if (!any_broadcast_ && start + (kUnroll - 1) * kThreads < packs_) {
      ACLNN_UNROLL
      for (uint32_t step = 0; step < kUnroll; ++step) inputs[step] = read(addresses[step], false);
    } else {
      ACLNN_UNROLL
      for (uint32_t step = 0; step < kUnroll; ++step) {
        if (start + step * kThreads < packs_) inputs[step] = read(addresses[step], true);
      }
    }
    ACLNN_UNROLL
    for (uint32_t step = 0; step < kUnroll; ++step) {
      const uint32_t pack = start + step * kThreads;
      if (pack >= packs_) break;
      store(addresses[step].out, evaluate_pack(op_, inputs[step], index_of(pack)));
    }
    if (block == 0 && thread < tail_) run_tail(thread);
  }

 private:
  using In = typename Op::In;
  static constexpr int kCount = kWidth<In>;
  static constexpr uint32_t kUnroll = 2;  // Each thread takes this many packs.

  ACLNN_INLINE bool is_broadcast(int k) const { return element_strides_.inputs[k] == 0; }

  ACLNN_INLINE InputPacks<Op> read(const Addresses<Op::kInputs>& addresses,
                                   bool may_broadcast) const {
    InputPacks<Op> packs{};
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) {
      void* address = addresses.inputs[k];
      packs[k] =
          may_broadcast && is_broadcast(k) ? load_broadcast<In>(address) : load<Pack<In>>(address);
    }
    return packs;
  }

  ACLNN_INLINE int64_t index_of(uint32_t pack) const { return first_ + int64_t{pack} * kCount; }

  ACLNN_INLINE void run_tail(uint32_t i) const {
    const auto addresses = advance(calculator_.at<Op::kInputs>(packs_), element_strides_, i);
    Inputs<Op> inputs{};
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) inputs[k] = load<In>(addresses.inputs[k]);
    store(addresses.out, evaluate(op_, inputs, index_of(packs_) + i));
  }

  Op op_;
  AddressCalculator calculator_;
  ByteStrides element_strides_;
  int64_t first_;
  uint32_t packs_;
  uint32_t tail_;
  bool any_broadcast_ = false;
};

}  // namespace aclnn::cuda
