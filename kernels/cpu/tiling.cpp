#include "cpu/tiling.h"

#include <bit>
#include <span>
#include <utility>

#include "api/dtype.h"
#include "cpu/kernel.h"

namespace aclnn::cpu {
namespace {

constexpr int64_t kTileBytes = 8192;        // This keeps the widest operand's buffer in L1.
constexpr int64_t kDenseTileBytes = 32768;  // This applies if no operand needs a buffer.
constexpr int64_t kShortRow = 4 * kStrip;

// A transposed tile reads a few cache lines from each of many rows, into a buffer that stays in L2.
constexpr int64_t kTransposedRunBytes = 512;
constexpr int64_t kTransposedColumns = 256;
constexpr int32_t kTransposedLookahead = 512;  // The prefetch is from L2 into L1.

// The result is the dimension along which `operand` is denser than along the last, or -1.
int denser_dimension(const Plan& plan, const Operand& operand) {
  int found = -1;
  int64_t smallest = operand.strides[plan.rank - 1];
  for (int dim = 0; dim < plan.rank - 1; ++dim) {
    if (operand.strides[dim] == 0 || operand.strides[dim] >= smallest) continue;
    smallest = operand.strides[dim];
    found = dim;
  }
  return found;
}

int transposed_dimension(const Plan& plan) {
  // A sequence needs its rows in order.
  if (plan.input_count == 0) return denser_dimension(plan, plan.out) < 0 ? -1 : plan.rank - 2;
  for (const Operand& input : std::span(plan.inputs).first(plan.input_count)) {
    if (const int dim = denser_dimension(plan, input); dim >= 0) return dim;
  }
  return -1;
}

bool has_dense_rows(const Plan& plan) {
  bool dense = plan.out.strides[plan.rank - 1] == 1;
  for (int i = 0; i < plan.input_count; ++i)
    dense = dense && plan.inputs[i].strides[plan.rank - 1] == 1;
  return dense && plan.shape[plan.rank - 1] >= kShortRow;
}

int widest_size_log2(const Plan& plan) {
  int64_t widest = size_of(plan.out.dtype);
  for (int i = 0; i < plan.input_count; ++i)
    widest = std::max(widest, size_of(plan.inputs[i].dtype));
  return std::countr_zero(static_cast<uint64_t>(widest));
}

}  // namespace

Tiling::Tiling(const Plan& plan) : plan_(plan) {
  const int last = plan.rank - 1;
  const int64_t row_length = plan.shape[last];
  const int size_log2 = widest_size_log2(plan);
  const int64_t tile_elements = (has_dense_rows(plan) ? kDenseTileBytes : kTileBytes) >> size_log2;
  const int transposed = transposed_dimension(plan);

  steps_.fill(1);
  steps_[last] = std::min(row_length, transposed < 0 ? tile_elements : kTransposedColumns);
  buffer_pitch_ = steps_[last];
  if (plan.rank > 1) {
    row_dim_ = transposed < 0 ? last - 1 : transposed;
    if (plan.input_count > 0 && plan.shape[row_dim_] * row_length < kShortRow) {
      const auto outer = std::span(plan.shape).first(last);
      row_dim_ = static_cast<int>(std::ranges::max_element(outer) - outer.begin());
    }
    packed_ = row_length < kShortRow;
    int64_t rows = packed_ ? tile_elements / row_length : 1;
    if (transposed >= 0) rows = std::max(rows, kTransposedRunBytes >> size_log2);
    steps_[row_dim_] = std::min(rows, plan.shape[row_dim_]);
    // With a pitch that is a power of two, a column would fall into one cache set.
    if (!packed_ && rows > 1) buffer_pitch_ += 64 >> size_log2;
  }
  for (int dim = 0; dim < plan.rank; ++dim) count_ *= tiles_along(dim);
}

int64_t Tiling::tiles_along(int dim) const {
  // Division is slow enough to show in a small call.
  if (steps_[dim] == plan_.shape[dim]) return 1;
  return (plan_.shape[dim] + steps_[dim] - 1) / steps_[dim];
}

Dims Tiling::tile_at(int64_t number) const {
  Dims tile{};
  for (int dim = plan_.rank - 1; number > 0; --dim) {
    const int64_t tiles = tiles_along(dim);
    tile[dim] = number % tiles * steps_[dim];
    number /= tiles;
  }
  return tile;
}

void Tiling::advance(Dims& tile) const {
  for (int dim = plan_.rank - 1; dim >= 0; --dim) {
    tile[dim] += steps_[dim];
    if (tile[dim] < plan_.shape[dim]) return;
    tile[dim] = 0;
  }
}

bool Tiling::is_dense(const Operand& operand) const {
  return column_stride(operand) == 1 && (!packed_ || row_stride(operand) == buffer_pitch_);
}

int32_t Tiling::lookahead(const Operand& operand, bool beside_streaming) const {
  const bool transposed = !packed_ && row_dim_ >= 0 && steps_[row_dim_] > 1;
  if (!is_dense(operand)) return transposed ? kTransposedLookahead : 0;
  // Past the end of a row lies another tile, so fetch the second row below instead.
  const bool narrow = transposed && steps_[plan_.rank - 1] < plan_.shape[plan_.rank - 1];
  const int64_t two_rows = 2 * row_stride(operand) * size_of(operand.dtype);
  if (narrow && std::in_range<int32_t>(two_rows)) return static_cast<int32_t>(two_rows);
  // Streaming stores take some of the buffers in which prefetches wait.
  return beside_streaming ? kPrefetchDistance / 2 : kPrefetchDistance;
}

}  // namespace aclnn::cpu
