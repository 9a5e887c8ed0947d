// The host computes these facts from a plan's shape and strides before a launch.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/plan.h"
#include "cuda/address_calculator.h"

namespace aclnn::cuda {

// A chunk is small enough for 32-bit indexes, and for one grid even at a block for each element.
constexpr int64_t kMaxChunkElements = int64_t{1} << 30;

constexpr int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }

// A chunk holds consecutive elements of a larger plan, from row-major index `first` on.
struct Chunk {
  Plan plan;
  int64_t first;
};

// This cuts a plan into one chunk for each launch. If the plan has packed rows, so has each chunk.
std::vector<Chunk> split(const Plan& plan, int64_t max_elements = kMaxChunkElements);

ByteStrides byte_strides(const Plan& plan, int dim, int64_t steps = 1);

// Cells span `columns` elements of the last dimension and `rows` of the one before. Those at the
// far edges may be partial.
AddressCalculator make_address_calculator(const Plan& plan, int64_t columns = 1, int64_t rows = 1);

// One dimension of a plan is cut into slices of equal thickness, though the last may be thinner. A
// thread takes the same place in each, so it divides to find its first element and then only adds.
struct Slices {
  AddressCalculator first;  // Its cells are the elements of the first slice.
  ByteStrides strides;      // They lead from one slice to the next.
  IntDivider spacing;       // This is the same distance, as a row-major index.
  uint32_t period;          // After this many elements, the first slice comes again.
};

// This makes at most `count` slices.
Slices make_slices(const Plan& plan, int64_t count);

bool has_dtypes(const Plan& plan, aclDataType inputs, aclDataType out);

// This is true if every run of `width` elements along `dim`, counted from its start, is one aligned
// access.
bool packs_along(const Plan& plan, const Operand& operand, int dim, int width);

// This is true if the rows of `operand` are such runs, or repeat one element.
bool packs_or_broadcasts(const Plan& plan, const Operand& operand, int width);

// This is true if all operands can move in packs. Only a plan of one row may have elements left
// over.
bool has_packed_rows(const Plan& plan, int width);

// A transposed input is contiguous along the last dimension but one, and not along the last.
bool is_transposed(const Plan& plan, const Operand& input);

// This reorders the plan's dimensions so that an input is transposed, if tiles would pay.
std::optional<Plan> arrange_for_tiles(const Plan& plan);

}  // namespace aclnn::cuda
