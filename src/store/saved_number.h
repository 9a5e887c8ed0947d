#pragma once

#include <string>
#include <string_view>

// Numbers as a spreadsheet saves them: 1.00E-08, 0,25 or 1,048,576.
namespace opgauge {

enum class DecimalMark { kUnknown, kPoint, kComma };

// Unknown if the text has neither mark, or could be a whole number in groups, as 1,024 could.
DecimalMark decimal_mark_shown_by(std::string_view text);

// The number as results.csv spells it, given the mark that the rest of its file shows. Throws
// ParseError if it is none, or could be two.
std::string normalise_number(std::string_view text, DecimalMark mark);

}  // namespace opgauge
