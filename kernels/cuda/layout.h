// What the host works out from a plan's shape and strides before a launch.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/plan.h"
#include "cuda/walk.h"

namespace aclnn::cuda {

// Few enough for 32-bit indexes, and for one grid even at a block for each element.
constexpr int64_t kMaxPieceElements = int64_t{1} << 30;

constexpr int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }

// Consecutive elements of a larger plan, from row-major index `first` on.
struct Piece {
  Plan plan;
  int64_t first;
};

// Cuts a plan into launches. If the plan has packed rows, so has each piece.
std::vector<Piece> split(const Plan& plan, int64_t max_elements = kMaxPieceElements);

ByteStrides byte_strides(const Plan& plan, int dim);

// Cells span `columns` elements of the last dimension and `rows` of the one before. Those at the
// far edges may be partial.
Walk make_walk(const Plan& plan, int64_t columns = 1, int64_t rows = 1);

bool has_dtypes(const Plan& plan, aclDataType inputs, aclDataType out);

// Whether every run of `width` elements along `dim`, counted from its start, is one aligned access.
bool packs_along(const Plan& plan, const Operand& operand, int dim, int width);

// Whether the rows of `operand` are such runs, or repeat one element.
bool packs_or_repeats(const Plan& plan, const Operand& operand, int width);

// Whether all operands can move in packs. Only a plan of one row may have elements left over.
bool has_packed_rows(const Plan& plan, int width);

// Whether `input` is contiguous along the last dimension but one, and not along the last.
bool is_transposed(const Plan& plan, const Operand& input);

// The plan with its dimensions reordered so that an input is transposed, if tiles would pay.
std::optional<Plan> arrange_for_tiles(const Plan& plan);

}  // namespace aclnn::cuda
