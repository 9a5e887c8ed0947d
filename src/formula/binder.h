#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formula/fixed.h"
#include "formula/formula.h"

namespace opgauge {

// These facts about an argument hold for a whole case, so they can decide a condition or a shape.
struct ArgumentFacts {
  bool is_none = false;
  // Only an argument that is passed by value has these.
  std::optional<Fixed> value{};
  std::string text{};
  Shape shape{};
  // A list of tensors has the names of its members.
  std::vector<std::string> members{};
  // If this is not empty, the name stands for this member of a list.
  std::string member{};
  // The name stands for one item of an array, which is then a constant.
  bool is_an_item = false;
};

using FactsOf = std::function<ArgumentFacts(const std::string&)>;

// A Binder works out what is known of a formula's steps for one case, as far as it is asked. Its
// methods throw ShapeError, or FormulaError for a mistake that no case can mend.
class Binder {
 public:
  Binder(const Formula& formula, FactsOf facts_of);

  // A step that depends on the elements of a tensor has no fixed value.
  const std::optional<Fixed>& value(size_t step);
  const Fixed& required_value(size_t step);
  bool is_an_item(const Step& step) const {
    return step.primitive == Primitive::kArgument && facts_of_(step.argument).is_an_item;
  }
  bool is_test(size_t step) const { return is_test_[step]; }

  // This follows each choice whose condition is fixed.
  size_t chosen(size_t step);
  // This gives a step with its shape. A member of a list becomes an argument of its own.
  const Step& shaped(size_t step);

  void check_assertions();

 private:
  std::optional<Fixed> evaluate(size_t index);
  std::optional<Fixed> evaluate_test(const Step& step);
  std::optional<Fixed> evaluate_arithmetic(const Step& step);
  Step find_shape(Step step);
  Step shape_argument(Step step);

  const std::vector<Step>& steps_;
  FactsOf facts_of_;
  std::vector<bool> is_test_;
  std::vector<bool> is_evaluated_;
  std::vector<std::optional<Fixed>> values_;
  std::vector<std::optional<Step>> shaped_;
};

}  // namespace opgauge
