#pragma once

#include <string>
#include <vector>

#include "ops/case.h"

namespace opgauge {

// An InvalidCall is a valid case that is corrupted in one way, so that a library must refuse it.
struct InvalidCall {
  std::string name;  // A name reads null:self or dtype:out:int8.
  int status;
  std::vector<RawArgument> arguments;
  bool is_ours = false;  // The vendor documents no such check.
  bool null_size = false;
  bool null_executor = false;
  bool launches_null = false;  // Phase 2 is called with no executor.
};

// This lists every invalid call that follows from the operator's definition. The calls with bad
// shapes need a case whose tensors have one shape, which is not empty and has a last size of 2 or
// more.
std::vector<InvalidCall> invalid_calls_of(const Case& test_case);

// This gives the invalid call that the case names.
InvalidCall find_invalid_call(const Case& test_case);

// For these operators, each invalid call has a known status. Any other may refuse with any error.
bool has_documented_refusals(const Op& op);

// A product may be known to answer the case's invalid call with this status instead.
bool is_tolerated(const Case& test_case, Product product, int status);

}  // namespace opgauge
