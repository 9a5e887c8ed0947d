#include "report/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace opgauge {
namespace {

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string figure(std::optional<double> value, std::string_view unit) {
  if (!value) return "";
  const double size = std::abs(*value);
  if (size >= 1e7 || !std::isfinite(size)) return fmt::format("{:.2g}{}", *value, unit);
  const int decimals = size >= 100 ? 0 : (size >= 10 ? 1 : 2);
  return fmt::format("{:.{}f}{}", *value, decimals, unit);
}

std::vector<std::string> align_columns(const std::vector<std::vector<std::string>>& lines,
                                       const std::vector<bool>& right) {
  // A longer cell pushes its own line along, and leaves the others narrow.
  constexpr size_t kWidest = 64;
  std::vector<size_t> widths(right.size());
  for (size_t line = lines.size(); line-- > 0;) {
    for (size_t i = 0; i < lines[line].size(); ++i) {
      // A heading counts only where something stands below it.
      if (line > 0 || widths[i] > 0)
        widths[i] = std::clamp(width_of(lines[line][i]), widths[i], kWidest);
    }
  }
  std::vector<std::string> result;
  for (const std::vector<std::string>& cells : lines) {
    std::string& line = result.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - std::min(widths[i], width_of(cells[i])), ' ');
      line += (right[i] ? padding + cells[i] : cells[i] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return result;
}

}  // namespace opgauge
