#pragma once

#include <memory>
#include <vector>

#include "golden/formula/evaluator.h"
#include "golden/model.h"

namespace opgauge {

// A product may be off by this much more than the formula allows.
struct Leeway {
  std::vector<const KnownDeviation*> deviations{};
  // A result that is not exact may be off by atol + rtol * |value|.
  double rtol = 0;
  double atol = 0;
};

// This model derives its values and its bounds from the operator's formulas.
std::shared_ptr<const GoldenModel> make_formula_model(const Case& test_case, const Operand& output,
                                                      Computation computation,
                                                      const Leeway& leeway = {});

// The models of a case hold at most this much of the host's memory, beside a few blocks.
double golden_bytes(const Case& test_case);

// This counts the elements that go into the reductions and scans of one output, at most.
double golden_terms(const Case& test_case);

}  // namespace opgauge
