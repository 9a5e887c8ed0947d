#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

inline constexpr size_t kUnlimitedWidth = SIZE_MAX;

// The variable COLUMNS overrides the terminal. A pipe or a file has no limit.
size_t terminal_width(int descriptor);

// A Chinese character takes two columns, and a combining accent takes none.
size_t display_width(std::string_view text);

// No line is wider than `width`. A line ends at a space if it can, or else after one of "/,_".
std::vector<std::string> wrap_cell(std::string_view text, size_t width);

// Each long line is broken at spaces only, so that a path or a case id can still be copied. The
// rest of the line is indented by two more spaces.
std::string wrap_text(std::string_view text, size_t width);

}  // namespace opgauge
