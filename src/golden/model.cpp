#include "golden/model.h"

#include <cstdint>

#include "base/errors.h"

namespace opgauge {

std::vector<ReferenceVariant> family_reference(const Case& test_case, const Operand& /*output*/,
                                               uint64_t /*seed*/) {
  constexpr std::array kFamilies = {lerp_variants, comparison_variants, sinc_variants,
                                    logspace_variants, linspace_variants};
  const Op& op = *test_case.op;
  if (op.family == Family::kNone) throw UnusableError(op.name + " has no golden model");
  return kFamilies.at(static_cast<size_t>(op.family) - 1)(test_case);
}

}  // namespace opgauge
