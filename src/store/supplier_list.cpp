#include "store/supplier_list.h"

#include <fmt/format.h>

#include "base/text.h"

namespace opgauge {

SymbolsByFile group_by_supplier(const FileBySymbol& entry_points,
                                const std::set<std::string>& ran) {
  SymbolsByFile suppliers;
  for (const auto& [symbol, file] : entry_points) {
    if (ran.contains(symbol)) suppliers[file].push_back(symbol);
  }
  return suppliers;
}

std::string list_suppliers(const SymbolsByFile& suppliers) {
  constexpr size_t kMostToName = 3;
  std::vector<std::string> parts;
  for (const auto& [file, symbols] : suppliers) {
    const std::string what = symbols.size() <= kMostToName
                                 ? join(symbols, ", ")
                                 : fmt::format("{} entry points", symbols.size());
    parts.push_back(fmt::format("{} from {}", what, printable(file)));
  }
  return join(parts, "; ");
}

}  // namespace opgauge
