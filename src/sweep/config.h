#pragma once

#include <string>
#include <vector>

#include "sweep/sweep.h"

namespace opgauge {

// Reads a YAML, JSON or CSV file; "-" is standard input. There is at least one sweep.
std::vector<Sweep> read_config(const std::string& path);

// `text` is UTF-8; `source` names it in messages.
std::vector<Sweep> read_yaml_config(const std::string& text, const std::string& source);
std::vector<Sweep> read_csv_config(const std::string& text, const std::string& source);

// Whether some line near the top is a CSV header with an `op` column.
bool has_csv_header(const std::string& text);

}  // namespace opgauge
