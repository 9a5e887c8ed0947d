#pragma once

#include <string>
#include <string_view>

// A spreadsheet may save a number as 1.00E-08, 0,25 or 1,048,576.
namespace opgauge {

enum class DecimalMark { kUnknown, kPoint, kComma };

// The mark is unknown if the text has none, or may be a whole number in groups, as 1,024 may.
DecimalMark decimal_mark_shown_by(std::string_view text);

// The result is spelt as results.csv spells numbers. `mark` is what the rest of the file shows.
// Text that is no number, or that could be two different numbers, throws ParseError.
std::string normalise_number(std::string_view text, DecimalMark mark);

}  // namespace opgauge
