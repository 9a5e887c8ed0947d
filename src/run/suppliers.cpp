#include "run/suppliers.h"

#include <fmt/format.h>

#include <functional>
#include <vector>

#include "base/text.h"
#include "ops/near_miss.h"
#include "store/supplier_list.h"

namespace opgauge {
namespace {

std::optional<std::string> fault_of_library(const std::string& library,
                                            const SymbolsByFile& suppliers) {
  constexpr size_t kMostHints = 4;
  const bool supplied_any = suppliers.contains(library);
  const std::vector<FunctionSymbol> functions = read_functions(library);
  SymbolsByFile misnamed;
  std::vector<std::string> hints;
  for (const auto& [file, symbols] : suppliers) {
    for (const std::string& symbol : symbols) {
      std::vector<NearMiss> misses = find_near_misses(functions, symbol);
      if (supplied_any) std::erase_if(misses, std::mem_fn(&NearMiss::may_be_another_operator));
      if (misses.empty()) continue;
      misnamed[file == library ? "a library that it links to" : file].push_back(
          file == library ? "one phase of " + symbol : symbol);
      for (const NearMiss& miss : misses) {
        if (hints.size() < kMostHints) hints.push_back(miss.hint);
      }
    }
  }
  if (supplied_any && misnamed.empty()) return std::nullopt;
  hints.emplace_back("if it leaves that to other libraries on purpose, pass --allow-linked-ops");
  return fmt::format("{} {}: the run took {}; {}", printable(library),
                     supplied_any ? "did not supply all that it seems meant to"
                                  : "supplied none of the entry points that ran",
                     list_suppliers(supplied_any ? misnamed : suppliers), join(hints, "; "));
}

}  // namespace

std::optional<std::string> supplier_fault(const RemoteBackend& backend,
                                          const std::set<std::string>& ran) {
  const SymbolsByFile suppliers = group_by_supplier(backend.info().entry_points, ran);
  if (suppliers.empty() || backend.options().allows_linked_ops) return std::nullopt;
  for (const std::string& library : backend.files().named) {
    if (auto fault = fault_of_library(library, suppliers)) return fault;
  }
  return std::nullopt;
}

}  // namespace opgauge
