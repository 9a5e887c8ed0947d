// Rows that are contiguous or broadcast, 16 bytes of each input at a time.
#pragma once

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/operation.h"

namespace aclnn::cuda {

template <class Op>
class PackedKernel {
 public:
  PackedKernel(const Piece& piece, const Op& op)
      : op_(op),
        walk_(make_walk(piece.plan, kCount)),
        element_strides_(byte_strides(piece.plan, piece.plan.rank - 1)),
        first_(piece.first),
        packs_(piece.plan.elements / kCount),
        leftovers_(piece.plan.elements % kCount) {
    for (int k = 0; k < Op::kInputs; ++k) any_repeats_ = any_repeats_ || repeats(k);
  }

  uint32_t blocks() const { return divide_up(walk_.cells, int64_t{kTurns} * kThreads); }

  ACLNN_INLINE void run(uint32_t block, uint32_t thread) const {
    const uint32_t start = block * kTurns * kThreads + thread;
    const auto addresses = walk_.at_each<Op::kInputs, kTurns>(start, kThreads);
    std::array<InputPacks<Op>, kTurns> inputs{};
    // The usual case has no condition between its loads, so they are all in flight together.
    if (!any_repeats_ && start + (kTurns - 1) * kThreads < packs_) {
      ACLNN_UNROLL
      for (uint32_t turn = 0; turn < kTurns; ++turn) inputs[turn] = read(addresses[turn], false);
    } else {
      ACLNN_UNROLL
      for (uint32_t turn = 0; turn < kTurns; ++turn) {
        if (start + turn * kThreads < packs_) inputs[turn] = read(addresses[turn], true);
      }
    }
    ACLNN_UNROLL
    for (uint32_t turn = 0; turn < kTurns; ++turn) {
      const uint32_t pack = start + turn * kThreads;
      if (pack >= packs_) break;
      store(addresses[turn].out, evaluate_pack(op_, inputs[turn], index_of(pack)));
    }
    if (block == 0 && thread < leftovers_) run_leftover(thread);
  }

 private:
  using In = typename Op::In;
  static constexpr int kCount = kWidth<In>;
  static constexpr uint32_t kTurns = 2;  // packs for each thread

  ACLNN_INLINE bool repeats(int k) const { return element_strides_.inputs[k] == 0; }

  ACLNN_INLINE InputPacks<Op> read(const Addresses<Op::kInputs>& addresses, bool may_repeat) const {
    InputPacks<Op> packs{};
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) {
      void* address = addresses.inputs[k];
      packs[k] = may_repeat && repeats(k) ? load_repeated<In>(address) : load<Pack<In>>(address);
    }
    return packs;
  }

  ACLNN_INLINE int64_t index_of(uint32_t pack) const { return first_ + int64_t{pack} * kCount; }

  ACLNN_INLINE void run_leftover(uint32_t i) const {
    const auto addresses = advance(walk_.at<Op::kInputs>(packs_), element_strides_, i);
    Inputs<Op> inputs{};
    ACLNN_UNROLL
    for (int k = 0; k < Op::kInputs; ++k) inputs[k] = load<In>(addresses.inputs[k]);
    store(addresses.out, evaluate(op_, inputs, index_of(packs_) + i));
  }

  Op op_;
  Walk walk_;
  ByteStrides element_strides_;
  int64_t first_;
  uint32_t packs_;
  uint32_t leftovers_;
  bool any_repeats_ = false;
};

}  // namespace aclnn::cuda
