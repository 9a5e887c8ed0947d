#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formula/formula.h"

namespace opgauge {

// These facts about an argument hold for a whole case, so they can decide a condition.
struct ArgumentFacts {
  bool is_none = false;
  // Only an argument that is passed by value has these.
  std::optional<Number> value{};
  std::string text{};
};

// A Program has just the steps that one output of one case needs. The last step is the result.
class Program {
 public:
  // This drops each branch that the facts rule out. It throws FormulaError if what is left reads an
  // argument that is None.
  Program(const Formula& formula, const std::string& output,
          const std::function<ArgumentFacts(const std::string&)>& facts_of);

  // An argument that only serves as the condition of `where` is not read as a number.
  bool reads_as_number(const std::string& argument) const;

  // This gives each step its kind, or throws FormulaError.
  void assign_kinds(const std::function<Kind(const std::string&)>& kind_of_argument);

  // This converts the result to a lower kind, as a cast does. Call assign_kinds() first.
  void cast_result(Kind kind);

  const std::vector<Step>& steps() const { return steps_; }
  const Step& result() const { return steps_.back(); }

 private:
  size_t append(Step step);
  size_t append_typed(Step step);

  std::vector<Step> steps_;
};

}  // namespace opgauge
