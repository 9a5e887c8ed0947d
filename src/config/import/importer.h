#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/import_source.h"
#include "model/tolerance.h"
#include "ops/catalogue.h"
#include "tensor/data_spec.h"

// The readers of TTK and ATK files share this.
namespace opgauge {

struct ImportedRow {
  ImportSource origin;
  std::string case_id{};  // The id is empty if the origin has an obstacle.
  std::optional<Tolerance> tolerance{};
  PythonFunction::Style plugin_level = PythonFunction::Style::kAclnn;
};

// An Importer collects the rows of one file.
class Importer {
 public:
  Importer(const Catalogue& catalogue, uint64_t seed) : catalogue_(catalogue), seed_(seed) {}

  const Catalogue& catalogue() const { return catalogue_; }

  // This is the folder of the row that is being read.
  std::string folder() const { return rows_.back().origin.place.folder(); }

  // Adds a row, for `read` to fill in. A ParseError from `read` becomes the row's obstacle.
  void add(ImportSource origin, const std::function<void(ImportedRow&)>& read);

  // This warns of the row that is being read, unless the row turns out to have an obstacle.
  void warn(std::string message) { row_warnings_.push_back(std::move(message)); }
  void warn(const Place& place, const std::string& message);

  // This draws one element, which depends on the seed, the row's name and the row's earlier draws.
  // The value has just enough digits to tell it from its neighbours in the type.
  Number draw(const DataSpec& data, DType dtype);

  // This logs the warnings, each once.
  std::vector<ImportedRow> finish() &&;

 private:
  struct Warning {
    Place first_place;
    int64_t count;
  };

  const Catalogue& catalogue_;
  uint64_t seed_;
  uint64_t stream_ = 0;
  std::vector<ImportedRow> rows_;
  std::vector<std::string> row_warnings_;
  std::map<std::string, Warning> warnings_;
};

// This runs `parse`, and puts the name of a column or key before any ParseError.
template <class Parse>
auto parse_under(std::string_view name, Parse parse) {
  try {
    return parse();
  } catch (const ParseError& error) {
    throw ParseError(std::string(name) + ": " + error.what());
  }
}

}  // namespace opgauge
