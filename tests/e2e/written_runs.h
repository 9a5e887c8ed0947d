// A test writes the figures of these runs itself, so that no verdict depends on a clock.
#pragma once

#include <fmt/format.h>

#include "e2e/tool.h"
#include "formats/csv.h"
#include "store/record.h"

namespace e2e {

using WrittenRow = std::map<std::string, std::string>;
using WrittenRows = std::vector<WrittenRow>;

inline WrittenRow untimed(const std::string& id, const std::string& verdict,
                          WrittenRow cells = {}) {
  cells.insert({{"case_id", id},
                {"verdict", verdict},
                {"backend", "cpu"},
                {"host", "node"},
                {"device", "0"},
                {"device_name", "card"},
                {"seed", "1"},
                {"replay", "true"}});
  return cells;
}

// The row has five rounds within 1% of `time`. `cells` replace the usual ones.
inline WrittenRow timed(const std::string& id, double time, WrittenRow cells = {}) {
  cells.insert({{"median_us", fmt::format("{}", time)},
                {"rounds_us", fmt::format("{0} {1} {0} {2} {0}", time, time * 1.01, time * 0.99)},
                {"max_ulp", "0.5"},
                {"digest", "0x1"},
                {"threads", "2"},
                {"cache", "cold"},
                {"roof_gbps", "20"}});
  return untimed(id, "pass", cells);
}

inline std::string results_csv(WrittenRows rows) {
  std::vector<std::string> names;
  for (const opgauge::Column& column : opgauge::columns()) names.emplace_back(column.name);
  std::string text = opgauge::format_csv(names);
  for (WrittenRow& row : rows) {
    std::vector<std::string> cells;
    cells.reserve(names.size());
    for (const std::string& name : names) cells.push_back(row[name]);
    text += opgauge::format_csv(cells);
  }
  return text;
}

}  // namespace e2e
