#include "model/import_source.h"

#include <fmt/format.h>

#include <array>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum Product;

// The names are folded. As a short name Ascend910B means an A2, though as a full SoC name it does
// not.
constexpr std::array<std::pair<std::string_view, Product>, 7> kShortNames = {{
    {"ascend910", k910},
    {"ascend910b", kA2},
    {"ascend91093", kA3},
    {"ascend91095", k950},
    {"ascend950", k950},
    {"ascend310p", k310P},
    {"ascend310b", k310B},
}};

// A series also matches the contract, so that --contract lets any backend stand in for a product.
bool names(std::string_view series, const BackendInfo& backend) {
  const std::string folded = fold_name(series);
  for (const auto& [name, product] : kShortNames) {
    if (name == folded) return product == backend.contract;
  }
  return folded == fold_name(backend.soc);
}

bool admits(const std::vector<std::string>& soc_series, const BackendInfo& backend) {
  bool has_inclusions = false;
  bool is_included = false;
  for (const std::string& series : soc_series) {
    if (series.starts_with('-')) {
      if (names(series.substr(1), backend)) return false;
    } else {
      has_inclusions = true;
      is_included |= names(series, backend);
    }
  }
  return is_included || !has_inclusions;
}

}  // namespace

std::optional<std::string> ImportSource::skip_reason(const BackendInfo& backend) const {
  if (obstacle) return fmt::format("{}: {}", place.text(), *obstacle);
  if (admits(soc_series, backend)) return std::nullopt;
  return fmt::format("{}: soc_series {} leaves out {}", place.text(), quote(join(soc_series, " ")),
                     backend.soc);
}

}  // namespace opgauge
