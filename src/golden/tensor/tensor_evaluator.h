#pragma once

#include <memory>
#include <optional>

#include "golden/tensor/tables.h"

namespace opgauge {

// This does for a formula of whole tensors what an Evaluator does for an elementwise one. It serves
// one walk through the output, and holds the tables for as long as it lives.
template <class Real>
class TensorEvaluator {
 public:
  using Overflow = Evaluator::Overflow;

  TensorEvaluator(Evaluator evaluator, const Case& test_case, uint64_t seed, const View& walked)
      : evaluator_(std::make_unique<Evaluator>(std::move(evaluator))),
        meets_non_finite_(std::ranges::any_of(
            test_case.inputs(), [](const Operand* input) { return !input->data.is_finite(); })) {
    const auto make = [&](Overflow overflow) {
      auto tables = std::make_unique<Tables<Real>>(*evaluator_, test_case, seed, overflow);
      const Stage<Real> last(*evaluator_, tables->sources(), tables->sources().size() - 1, walked);
      return Pass{std::move(tables), last};
    };
    unbounded_.emplace(make(Overflow::kUnbounded));
    if (unbounded_->tables->has_overflow()) to_infinity_.emplace(make(Overflow::kToInfinity));
  }

  Evaluator::Result<Real> run(const ElementBlock<Real>& elements, Overflow overflow,
                              uint32_t* traits = nullptr) const {
    const Pass& pass =
        overflow == Overflow::kToInfinity && to_infinity_ ? *to_infinity_ : *unbounded_;
    Evaluator::Result<Real> result =
        pass.last.run(elements.position, elements.count, overflow, traits);
    result.has_overflow |= to_infinity_.has_value();
    return result;
  }

  // Any element may depend on an input that a saturating device cannot hold.
  void mark_conversions(const ElementBlock<Real>& elements, ExpectedBlock<Real>& expected) const {
    for (size_t i = 0; i < elements.count; ++i)
      expected.traits[i] |= trait_if(meets_non_finite_ || to_infinity_, kInnerOverflow);
  }

  const Program& program() const { return evaluator_->program(); }
  const std::optional<IndexSearch<Real>>& search() const { return unbounded_->tables->search(); }

 private:
  struct Pass {
    std::unique_ptr<Tables<Real>> tables;
    Stage<Real> last;
  };

  std::unique_ptr<Evaluator> evaluator_;
  bool meets_non_finite_;
  std::optional<Pass> unbounded_;
  std::optional<Pass> to_infinity_;
};

}  // namespace opgauge
