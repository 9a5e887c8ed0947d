#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "golden/tensor/choices.h"
#include "golden/tensor/stage.h"
#include "golden/tensor/sum_bound.h"

namespace opgauge {

// This computes each step of a program that needs whole tensors, and keeps its source. What is left
// is elementwise, and is evaluated in blocks.
template <class Real>
class Tables {
 public:
  // The evaluator must outlive this object.
  Tables(const Evaluator& evaluator, const Case& test_case, uint64_t seed,
         Evaluator::Overflow overflow);

  const std::vector<Source<Real>>& sources() const { return sources_; }
  // A step on the way to a table has a value that the working type cannot hold.
  bool has_overflow() const { return has_overflow_; }
  // This exists if the result is the index of a search.
  const std::optional<IndexSearch<Real>>& search() const { return search_; }

 private:
  const Step& step_at(size_t index) const { return evaluator_.program().steps()[index]; }
  Source<Real> input(const Operand& operand) const;
  TablePointer<Real> compute(size_t index);
  TablePointer<Real> whole(size_t index);
  TablePointer<Real> stack(const Step& step) const;
  TablePointer<Real> find(const Step& step);
  TablePointer<Real> multiply(size_t index);
  template <class Accumulator>
  TablePointer<Real> fold(const Step& step, const Accumulator& empty);
  StepColumn<Real> run(const Stage<Real>& stage, int64_t position, size_t count);
  SumUse use_of(size_t index) const;

  const Evaluator& evaluator_;
  const Case& case_;
  uint64_t seed_;
  Evaluator::Overflow overflow_;
  std::vector<Source<Real>> sources_;
  std::atomic<bool> has_overflow_ = false;
  std::optional<IndexSearch<Real>> search_;
};

// Tables keeps this many bytes for the program, and needs `passing` more while it makes one table.
struct TableBytes {
  double kept = 0;
  double passing = 0;
};
template <class Real>
TableBytes table_bytes(const Program& program);

}  // namespace opgauge
