#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

using Shape = std::vector<int64_t>;

inline constexpr size_t kMaxRank = 8;

// This limit is far past any memory, yet low enough that no byte count overflows.
inline constexpr int64_t kMaxElements = int64_t{1} << 56;

int64_t element_count(const Shape& shape);

// A shape is countable if the product of its nonzero sizes is within kMaxElements.
bool is_countable(const Shape& shape);

// This follows NumPy's rule.
std::optional<Shape> broadcast(const Shape& a, const Shape& b);

// A shape reads "4x2", and rank 0 reads "scalar".
std::string format_shape(const Shape& shape);

// A row-major index becomes coordinates, as in "[3 1]".
std::string format_index(const Shape& shape, int64_t index);

// This reads a size, a range that doubles ("2^10..2^24"), or one with a step ("1..70:3").
std::vector<int64_t> parse_sizes(std::string_view text);

// This reads 4x2, 4*2, [4, 2], (8,), [] or scalar. Ranges of sizes give every combination.
std::vector<Shape> parse_shapes(std::string_view text);

// This counts those shapes without making them.
int64_t count_shapes(std::string_view text);

}  // namespace opgauge
