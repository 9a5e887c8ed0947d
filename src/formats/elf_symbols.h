#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace opgauge {

struct FunctionSymbol {
  std::string name;  // The name has no scope and no parameters.
  bool is_exported;
  bool is_mangled = false;
  bool is_scoped = false;  // A class or a namespace scopes it.
};

// This lists the functions that a shared library defines. Hidden functions are listed unless the
// library is stripped. A file that is no library has none.
std::vector<FunctionSymbol> read_functions(const std::string& library);

// The address is one of the file's own. The name is empty if no function is known there.
std::string function_at(const std::string& library, uint64_t address);

}  // namespace opgauge
