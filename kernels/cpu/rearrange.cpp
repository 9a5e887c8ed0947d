#include "cpu/rearrange.h"

#include <algorithm>
#include <cstring>

#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rearrange.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE T* element(const Matrix& matrix, int64_t row, int64_t column) {
  return reinterpret_cast<T*>(matrix.data) + row * matrix.row_stride +
         column * matrix.column_stride;
}

// This is the part of a matrix from one element on.
template <class T>
HWY_INLINE Matrix rest_of(Matrix matrix, int64_t row, int64_t column) {
  matrix.data = reinterpret_cast<std::byte*>(element<T>(matrix, row, column));
  return matrix;
}

Matrix flipped(const Matrix& matrix) {
  return {
      .data = matrix.data, .row_stride = matrix.column_stride, .column_stride = matrix.row_stride};
}

// The common strides are spelled out so that the compiler vectorizes them.
template <class T>
HWY_INLINE void copy_row(const T* __restrict from, int64_t from_stride, T* __restrict to,
                         int64_t to_stride, int64_t count) {
  if (to_stride == 1 && from_stride == 1) {
    std::memcpy(to, from, count * sizeof(T));
  } else if (to_stride == 1 && from_stride == 0) {
    for (int64_t i = 0; i < count; ++i) to[i] = *from;
  } else if (to_stride == 1 && from_stride == 2) {
    int64_t done = 0;
    for (; done + kStrip < count; done += kStrip) {
      prefetch_strip(from + 2 * done, kPrefetchDistance);
      prefetch_strip(from + 2 * done + kStrip, kPrefetchDistance);
      for (int64_t i = done; i < done + kStrip; ++i) to[i] = from[2 * i];
    }
    for (; done < count; ++done) to[done] = from[2 * done];
  } else {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) to[i * to_stride] = from[i * from_stride];
  }
}

template <class T>
HWY_NOINLINE void copy_rows(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    copy_row(element<T>(from, row, 0), from.column_stride, element<T>(to, row, 0), to.column_stride,
             columns);
  }
}

#if HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE

// This writes each 16 bytes of a vector `pitch` elements after the last.
template <class Tag, class T>
HWY_INLINE void scatter_blocks(Tag tag, hn::Vec<Tag> values, T* to, int64_t pitch) {
  constexpr int64_t kBlocks = hn::MaxLanes(Tag()) * sizeof(T) / 16;
  if constexpr (kBlocks == 1) {
    hn::StoreU(values, tag, to);
  } else {
    const hn::Half<Tag> half;
    scatter_blocks(half, hn::LowerHalf(half, values), to, pitch);
    scatter_blocks(half, hn::UpperHalf(half, values), to + kBlocks / 2 * pitch, pitch);
  }
}

// This transposes squares of 16 bytes a side, as many as a vector is wide. Interleaving the two
// halves of a square's rows log2(side) times transposes it.
template <class Tag, class T>
HWY_INLINE void transpose_squares(Tag tag, const T* from, int64_t from_pitch, T* to,
                                  int64_t to_pitch) {
  constexpr int64_t kSide = 16 / sizeof(T);
  // std::array's constructor is not built for the target, so it cannot inline that of NEON's
  // vectors.
  hn::Vec<Tag> rows[kSide];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 16
  for (int64_t i = 0; i < kSide; ++i) rows[i] = hn::LoadU(tag, from + i * from_pitch);
#pragma GCC unroll 4
  for (int64_t round = 1; round < kSide; round *= 2) {
    hn::Vec<Tag> before[kSide];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 16
    for (int64_t i = 0; i < kSide; ++i) before[i] = rows[i];
#pragma GCC unroll 8
    for (int64_t i = 0; i < kSide / 2; ++i) {
      rows[2 * i] = hn::InterleaveLower(tag, before[i], before[i + kSide / 2]);
      rows[2 * i + 1] = hn::InterleaveUpper(tag, before[i], before[i + kSide / 2]);
    }
  }
#pragma GCC unroll 16
  for (int64_t i = 0; i < kSide; ++i)
    scatter_blocks(tag, rows[i], to + i * to_pitch, kSide * to_pitch);
}

// `from` is dense down its columns and `to` along its rows.
template <std::integral T, size_t kVectorBytes = 64>
void transpose(const Matrix from, const Matrix to, int64_t rows, int64_t columns) {
  const hn::CappedTag<T, kVectorBytes / sizeof(T)> tag;
  constexpr int64_t kSide = 16 / sizeof(T);
  // Hardware prefetchers do not follow strides of a page or more. Memory answers sooner if the
  // lines are asked for in the order of their addresses, which is not the order of their use.
  int64_t column_ahead = 16;
  int64_t row_ahead = 0;
  constexpr int64_t kLine = 64 / sizeof(T);
  const int64_t whole_rows = rows - rows % lanes(tag);
  const int64_t whole_columns = columns - columns % kSide;
  for (int64_t column = 0; column < whole_columns; column += kSide) {
    for (int64_t row = 0; row < whole_rows; row += lanes(tag)) {
      if (row % kLine == 0) {
        for (int64_t i = 0; i < kSide; ++i) {
          __builtin_prefetch(element<T>(from, row_ahead, column_ahead), 0, 2);
          row_ahead = row_ahead + kLine < whole_rows ? row_ahead + kLine : 0;
          column_ahead += row_ahead == 0 ? 1 : 0;
        }
      }
      transpose_squares(tag, element<T>(from, row, column), from.column_stride,
                        element<T>(to, row, column), to.row_stride);
    }
  }
  const Matrix from_below = rest_of<T>(from, whole_rows, 0);
  const Matrix to_below = rest_of<T>(to, whole_rows, 0);
  if (rows - whole_rows >= kSide) {
    transpose<T, 16>(from_below, to_below, rows - whole_rows, columns);
  } else {
    copy_rows<T>(from_below, to_below, rows - whole_rows, columns);
  }
  copy_rows<T>(flipped(rest_of<T>(from, 0, whole_columns)),
               flipped(rest_of<T>(to, 0, whole_columns)), columns - whole_columns, whole_rows);
}

#endif

// This serves complex elements, and targets without 128-bit vectors.
template <class T, size_t kVectorBytes = 64>
void transpose(const Matrix from, const Matrix to, int64_t rows, int64_t columns) {
  copy_rows<T>(flipped(from), flipped(to), columns, rows);
}

// This repeats a column across packed rows. Each store may run on into the rows below, which are
// written after it.
template <class T, size_t kBytes>
void spread_column(const Matrix from, const Matrix to, int64_t rows, int64_t columns) {
  const hn::CappedTag<T, kBytes / sizeof(T)> tag;
  const int64_t done = std::max<int64_t>(rows - lanes(tag) / columns - 1, 0);
  const T* column = element<T>(from, 0, 0);
  T* packed = element<T>(to, 0, 0);
  if (columns <= lanes(tag)) {
#pragma GCC unroll 4
    for (int64_t row = 0; row < done; ++row) {
      hn::StoreU(hn::Set(tag, column[row * from.row_stride]), tag, packed + row * columns);
    }
  } else {
    for (int64_t row = 0; row < done; ++row) {
      const auto values = hn::Set(tag, column[row * from.row_stride]);
      for (int64_t i = 0; i < columns; i += lanes(tag))
        hn::StoreU(values, tag, packed + row * columns + i);
    }
  }
  copy_rows<T>(rest_of<T>(from, done, 0), rest_of<T>(to, done, 0), rows - done, columns);
}

template <class T>
void rearrange(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns) {
  constexpr int64_t kShortRow = 8;
  if constexpr (std::is_integral_v<T>) {
    if (rows > 1 && from.column_stride == 0 && to.column_stride == 1 && to.row_stride == columns) {
      // A wider store than the row needs would only cross more cache lines.
      if (columns * sizeof(T) <= 16) return spread_column<T, 16>(from, to, rows, columns);
      return spread_column<T, 32>(from, to, rows, columns);
    }
  }
  if (rows > 1 && from.row_stride == 1 && from.column_stride > 1 && to.column_stride == 1) {
    transpose<T>(from, to, rows, columns);
  } else if (rows > 1 && to.row_stride == 1 && from.column_stride == 1) {
    transpose<T>(flipped(from), flipped(to), columns, rows);
  } else if (columns < kShortRow && rows > columns) {
    copy_rows<T>(flipped(from), flipped(to), columns, rows);
  } else {
    copy_rows<T>(from, to, rows, columns);
  }
}

Rearrange find_rearrangement(aclDataType dtype) {
  return visit_dtype(dtype, []<class T>(T) -> Rearrange {
    if constexpr (ComplexType<T>) {
      return rearrange<T>;
    } else {
      return rearrange<hwy::UnsignedFromSize<sizeof(T)>>;
    }
  });
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_rearrangement);

Rearrange rearrangement(aclDataType dtype) { return ACLNN_DISPATCH(find_rearrangement)(dtype); }

}  // namespace aclnn::cpu
#endif
