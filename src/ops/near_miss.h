#pragma once

#include <string>
#include <vector>

#include "formats/elf_symbols.h"

namespace opgauge {

// A function that seems meant as a phase of an entry point, but that no caller would find.
struct NearMiss {
  std::string hint;
  bool may_be_another_operator;  // as aclnnSin is, beside aclnnSinc
};

// At most one for each phase of `symbol` that `functions` do not export. It is mangled, hidden, or
// misspelt: in its letter case, in its underscores, by one slip, or in the ending for its phase.
std::vector<NearMiss> find_near_misses(const std::vector<FunctionSymbol>& functions,
                                       const std::string& symbol);

}  // namespace opgauge
