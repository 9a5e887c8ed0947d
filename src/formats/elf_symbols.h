#pragma once

#include <string>
#include <vector>

namespace opgauge {

struct FunctionSymbol {
  std::string name;  // as in the source, without its scope or its parameters
  bool is_exported;
  bool is_mangled = false;
  bool is_scoped = false;  // by a class or a namespace
};

// The functions that a shared library defines itself, with the hidden ones unless it is stripped.
// A file that cannot be read as one has none.
std::vector<FunctionSymbol> read_functions(const std::string& library);

}  // namespace opgauge
