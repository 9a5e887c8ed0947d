#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

// Three significant digits or more, and no exponent at ordinary sizes.
std::string figure(std::optional<double> value, std::string_view unit = "");

// Aligns cells in columns: those that `right` marks to the right. Empty columns are left out.
std::vector<std::string> align_columns(const std::vector<std::vector<std::string>>& lines,
                                       const std::vector<bool>& right);

}  // namespace opgauge
