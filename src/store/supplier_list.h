#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace opgauge {

using FileBySymbol = std::map<std::string, std::string>;
using SymbolsByFile = std::map<std::string, std::vector<std::string>>;

// `ran` holds entry points such as aclnnSinc. An entry point that the backend lacks is left out.
SymbolsByFile group_by_supplier(const FileBySymbol& entry_points, const std::set<std::string>& ran);

// The text reads "aclnnSinc from /my.so; 31 entry points from /libaclnn_cpu.so".
std::string list_suppliers(const SymbolsByFile& suppliers);

}  // namespace opgauge
