#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/comparison_table.h"

namespace opgauge {

// The top of a page is plain HTML, which shows even where a CI server forbids scripts.
struct PageTop {
  std::string title;
  // A history has no verdict.
  std::optional<bool> passed;
  std::vector<std::string> errors;
  std::vector<std::string> summary;
  std::vector<std::string> warnings;
  Facts facts;
};

// A page is its opening, its rows and its closing. The rows come before all that is shown, so that
// they can be written while the verdict is still open. Scripts draw the charts and the table.
class PageWriter {
 public:
  static std::string opening(std::string_view title, const std::vector<TableColumn>& columns);

  // A row is a JSON array. A cell that repeats the one above it is written as 0.
  std::string row(RowCells cells);

  // The script is `constants`, then the files that every page needs, then the named `scripts`.
  static std::string closing(const PageTop& top, std::initializer_list<std::string_view> scripts,
                             const std::string& constants = "");

 private:
  RowCells above_;
};

// The result is the inside of a description list.
std::string fact_items(const Facts& facts);

// Any bytes become a JSON string that cannot end the script element around it.
std::string script_string(std::string_view text);

// Any bytes become the text of an element or of a quoted attribute, in HTML or XML. Line ends are
// the only control characters that stay.
std::string escape_markup(std::string_view text);

}  // namespace opgauge
