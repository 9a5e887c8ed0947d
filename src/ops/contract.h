#pragma once

#include <string_view>

#include "base/errors.h"
#include "ops/case.h"

namespace opgauge {

// A product's contract is the set of cases that it may not refuse. See docs/contracts.md.

inline bool is_torch(Product product) {
  return product == Product::kTorch || product == Product::kTorchCuda;
}
inline bool is_ascend(Product product) { return product > Product::kTorchCuda; }
inline bool is_before_950(Product product) { return is_ascend(product) && product < Product::k950; }
// The A3 has the same cores as the A2.
inline bool has_a2_cores(Product product) {
  return product == Product::kA2 || product == Product::kA3;
}
// These products have no bf16, and they always saturate where a value overflows.
inline bool is_before_a2(Product product) {
  return is_before_950(product) && !has_a2_cores(product);
}

// The name is the answer of aclrtGetSocName().
Product product_of(std::string_view soc_name);

// This says why the operator's page does not allow the case's dtypes together.
OptionalError type_mismatch(const Case& test_case);
// This says why the case must not be tried: the product accepts it, and then faults.
OptionalError known_crash(const Case& test_case, Product product);
// This says why the product may refuse the case.
OptionalError exemption(const Case& test_case, Product product);

// Ascend is known to refuse some valid cases with an inner error, 561xxx.
bool may_give_inner_error(const Case& test_case, Product product);
// The backend must have the entry point.
bool is_held_to(const Op& op, Product product);
// The vendor's current page for an operator leaves out some known Ascend products.
bool is_documented_to_lack(const Op& op, Product product);
// A product is known to compute some cases less exactly than `formula` allows.
bool grants_native(const Case& test_case, Product product);

}  // namespace opgauge
