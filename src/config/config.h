#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/census.h"
#include "config/import/importer.h"
#include "config/sweep.h"
#include "formats/csv.h"
#include "formats/encoding.h"

namespace opgauge {

using SweepVisitor = std::function<void(Sweep)>;

// What a file holds: sweeps, or the rows of a TTK or ATK file.
struct Config {
  // Reads the text anew each time: a million sweeps would take far more memory than it does.
  std::function<void(const SweepVisitor&, const PlainSweepCounter&)> for_each_sweep =
      [](const SweepVisitor&, const PlainSweepCounter&) {};
  std::vector<ImportedRow> rows{};
};

// "-" is standard input. `seed` is for the values that an imported row leaves to chance.
Config read_config(const std::string& path, const Encoding& encoding, uint64_t seed);

// `text` is UTF-8; `source` names it in messages.
void read_yaml_config(const std::string& text, const std::string& source,
                      const SweepVisitor& visit);
void read_csv_config(const std::string& text, const std::string& source, const SweepVisitor& visit,
                     const PlainSweepCounter& count_plain);

// The first line near the top that is a CSV header with an `op` column.
std::optional<CsvHeader> find_config_header(const std::string& text);

}  // namespace opgauge
