#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/csv.h"
#include "formats/node.h"

namespace opgauge {

inline constexpr const char* kInputRanges = "input_data_ranges";

// A TtkRow gives the cells of one row by column. A missing cell is blank.
class TtkRow {
 public:
  using Columns = std::map<std::string, size_t, std::less<>>;

  TtkRow(const Columns& columns, const CsvRow& row) : columns_(columns), row_(row) {}

  // A blank cell takes the text of the column's fallback, if the column has one.
  std::string_view text(std::string_view column) const;
  Node literal(std::string_view column) const;

  // This reads a cell whose entries are single values: ('a', 'b'), or just 'a'.
  std::vector<Node> values(std::string_view column) const;

  // This reads a cell whose entries are tuples: ((1, 2), (3, 4)), or just (1, 2).
  std::vector<Node> tuples(std::string_view column) const;

 private:
  const Columns& columns_;
  const CsvRow& row_;
};

// This makes `count` entries. One entry applies to all, and several are padded with None.
std::vector<Node> spread(std::vector<Node> entries, size_t count, std::string_view column);

// This throws ParseError.
void require_count(std::string_view column, size_t found, size_t wanted);

}  // namespace opgauge
