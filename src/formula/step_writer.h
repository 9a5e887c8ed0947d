#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formula/formula.h"
#include "formula/functions.h"

namespace opgauge {

using Variables = std::map<std::string, size_t, std::less<>>;

// This turns the calls that the parser reads into steps. Each method gives the index of a step, or
// throws FormulaError.
class StepWriter {
 public:
  struct Keyword {
    std::string_view name;
    size_t step;
    size_t offset;
  };

  // There may be `limit` steps in all. The body of a function is parsed too, and its steps stand at
  // `call_offset`.
  StepWriter(std::vector<Step>& steps, size_t limit, std::optional<size_t> call_offset)
      : steps_(steps), call_offset_(call_offset), limit_(limit) {}

  size_t add(size_t offset, Step step);
  size_t tuple(size_t offset, const std::vector<size_t>& items);
  size_t call(size_t offset, std::string_view name, const std::vector<size_t>& operands,
              const std::vector<Keyword>& keywords = {});
  // This evaluates a formula of `a`.
  size_t expand(size_t offset, std::string_view body, size_t a);

  bool is_in_a_body() const { return call_offset_.has_value(); }
  void require_function(size_t offset, std::string_view name) const;
  [[noreturn]] void fail(size_t offset, const std::string& cause) const;

 private:
  size_t apply(size_t offset, Primitive primitive, const std::vector<size_t>& operands);
  size_t expand(size_t offset, std::string_view body, const Variables& variables);
  Variables bind(size_t offset, const Function& function, const std::vector<size_t>& operands,
                 const std::vector<Keyword>& keywords);

  std::vector<Step>& steps_;
  std::optional<size_t> call_offset_;
  size_t limit_;
};

}  // namespace opgauge
