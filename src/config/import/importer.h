#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/import_source.h"
#include "model/tolerance.h"
#include "tensor/data_spec.h"

// What the readers of TTK and ATK files have in common.
namespace opgauge {

struct ImportedRow {
  ImportSource origin;
  std::string case_id{};  // empty if the origin has an obstacle
  std::optional<Tolerance> tolerance{};
};

// Collects the rows of one file.
class Importer {
 public:
  explicit Importer(uint64_t seed) : seed_(seed) {}

  // Adds a row, for `read` to fill in. A ParseError from that becomes the row's obstacle.
  void add(ImportSource origin, const std::function<void(ImportedRow&)>& read);

  // Warns of the row that is being read, unless that turns out to have an obstacle.
  void warn(std::string message) { row_warnings_.push_back(std::move(message)); }
  void warn(const Place& place, const std::string& message);

  // One element of such data. It depends on the seed, the row's name and the draws before it in
  // that row. It has as few digits as tell it from its neighbours in the type.
  Number draw(const DataSpec& data, DType dtype);

  // Logs the warnings, each once.
  std::vector<ImportedRow> finish() &&;

 private:
  struct Warning {
    Place first_place;
    int64_t count;
  };

  uint64_t seed_;
  uint64_t stream_ = 0;
  std::vector<ImportedRow> rows_;
  std::vector<std::string> row_warnings_;
  std::map<std::string, Warning> warnings_;
};

// Runs `parse`, and puts the name of a column or key before any ParseError.
template <class Parse>
auto parse_under(std::string_view name, Parse parse) {
  try {
    return parse();
  } catch (const ParseError& error) {
    throw ParseError(std::string(name) + ": " + error.what());
  }
}

}  // namespace opgauge
