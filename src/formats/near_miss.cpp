#include "formats/near_miss.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr std::string_view kPhaseOneEnding = "GetWorkspaceSize";

// A slip is a letter that is added, lost or changed, or two neighbours that are swapped. A digit
// marks a version, and is no slip.
bool is_within_one_slip(std::string_view typed, std::string_view meant) {
  while (!typed.empty() && !meant.empty() && typed.front() == meant.front()) {
    typed.remove_prefix(1);
    meant.remove_prefix(1);
  }
  while (!typed.empty() && !meant.empty() && typed.back() == meant.back()) {
    typed.remove_suffix(1);
    meant.remove_suffix(1);
  }
  if (typed.size() == 2 && meant.size() == 2) return typed[0] == meant[1] && typed[1] == meant[0];
  const bool adds_a_digit = meant.empty() && typed.find_first_of("0123456789") == 0;
  return typed.size() <= 1 && meant.size() <= 1 && !adds_a_digit;
}

std::string without_ending(const std::string& name) {
  return name.substr(0, name.find(kPhaseOneEnding));
}

class NearMissSearch {
 public:
  NearMissSearch(const std::vector<FunctionSymbol>& functions, const std::string& symbol,
                 const std::vector<std::string>& known_symbols)
      : functions_(functions), symbol_(symbol), known_symbols_(known_symbols) {}

  std::optional<std::string> for_phase(const std::string& wanted) const {
    if (exports(wanted)) return std::nullopt;
    for (const FunctionSymbol& function : functions_) {
      if (function.name == wanted || is_misspelt(function, wanted))
        return describe(function, wanted);
    }
    return std::nullopt;
  }

 private:
  bool exports(const std::string& name) const {
    return std::ranges::any_of(functions_, [&](const FunctionSymbol& function) {
      return function.is_exported && !function.is_mangled && function.name == name;
    });
  }

  bool is_misspelt(const FunctionSymbol& function, const std::string& wanted) const {
    if (function.is_scoped) return false;
    const std::string typed = fold_name(function.name);
    const bool is_near = is_within_one_slip(typed, fold_name(wanted)) ||
                         (function.is_exported && has_wrong_ending(function.name, wanted));
    if (!is_near) return false;
    return std::ranges::count(known_symbols_, without_ending(function.name)) == 0;
  }

  // Examples are aclnnSincGetWorkspace, and aclnnSincRun beside a phase 1 that has the right name.
  bool has_wrong_ending(const std::string& name, const std::string& wanted) const {
    const std::string typed = fold_name(name);
    const std::string stem = fold_name(symbol_);
    if (!typed.starts_with(stem)) return false;
    if (wanted != symbol_)
      return typed.starts_with(stem + "getwork") || typed.starts_with(stem + "work");
    return typed.find("work") == std::string::npos &&
           exports(symbol_ + std::string(kPhaseOneEnding)) &&
           !exports(name + std::string(kPhaseOneEnding));
  }

  static std::string describe(const FunctionSymbol& function, const std::string& wanted) {
    if (function.name != wanted) {
      return fmt::format("it has {}, which may be {} misspelt", quote(function.name), wanted);
    }
    if (function.is_mangled) {
      return fmt::format("its {} has a C++-mangled name, and needs extern \"C\"{}", wanted,
                         function.is_exported ? "" : " and default visibility");
    }
    return fmt::format("its {} is not exported, and needs default visibility", wanted);
  }

  const std::vector<FunctionSymbol>& functions_;
  const std::string& symbol_;
  const std::vector<std::string>& known_symbols_;
};

}  // namespace

std::vector<std::string> find_near_misses(const std::vector<FunctionSymbol>& functions,
                                          const std::string& symbol,
                                          const std::vector<std::string>& known_symbols) {
  const NearMissSearch search(functions, symbol, known_symbols);
  std::vector<std::string> misses;
  for (const std::string& wanted : {symbol + std::string(kPhaseOneEnding), symbol}) {
    if (std::optional<std::string> miss = search.for_phase(wanted))
      misses.push_back(std::move(*miss));
  }
  return misses;
}

}  // namespace opgauge
