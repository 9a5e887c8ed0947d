#pragma once

#include <string_view>
#include <vector>

#include "ops/op.h"

namespace opgauge {

// The operators that one command knows.
class Catalogue {
 public:
  const std::vector<Op>& ops() const { return all_ops(); }
  const Op* find(std::string_view name) const { return find_op(name); }
};

}  // namespace opgauge
