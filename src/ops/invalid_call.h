#pragma once

#include <string>
#include <vector>

#include "ops/raw_argument.h"

namespace opgauge {

// A valid case, spoilt in one way that a library must refuse.
struct InvalidCall {
  std::string name;  // null:self, dtype:out:int8...
  int status;
  std::vector<RawArgument> arguments;
  bool is_ours = false;  // the vendor documents no such check
  bool null_size = false;
  bool null_executor = false;
  bool launches_null = false;  // phase 2, with no executor
};

// All that follow from the operator's description. Those that concern shapes need a case whose
// tensors have one shape, which is not empty and has a last size of 2 or more.
std::vector<InvalidCall> invalid_calls_of(const Case& test_case);

// The one that the case names.
InvalidCall find_invalid_call(const Case& test_case);

// Whether the product is known to answer the case's misuse with this status instead.
bool is_tolerated(const Case& test_case, Product product, int status);

}  // namespace opgauge
