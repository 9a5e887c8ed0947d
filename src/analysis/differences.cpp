#include "analysis/differences.h"

#include <fmt/format.h>

#include <array>

#include "base/plural.h"

namespace opgauge {

void Differences::add(const Record& a, const Record& b) {
  static constexpr std::array<std::pair<const char*, const char*>, 5> kSubjects = {
      {{"device_name", "the device"},
       {"threads", "the number of threads"},
       {"cache", "the cache mode"},
       {"tolerance", "the tolerance"},
       {"seed", "the seed"}}};
  for (const auto& [column, subject] : kSubjects) {
    if (a[column].empty() || b[column].empty() || a[column] == b[column]) continue;
    Difference& difference = by_subject_[subject];
    if (difference.rows++ == 0) difference.example = a[column] + " against " + b[column];
  }
}

std::vector<std::string> Differences::warnings() const {
  std::vector<std::string> lines;
  lines.reserve(by_subject_.size());
  for (const auto& [subject, difference] : by_subject_) {
    lines.push_back(fmt::format("{} differs in {}: {}", subject, counted(difference.rows, "row"),
                                difference.example));
  }
  return lines;
}

}  // namespace opgauge
