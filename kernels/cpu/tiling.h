// A tiling cuts a plan into tiles: matrices whose columns run along its last dimension.
#pragma once

#include <algorithm>
#include <cstdint>

#include "api/plan.h"

namespace aclnn::cpu {

class Tiling {
 public:
  explicit Tiling(const Plan& plan);

  int64_t count() const { return count_; }

  // A tile is named by the index of its first element.
  Dims tile_at(int64_t number) const;
  void advance(Dims& tile) const;

  int64_t rows(const Dims& tile) const { return row_dim_ < 0 ? 1 : extent(tile, row_dim_); }
  int64_t columns(const Dims& tile) const { return extent(tile, plan_.rank - 1); }
  int64_t row_stride(const Operand& operand) const {
    return row_dim_ < 0 ? 0 : operand.strides[row_dim_];
  }
  int64_t column_stride(const Operand& operand) const { return operand.strides[plan_.rank - 1]; }

  // Short rows are packed end to end, and a kernel takes the whole tile at once.
  bool packed() const { return packed_; }
  // A kernel works on a dense operand where it lies. Any other operand goes through a buffer.
  bool is_dense(const Operand& operand) const;
  // The operand should be prefetched this many bytes ahead of a kernel.
  int32_t lookahead(const Operand& operand, bool beside_streaming) const;
  int64_t buffer_pitch() const { return buffer_pitch_; }
  int64_t buffer_elements() const { return buffer_pitch_ * (row_dim_ < 0 ? 1 : steps_[row_dim_]); }

 private:
  int64_t extent(const Dims& tile, int dim) const {
    return std::min(steps_[dim], plan_.shape[dim] - tile[dim]);
  }
  int64_t tiles_along(int dim) const;

  const Plan& plan_;
  int row_dim_ = -1;  // It stays -1 at rank 1.
  bool packed_ = false;
  Dims steps_{};
  int64_t buffer_pitch_ = 0;
  int64_t count_ = 1;
};

}  // namespace aclnn::cpu
