#include "analysis/build_gate.h"

#include <fmt/format.h>

#include "base/text.h"

namespace opgauge {

void BuildGate::add_case(std::span<const Record> records) {
  for (const auto [base, now] : pairs_) comparer_.add_paired(&records[base], &records[now]);
}

std::string BuildGate::conclude(Manifest& manifest) const {
  if (pairs_.empty()) return "";
  std::vector<std::string> titles;
  titles.reserve(pairs_.size());
  for (const auto [base, now] : pairs_) {
    titles.push_back(
        printable(manifest.backends.at(now).name + " against " + manifest.backends.at(base).name));
  }
  const std::string title = join(titles, ", ");
  const Comparison comparison = Comparer(comparer_).finish();
  std::string text = fmt::format("{}: {}\n", title, comparison.summary.front());
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("  warning: {}\n", warning);
  std::vector<std::string>& regressions = manifest.regressions.emplace();
  for (const std::string& error : comparison.errors)
    regressions.push_back(fmt::format("{}: {}", title, error));
  return text + comparison.regressions_text();
}

}  // namespace opgauge
