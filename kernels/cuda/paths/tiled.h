// This path takes transposed inputs. A block reads them down the columns of a square tile into
// shared memory, then works along its rows, so that both sides of the transposition are coalesced.
#pragma once

#include <algorithm>

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/operation.h"

namespace aclnn::cuda {

template <class Op>
class TiledKernel {
  using In = typename Op::In;
  static constexpr int kInputs = Op::kInputs;
  static constexpr uint32_t kCount = kWidth<In>;
  static constexpr uint32_t kTileSize = sizeof(In) <= 4 ? 64 : 32;
  static constexpr uint32_t kPacksPerLine = kTileSize / kCount;
  static constexpr uint32_t kUnroll = kTileSize * kPacksPerLine / kThreads;

 public:
  struct Shared {
    alignas(kPackBytes) std::array<std::array<In, size_t{kTileSize} * kTileSize>, kInputs> tiles;
  };

  // Rows and columns are the last two dimensions of `plan`.
  TiledKernel(const Plan& plan, const Op& op)
      : op_(op),
        calculator_(make_address_calculator(plan, kTileSize, kTileSize)),
        row_strides_(byte_strides(plan, plan.rank - 2)),
        column_strides_(byte_strides(plan, plan.rank - 1)),
        rows_(plan.shape[plan.rank - 2]),
        columns_(plan.shape[plan.rank - 1]),
        aligned_(packs_along(plan, plan.out, plan.rank - 1, kCount)) {
    for (int k = 0; k < kInputs; ++k) {
      const Operand& input = plan.inputs[k];
      staged_[k] = is_transposed(plan, input);
      aligned_ = aligned_ && (staged_[k] ? packs_along(plan, input, plan.rank - 2, kCount)
                                         : packs_or_broadcasts(plan, input, kCount));
    }
  }

  uint32_t blocks() const { return calculator_.cells; }

  ACLNN_INLINE void stage(uint32_t block, uint32_t thread, Shared& shared) const {
    const Tile tile = tile_of(block);
    if (tile.packed) {
      stage_packs(tile, thread, shared);
    } else {
      stage_elements(tile, thread, shared);
    }
  }

  ACLNN_INLINE void finish(uint32_t block, uint32_t thread, Shared& shared) const {
    const Tile tile = tile_of(block);
    if (tile.packed) {
      finish_packs(tile, thread, shared);
    } else {
      finish_elements(tile, thread, shared);
    }
  }

 private:
  struct Tile {
    Addresses<kInputs> corner;
    uint32_t rows;  // Both count from the corner to the tensor's edge.
    uint32_t columns;
    bool packed;
  };

  ACLNN_INLINE Tile tile_of(uint32_t block) const {
    const IntDivider& across = calculator_.shape[calculator_.rank - 1];
    const IntDivider& down = calculator_.shape[calculator_.rank - 2];
    const uint32_t rows = rows_ - down.remainder(across.quotient(block)) * kTileSize;
    const uint32_t columns = columns_ - across.remainder(block) * kTileSize;
    return {calculator_.at<kInputs>(block), rows, columns,
            aligned_ && rows >= kTileSize && columns >= kTileSize};
  }

  ACLNN_INLINE Addresses<kInputs> at(const Tile& tile, uint32_t row, uint32_t column) const {
    return advance(advance(tile.corner, row_strides_, row), column_strides_, column);
  }

  // Columns are contiguous. Their packs are shuffled to spread a row over the banks.
  ACLNN_INLINE static uint32_t slot(uint32_t row, uint32_t column) {
    return column * kTileSize + (row ^ (column / kCount * kCount));
  }

  // A thread's packs lie at one place `along` the lines, in lines that are evenly spaced.
  ACLNN_INLINE static uint32_t along(uint32_t thread) { return thread % kPacksPerLine * kCount; }
  ACLNN_INLINE static uint32_t line(uint32_t thread, uint32_t step) {
    return thread / kPacksPerLine + step * (kThreads / kPacksPerLine);
  }

  ACLNN_INLINE void stage_packs(const Tile& tile, uint32_t thread, Shared& shared) const {
    const uint32_t row = along(thread);
    ACLNN_UNROLL
    for (int k = 0; k < kInputs; ++k) {
      if (!staged_[k]) continue;
      std::array<Pack<In>, kUnroll> packs;
      ACLNN_UNROLL
      for (uint32_t step = 0; step < kUnroll; ++step) {
        packs[step] = load<Pack<In>>(at(tile, row, line(thread, step)).inputs[k]);
      }
      ACLNN_UNROLL
      for (uint32_t step = 0; step < kUnroll; ++step) {
        store(&shared.tiles[k][slot(row, line(thread, step))], packs[step]);
      }
    }
  }

  ACLNN_INLINE void finish_packs(const Tile& tile, uint32_t thread, Shared& shared) const {
    const uint32_t column = along(thread);
    std::array<InputPacks<Op>, kUnroll> inputs;
    ACLNN_UNROLL
    for (int k = 0; k < kInputs; ++k) {
      // Each source has a loop of its own, so that its loads are in flight together.
      const auto read = [&](auto from_row) {
        ACLNN_UNROLL
        for (uint32_t step = 0; step < kUnroll; ++step)
          inputs[step][k] = from_row(line(thread, step));
      };
      if (staged_[k]) {
        read([&](uint32_t row) { return gather(shared, k, row, column); });
      } else if (column_strides_.inputs[k] == 0) {
        read([&](uint32_t row) { return load_broadcast<In>(at(tile, row, column).inputs[k]); });
      } else {
        read([&](uint32_t row) { return load<Pack<In>>(at(tile, row, column).inputs[k]); });
      }
    }
    ACLNN_UNROLL
    for (uint32_t step = 0; step < kUnroll; ++step) {
      store(at(tile, line(thread, step), column).out, evaluate_pack(op_, inputs[step], 0));
    }
  }

  ACLNN_INLINE static Pack<In> gather(const Shared& shared, int k, uint32_t row, uint32_t column) {
    const uint32_t first = slot(row, column);  // The columns of one pack are shuffled alike.
    typename Pack<In>::Values values;
    ACLNN_UNROLL
    for (uint32_t i = 0; i < kCount; ++i) values[i] = shared.tiles[k][first + i * kTileSize];
    return Pack<In>::of(values);
  }

  // The next two functions take the tiles that are partial or not aligned.
  ACLNN_INLINE void stage_elements(const Tile& tile, uint32_t thread, Shared& shared) const {
    const uint32_t row = thread % kTileSize;
    if (row >= tile.rows) return;
    const uint32_t columns = std::min(tile.columns, uint32_t{kTileSize});
    ACLNN_NO_UNROLL
    for (uint32_t column = thread / kTileSize; column < columns; column += kThreads / kTileSize) {
      const auto addresses = at(tile, row, column);
      ACLNN_UNROLL
      for (int k = 0; k < kInputs; ++k) {
        if (staged_[k]) shared.tiles[k][slot(row, column)] = load<In>(addresses.inputs[k]);
      }
    }
  }

  ACLNN_INLINE void finish_elements(const Tile& tile, uint32_t thread, Shared& shared) const {
    const uint32_t column = thread % kTileSize;
    if (column >= tile.columns) return;
    const uint32_t rows = std::min(tile.rows, uint32_t{kTileSize});
    ACLNN_NO_UNROLL
    for (uint32_t row = thread / kTileSize; row < rows; row += kThreads / kTileSize) {
      const auto addresses = at(tile, row, column);
      Inputs<Op> inputs;
      ACLNN_UNROLL
      for (int k = 0; k < kInputs; ++k) {
        inputs[k] = staged_[k] ? shared.tiles[k][slot(row, column)] : load<In>(addresses.inputs[k]);
      }
      store(addresses.out, op_(inputs));
    }
  }

  Op op_;
  AddressCalculator calculator_;
  ByteStrides row_strides_;
  ByteStrides column_strides_;
  uint32_t rows_;
  uint32_t columns_;
  bool aligned_;
  std::array<bool, kInputs> staged_{};
};

}  // namespace aclnn::cuda
