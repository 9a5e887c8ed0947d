#pragma once

#include "base/errors.h"
#include "ops/case.h"

namespace opgauge {

// These are the facts about a family of operators that a definition cannot state as data. A null
// member means that the family has no such rule.
struct FamilyRules {
  // The rules and the golden model expect these arguments, in this order.
  const char* arguments = nullptr;
  // The operator's page does not allow these dtypes together.
  OptionalError (*type_mismatch)(const Case&) = nullptr;
  // The product does not promise to run the case, though it has the operator and the dtypes.
  OptionalError (*exemption)(const Case&, Product) = nullptr;
  // The product is known to compute the case less exactly than `formula` allows.
  bool (*grants_native)(const Case&, Product) = nullptr;
  // Ascend accepts the case, and then faults.
  OptionalError (*ascend_crash)(const Case&) = nullptr;
  // Ascend refuses the valid case with an inner error, 561xxx.
  bool (*ascend_inner_error)(const Case&) = nullptr;
  // A scalar has this dtype by default, given the dtype of the first tensor and the value.
  DType (*scalar_dtype)(DType, Number) = nullptr;
  // The length of the output follows from start, end and step. This is 1 if the end is included.
  std::optional<int> terms_at_the_end{};
};

const FamilyRules& rules_of(Family family);

// A comparison converts both sides to this dtype. The two dtypes must be promotable.
DType comparison_dtype(const Case& test_case);

// Other libraries compare in these dtypes: PyTorch, and CANN before and from the 950 on.
DTypes rival_comparison_dtypes(const Case& test_case);

// This is the length that the scalars of Arange or Range give. It is not finite if they give none.
Number range_length(const Case& test_case);

// This tells whether converting an end of a range to `out` is defined, and gives a finite value.
bool can_hold_range_end(DType out, Number end);

}  // namespace opgauge
