#pragma once

#include <string>
#include <vector>

#include "formats/elf_symbols.h"

namespace opgauge {

// A near miss is a function that seems meant as a phase of `symbol`, but that no caller finds. It
// is mangled, hidden, or misspelt in its letter case, its underscores, one slip, or its ending.
// This describes at most one for each phase that is not exported. A known symbol is never a near
// miss.
std::vector<std::string> find_near_misses(const std::vector<FunctionSymbol>& functions,
                                          const std::string& symbol,
                                          const std::vector<std::string>& known_symbols);

}  // namespace opgauge
