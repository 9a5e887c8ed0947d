#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/worker_state.h"
#include "golden/model.h"
#include "ops/input_data.h"
#include "tensor/indexer.h"

namespace opgauge {

inline bool needs_long_double(const Case& test_case) {
  const auto is_a_long_integer = [](const Step& step) {
    return step.kind == Kind::kInteger && !holds(DType::kFp64, step.constant);
  };
  // A sum or a product of integers is exact in 64 bits.
  const auto widens = [&](const Step& step) {
    return kind_of(test_case.first_tensor().dtype) == Kind::kInteger &&
           !is_elementwise(step.primitive) && info_of(step.primitive).typing == Typing::kArithmetic;
  };
  for (const Formula& formula : test_case.op->formulas) {
    if (std::ranges::any_of(formula.steps, widens)) return true;
    if (std::ranges::any_of(formula.steps, is_a_long_integer)) return true;
  }
  return std::ranges::any_of(test_case.operands, [](const Operand& operand) {
    if (operand.argument->is_tensor()) return size_of(part_of(operand.dtype)) == 8;
    return std::isfinite(operand.value) && !holds(DType::kFp64, operand.value);
  });
}

// This gives what the golden model expects along a walk through the output. The inputs are
// generated again, not read back, so a library that damages them cannot move the expected values
// along.
template <class Real>
class Expectations {
 public:
  // A block belongs to the calling thread, until that thread asks for the next block.
  struct Block {
    ElementBlock<Real> elements;
    ExpectedBlock<Real> expected;
    std::vector<Values<Real>> input_buffers;
  };

  // `walked` has the output's shape.
  Expectations(const Case& test_case, uint64_t seed, const GoldenModel& golden, const View& walked)
      : own_model_(model_along(golden, walked, seed)),
        golden_(own_model_ ? *own_model_ : golden),
        indexes_(walked, make_view(walked.shape, {})) {
    if (!golden.is_elementwise()) return;
    for (const Operand* operand : test_case.inputs()) {
      InputData data(test_case, *operand, seed);
      View aligned = data.keys;
      if (element_count(aligned.shape) == 1) aligned.shape.clear();
      if (!aligned.shape.empty())
        aligned.shape.resize(aligned.shape.size() + test_case.padding_of(*operand), 1);
      aligned.strides.resize(aligned.shape.size());
      Indexer keys(walked, aligned);
      inputs_.emplace_back(std::move(data), std::move(keys));
    }
  }

  const GoldenModel& model() const { return golden_; }

  Block& at(int64_t position, size_t count) const {
    const OwnWork own_work;
    static thread_local const auto scratch = std::make_unique<Block>();
    Block& block = *scratch;
    block.input_buffers.resize(std::max(block.input_buffers.size(), inputs_.size()));
    block.elements.inputs = std::span(block.input_buffers).first(inputs_.size());
    block.elements.count = count;
    block.elements.position = position;
    for (size_t input = 0; input < inputs_.size(); ++input) {
      const auto& [data, keys] = inputs_[input];
      alignas(64) BlockBytes bytes;
      data.fill_values(keys, position, count, bytes.data());
      block.elements.inputs[input].read(data.dtype, bytes.data(), count);
    }
    indexes_.fill(position, {block.elements.index.data(), count});
    golden_.expect(block.elements, block.expected);
    return block;
  }

  // This tells whether a Variation of the inputs can change any of these elements.
  bool may_vary(int64_t position, size_t count) const {
    return !golden_.is_elementwise() || std::ranges::any_of(inputs_, [&](const auto& input) {
      return input.first.may_vary(input.second, position, static_cast<int64_t>(count));
    });
  }

 private:
  static std::unique_ptr<const GoldenModel> model_along(const GoldenModel& golden,
                                                        const View& walked, uint64_t seed) {
    const OwnWork own_work;
    return golden.along(walked, seed);
  }

  std::unique_ptr<const GoldenModel> own_model_;
  const GoldenModel& golden_;
  Indexer indexes_;
  std::vector<std::pair<InputData, Indexer>> inputs_;
};

}  // namespace opgauge
