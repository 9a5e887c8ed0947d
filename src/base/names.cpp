#include "base/names.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace opgauge {
namespace {

bool is_filler(char c) { return c == '_' || c == '-' || c == ' ' || c == '\t'; }

// Swapping two neighbours counts as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string fold_name(std::string_view name) {
  std::string folded = lower(name);
  std::erase_if(folded, is_filler);
  return folded;
}

bool is_same_name(std::string_view a, std::string_view b) {
  for (size_t i = 0, j = 0;; ++i, ++j) {
    while (i < a.size() && is_filler(a[i])) ++i;
    while (j < b.size() && is_filler(b[j])) ++j;
    if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
    if (lower(a[i]) != lower(b[j])) return false;
  }
}

bool is_remark(std::string_view key) {
  std::string name = replace_all(fold_name(key), ".", "");
  if (name.ends_with('s')) name.pop_back();
  return key.starts_with("x-") || name == "name" || name == "comment" || name == "note" ||
         name == "remark";
}

ParseError unknown_name(std::string_view what, std::string_view name,
                        const std::vector<std::string>& known) {
  constexpr size_t kLongestName = 64;
  constexpr size_t kFewEnoughToList = 7;
  constexpr size_t kMostToList = 32;  // This limit holds when no name is near.
  const std::string folded = fold_name(name.substr(0, kLongestName));
  const auto distance = [&](const std::string& candidate) -> size_t {
    const std::string other = fold_name(candidate);
    // An abbreviation is as near as one slip.
    const bool is_part =
        folded.size() > 1 && (other.starts_with(folded) || other.ends_with(folded));
    return is_part ? 1 : edit_distance(folded, other);
  };
  // Of names that are equally near, one of the same length is the likeliest.
  const std::string& nearest = *std::ranges::min_element(known, {}, [&](const std::string& other) {
    return std::pair(distance(other), other.size() != name.size());
  });
  const bool is_near = distance(nearest) <= std::max<size_t>(folded.size() / 3, 1);
  std::string message = "unknown " + std::string(what) + " " + quote(name);
  if (known.size() <= (is_near ? kFewEnoughToList : kMostToList))
    message += " (known: " + join(known, ", ") + ")";
  return ParseError{is_near ? message + "; did you mean " + quote(nearest) + "?" : message};
}

}  // namespace opgauge
