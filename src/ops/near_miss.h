#pragma once

#include <string>
#include <vector>

#include "formats/elf_symbols.h"

namespace opgauge {

// A NearMiss is a function that seems meant as a phase of an entry point, but that no caller finds.
struct NearMiss {
  std::string hint;
  bool may_be_another_operator;  // aclnnSin beside aclnnSinc is an example.
};

// This finds at most one near miss for each phase of `symbol` that is not exported. The function is
// mangled, hidden, or misspelt in its letter case, its underscores, one slip, or its ending.
std::vector<NearMiss> find_near_misses(const std::vector<FunctionSymbol>& functions,
                                       const std::string& symbol,
                                       const std::vector<std::string>& known_symbols);

}  // namespace opgauge
