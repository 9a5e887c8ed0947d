#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/terminal.h"
#include "report/table_writers.h"

namespace opgauge {

// A TableView holds the flags that shape standard output. No file of a folder heeds them.
struct TableView {
  Format format = Format::kTable;
  // The name `all` stands for the usual columns.
  std::vector<std::string> columns{};
  // A name that starts with '-' sorts from the largest down.
  std::vector<std::string> sort{};
  bool has_header = true;
  bool is_quiet = false;
  // Only an excerpt is fitted to this width.
  size_t width = kUnlimitedWidth;

  // An excerpt is for people: the tool chooses its columns, and may leave dull rows out.
  bool is_an_excerpt() const {
    return columns.empty() && (format == Format::kTable || format == Format::kMarkdown);
  }
};

// A RowOrder is the order of --sort. Empty cells come last, whatever the direction.
class RowOrder {
 public:
  // An unknown name throws InputError.
  RowOrder(const std::vector<std::string>& names, const std::vector<TableColumn>& columns);

  bool is_set() const { return !keys_.empty(); }

  // Rows are compared by their keys, so that a row need not be kept whole until it is sorted.
  RowCells key_of(const RowCells& cells) const;
  bool operator()(const RowCells& key, const RowCells& other) const;

 private:
  struct SortKey {
    size_t column;
    bool is_number;
    bool is_descending;
  };
  std::vector<SortKey> keys_;
};

// A ViewWriter gives every row of a table as a view asks. It holds rows back only to sort or align.
class ViewWriter {
 public:
  // The first `usual` columns are shown if the view names none. An unknown name throws InputError.
  ViewWriter(const TableView& view, const std::vector<TableColumn>& columns, size_t usual,
             DataWriter::JsonStyle style = DataWriter::JsonStyle::kSpaced);

  bool streams() const { return writer_ && !order_.is_set(); }

  std::string opening() const;
  std::string row(const RowCells& cells);
  std::string closing();

 private:
  struct HeldRow {
    RowCells key;
    RowCells cells;
  };

  TableView view_;
  RowOrder order_;
  std::vector<size_t> places_;
  std::vector<TableColumn> chosen_;
  std::optional<DataWriter> writer_;
  std::vector<HeldRow> held_;
};

// The format is a terminal's table or Markdown. A table with no rows has no header either.
std::string table_for_people(const TableView& view, const std::vector<TableColumn>& columns,
                             const std::vector<RowCells>& rows);

}  // namespace opgauge
