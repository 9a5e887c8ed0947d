#include "compare/build_gate.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace opgauge {
namespace {

std::string describe(const CaseChange& test) {
  std::string detail = test.detail;
  if (test.finding == Finding::kSlower) {
    detail = fmt::format("{:.2f}x the time, between {:.2f}x and {:.2f}x", test.change->ratio,
                         test.change->low.value(), test.change->high.value());
  }
  return fmt::format("{} on {}: {}: {}", test.case_id, test.backend, kFindingNames[test.finding],
                     detail);
}

}  // namespace

BuildGate::BuildGate(const std::vector<BackendRecord>& backends, Gating gating,
                     const GateRules& rules)
    : rules_(rules), comparer_(rules, Comparer::Rounds::kPaired) {
  std::vector<std::string> titles;
  for (size_t now = 0; gating != Gating::kOff && now < backends.size(); ++now) {
    const auto is_rival = [&](const BackendRecord& other) {
      return other.device == backends[now].device &&
             (gating == Gating::kOn || other.info.soc == backends[now].info.soc);
    };
    const auto base =
        static_cast<size_t>(std::ranges::find_if(backends, is_rival) - backends.begin());
    if (base == now) continue;
    pairs_.push_back({base, now});
    titles.push_back(backends[now].label + " against " + backends[base].label);
  }
  title_ = join(titles, ", ");
}

void BuildGate::add_case(std::span<const Record> records) {
  for (const auto [base, now] : pairs_) comparer_.add(&records[base], &records[now]);
}

std::string BuildGate::conclude(Summary& summary) const {
  constexpr size_t kMostListed = 20;
  if (pairs_.empty()) return "";
  const Comparison comparison = comparer_.finish();
  std::string text = fmt::format("{}: {}\n", title_, comparison.summary.front());
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("  warning: {}\n", warning);
  for (size_t i = 0; i < std::min(comparison.cases.size(), kMostListed); ++i) {
    if (is_regression(comparison.cases[i].finding))
      text += fmt::format("  {}\n", describe(comparison.cases[i]));
  }
  for (const std::string& objection : comparison.objections) {
    summary.add_regression(fmt::format("{}: {}", title_, objection));
  }
  return text;
}

}  // namespace opgauge
