#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/import/importer.h"
#include "config/known_failures.h"
#include "config/sweep.h"
#include "formats/csv.h"
#include "formats/encoding.h"

namespace opgauge {

using SweepVisitor = std::function<void(Sweep)>;

struct ConfigFile {
  std::string path;
  std::string text;
  // The definitions in the file declare these operators.
  std::vector<const Op*> declared{};
  // A file that has this list needs no sweep.
  std::optional<std::vector<KnownFailure>> known_failures{};
};

// This reads a config, and adds the operators that it defines to the catalogue. The path "-" is
// standard input, and the folder of a dump stands for the config in it.
ConfigFile load_config(const std::string& path, const Encoding& encoding, Catalogue& catalogue);
// This does the same for a file that must define an operator. Any sweeps in it are ignored. A
// header or a package stands for what `init` writes for it.
std::vector<const Op*> load_operators(const std::string& path, const Encoding& encoding,
                                      Catalogue& catalogue);

// This visits each sweep of a config as it is read. A TTK or ATK file has rows and no sweeps, and
// its rows are returned. The seed decides the values that an imported row leaves to chance.
std::vector<ImportedRow> read_config(const ConfigFile& file, const Keys& keys, uint64_t seed,
                                     const SweepVisitor& visit);

// The text is UTF-8, and `source` names it in messages.
void read_yaml_config(const std::string& text, const std::string& source, const Keys& keys,
                      const SweepVisitor& visit);
void read_csv_config(const std::string& text, const std::string& source, const Keys& keys,
                     const SweepVisitor& visit);

// This finds the first line near the top that is a CSV header with an `op` column.
std::optional<CsvHeader> find_config_header(const std::string& text);

}  // namespace opgauge
