#pragma once

#include <string>
#include <vector>

#include "ops/raw_argument.h"

namespace opgauge {

// A valid case, spoilt in one way that a library must refuse.
struct Misuse {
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
std::vector<Misuse> misuses_of(const Case& test);

// The one that the case names.
Misuse find_misuse(const Case& test);

// Whether the product is known to answer the case's misuse with this status instead.
bool is_tolerated(const Case& test, Product product, int status);

}  // namespace opgauge
