#include "analysis/build_gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace opgauge {
namespace {

std::string describe(const CaseChange& change) {
  std::string detail = change.detail;
  if (change.finding == Finding::kSlower) {
    detail = fmt::format("{:.2f}x the time, between {:.2f}x and {:.2f}x", change.speed->ratio,
                         change.speed->low.value(), change.speed->high.value());
  }
  return fmt::format("{} on {}: {}: {}", change.case_id, change.backend,
                     kFindingNames[change.finding], detail);
}

}  // namespace

void BuildGate::add_case(std::span<const Record> records) {
  for (const auto [base, now] : pairs_) comparer_.add(&records[base], &records[now]);
}

std::string BuildGate::conclude(Summary& summary) const {
  constexpr size_t kMostListed = 20;
  if (pairs_.empty()) return "";
  std::vector<std::string> titles;
  titles.reserve(pairs_.size());
  for (const auto [base, now] : pairs_) {
    titles.push_back(summary.backends().at(now).label + " against " +
                     summary.backends().at(base).label);
  }
  const std::string title = join(titles, ", ");
  const Comparison comparison = comparer_.finish();
  std::string text = fmt::format("{}: {}\n", title, comparison.summary.front());
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("  warning: {}\n", warning);
  for (size_t i = 0; i < std::min(comparison.cases.size(), kMostListed); ++i) {
    if (is_regression(comparison.cases[i].finding))
      text += fmt::format("  {}\n", describe(comparison.cases[i]));
  }
  for (const std::string& error : comparison.errors) {
    summary.add_regression(fmt::format("{}: {}", title, error));
  }
  return text;
}

}  // namespace opgauge
