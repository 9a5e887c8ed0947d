#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formula/binder.h"

namespace opgauge {

// A Program has just the steps that one output of one case needs. The last step is the result.
class Program {
 public:
  // This drops each branch that the facts rule out. It throws FormulaError if what is left reads an
  // argument that is None. With `has_shapes`, each step also gets its shape.
  Program(const Formula& formula, const std::string& output, const FactsOf& facts_of,
          bool has_shapes = false);

  // This says why the formula does not fit the shapes. The steps can still be given their kinds.
  const OptionalError& misfit() const { return misfit_; }

  // An argument that only serves as the condition of `where` is not read as a number.
  bool reads_as_number(const std::string& argument) const;

  // This gives each step its kind, or throws FormulaError.
  void assign_kinds(const std::function<Kind(const std::string&)>& kind_of_argument);

  // This converts the result to a lower kind, as a cast does. Call assign_kinds() first.
  void cast_result(Kind kind);

  const std::vector<Step>& steps() const { return steps_; }
  // This counts the terms in one result of a reduction, a scan or a matrix product.
  int64_t terms_of(const Step& step) const;
  // This looks through the steps that only rearrange elements.
  const Step& source_of(size_t step) const {
    while (is_view(steps_[step].primitive)) step = steps_[step].operands[0];
    return steps_[step];
  }
  const Step& result() const { return steps_.back(); }

 private:
  Step bind(Binder& binder, const Formula& formula, size_t& index, bool has_shapes);
  void reject_empty_choices();
  size_t append(Step step);
  size_t append_typed(Step step);

  std::vector<Step> steps_;
  OptionalError misfit_;
};

}  // namespace opgauge
