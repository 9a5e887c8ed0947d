#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

using Shape = std::vector<int64_t>;

inline constexpr size_t kMaxRank = 8;

// Far past any memory, yet low enough that no byte count overflows.
inline constexpr int64_t kMaxElements = int64_t{1} << 56;

int64_t element_count(const Shape& shape);

// Whether the product of the nonzero sizes is within kMaxElements.
bool is_countable(const Shape& shape);

// NumPy's rule.
std::optional<Shape> broadcast(const Shape& a, const Shape& b);

// "4x2"; rank 0 is "scalar".
std::string format_shape(const Shape& shape);

// "[3 1]": the coordinates of the element with this row-major index.
std::string format_index(const Shape& shape, int64_t index);

// Reads a size, a range that doubles ("2^10..2^24"), or one with a step ("1..70:3").
std::vector<int64_t> parse_sizes(std::string_view text);

// Reads 4x2, 4*2, [4, 2], (8,), [] or scalar. Ranges of sizes give every combination.
std::vector<Shape> parse_shapes(std::string_view text);

// How many that gives, without making them.
int64_t count_shapes(std::string_view text);

}  // namespace opgauge
