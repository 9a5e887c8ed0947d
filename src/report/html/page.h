#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "model/comparison_table.h"

// A page is its opening, its rows, and its closing. The rows come before all that is shown, so that
// they can be written while the verdict is still open. Scripts draw the charts and the table.
namespace opgauge {

std::string page_opening(std::string_view title,
                         const std::vector<ComparisonTable::Column>& columns);

// The rows as JSON arrays. A cell that repeats the one above it is written as 0.
class PageRows {
 public:
  std::string encode(std::vector<std::string> cells);

 private:
  std::vector<std::string> above_;
};

// Plain HTML, which shows even where a CI server forbids scripts.
struct PageTop {
  std::string title;
  bool passed;
  std::vector<std::string> errors;
  std::vector<std::string> summary;
  std::vector<std::string> warnings;
  std::vector<std::pair<std::string, std::string>> facts;
};

// The scripts that every page needs, and then these files of html/assets.
std::string page_scripts(std::initializer_list<std::string_view> names);

std::string page_closing(const PageTop& top, const std::string& code);

}  // namespace opgauge
