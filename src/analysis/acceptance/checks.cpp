#include "analysis/acceptance/checks.h"

#include <fmt/format.h>

#include <cmath>

namespace opgauge {

void TestedCard::hold(CardCheck check, std::optional<double> figure, std::optional<double> limit,
                      Bound bound) {
  const bool is_a_floor = bound == Bound::kAtLeast;
  if (figure) check.measured = figure_text(*figure);
  if (limit) {
    check.ordered = (is_a_floor ? "at least " : "at most ") + figure_text(*limit);
    check.verdict = !figure ? CheckVerdict::kNotRun
                            : pass_if(is_a_floor ? *figure >= *limit : *figure <= *limit);
  }
  if (figure || limit) add(std::move(check));
}

std::string figure_text(double figure) {
  if (figure == std::trunc(figure)) return fmt::format("{:.0f}", figure);
  const double decimals = std::clamp(3 - std::floor(std::log10(std::abs(figure))), 0.0, 12.0);
  std::string text = fmt::format("{:.{}f}", figure, int(decimals));
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::optional<std::string> commonest(const std::vector<std::string>& values) {
  std::map<std::string_view, size_t> counts;
  size_t most = 0;
  for (const std::string& value : values) most = std::max(most, ++counts[value]);
  std::erase_if(counts, [&](const auto& entry) { return entry.second < most; });
  return counts.size() == 1 ? std::optional(std::string(counts.begin()->first)) : std::nullopt;
}

}  // namespace opgauge
