#pragma once

#include <memory>
#include <vector>

#include "golden/formula/evaluator.h"
#include "golden/tensor/table.h"
#include "ops/input_data.h"
#include "tensor/indexer.h"

namespace opgauge {

// A Source supplies the elements of a step that is not computed from its neighbours in a block:
// they are generated as an input, or lie in a table. The view has the shape of the step.
template <class Real>
struct Source {
  std::shared_ptr<const InputData> input;
  TablePointer<Real> table;
  View view;

  bool exists() const { return input || table; }

  StepColumn<Real> read(const Indexer& keys, int64_t position, size_t count,
                        ColumnBuffer<Real>& out) const {
    if (table) {
      PerElement<int64_t> indexes;
      keys.fill(position, {indexes.data(), count});
      return table->gather({indexes.data(), count}, out);
    }
    alignas(64) BlockBytes bytes;
    input->fill_values(keys, position, count, bytes.data());
    decode(input->dtype, bytes.data(), std::span(out.value.data(), count));
    if (kind_of(input->dtype) != Kind::kComplex) return out.points();
    decode(input->dtype, bytes.data(), std::span(out.low.data(), count), 1);
    return {out.value.data(), out.low.data(), StepColumn<Real>::zeros(), StepColumn<Real>::zeros()};
  }
};

// A Stage is the elementwise steps between some sources and one later step. It evaluates that step
// in blocks, along a walk through a shape to which the step broadcasts.
template <class Real>
class Stage {
 public:
  // The evaluator and the sources must outlive this object.
  Stage(const Evaluator& evaluator, const std::vector<Source<Real>>& sources, size_t last,
        const View& walked)
      : evaluator_(evaluator), sources_(sources), keys_(last + 1) {
    std::vector<bool> is_needed(last + 1);
    is_needed[last] = true;
    for (size_t i = last + 1; i-- > 0;) {
      if (!is_needed[i]) continue;
      steps_.insert(steps_.begin(), i);
      if (sources[i].exists()) {
        keys_[i].emplace(walked, sources[i].view);
      } else {
        for (const size_t input : evaluator.program().steps()[i].inputs()) is_needed[input] = true;
      }
    }
  }

  Evaluator::Result<Real> run(int64_t position, size_t count, Evaluator::Overflow overflow,
                              uint32_t* traits = nullptr) const {
    const Evaluator::Reader<Real> read = [&](size_t step, ColumnBuffer<Real>& out) {
      return sources_[step].read(*keys_[step], position, count, out);
    };
    return evaluator_.run_steps(steps_, count, read, overflow, traits);
  }

 private:
  const Evaluator& evaluator_;
  const std::vector<Source<Real>>& sources_;
  std::vector<size_t> steps_;
  std::vector<std::optional<Indexer>> keys_;
};

}  // namespace opgauge
