#pragma once

#include <optional>
#include <vector>

#include "base/errors.h"
#include "formula/binder.h"
#include "ops/case.h"

// These work out the shapes of a case whose operator is not elementwise.
namespace opgauge {

// For an `output` that is a member of a list, each list stands for its member of the same number.
FactsOf facts_of(const Case& test_case, const Operand* output = nullptr);

// This throws ParseError.
Fixed value_of(const Formula& rule, const Case& test_case);

// This is what a sweep says of one argument.
struct Stated {
  std::optional<Shape> shape{};
  bool has_value = false;
};

// This gives each input its shape, each dimension its size, and a value to each argument that has a
// rule under `defaults`. It says why it cannot.
OptionalError shape_inputs(Case& test_case, const std::vector<Stated>& stated);

// Beside a list of outputs, a list of one scalar that `is_default` gets one for each member.
void fit_scalar_lists(Case& test_case, const std::function<bool(size_t argument)>& is_default);

// A case id states the first shape, and as few others as will bring the rest about.
std::vector<Stated> shapes_to_state(const Case& test_case);

// This gives each output its shape, and marks those that are not specified.
OptionalError shape_outputs(Case& test_case);

// An operator has a count if its definition gives one, or if its formula has matrix products. This
// throws ParseError only for a case that has not been through flops_misfit().
std::optional<double> flop_count(const Case& test_case);
OptionalError flops_misfit(const Case& test_case);

}  // namespace opgauge
