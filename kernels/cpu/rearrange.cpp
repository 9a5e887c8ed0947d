#include "cpu/rearrange.h"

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
    for (int64_t i = 0; i < count; ++i) to[i] = from[2 * i];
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

// A square of 16 bytes a side. Interleaving the two halves of the rows log2(side) times transposes
// it.
template <class T>
HWY_INLINE void transpose_square(const T* from, int64_t from_pitch, T* to, int64_t to_pitch) {
  constexpr int64_t kSide = 16 / sizeof(T);
  const hn::Full128<T> tag;
  std::array<hn::Vec<decltype(tag)>, kSide> rows;
#pragma GCC unroll 16
  for (int64_t i = 0; i < kSide; ++i) rows[i] = hn::LoadU(tag, from + i * from_pitch);
#pragma GCC unroll 4
  for (int64_t round = 1; round < kSide; round *= 2) {
    const auto before = rows;
#pragma GCC unroll 8
    for (int64_t i = 0; i < kSide / 2; ++i) {
      rows[2 * i] = hn::InterleaveLower(tag, before[i], before[i + kSide / 2]);
      rows[2 * i + 1] = hn::InterleaveUpper(tag, before[i], before[i + kSide / 2]);
    }
  }
#pragma GCC unroll 16
  for (int64_t i = 0; i < kSide; ++i) hn::StoreU(rows[i], tag, to + i * to_pitch);
}

// `from` is dense down its columns and `to` along its rows.
template <std::integral T>
void transpose(const Matrix from, const Matrix to, int64_t rows, int64_t columns) {
  constexpr int64_t kSide = 16 / sizeof(T);
  // Hardware prefetchers do not follow strides of a page or more.
  constexpr int64_t kColumnsAhead = 16;
  constexpr int64_t kLine = 64 / sizeof(T);
  const int64_t whole_rows = rows - rows % kSide;
  const int64_t whole_columns = columns - columns % kSide;
  for (int64_t column = 0; column < whole_columns; column += kSide) {
    for (int64_t row = 0; row < whole_rows; row += kSide) {
      if (row % kLine == 0) {
        for (int64_t i = 0; i < kSide; ++i) {
          __builtin_prefetch(element<T>(from, row, column + kColumnsAhead + i), 0, 2);
        }
      }
      transpose_square(element<T>(from, row, column), from.column_stride,
                       element<T>(to, row, column), to.row_stride);
    }
  }
  const auto rest = [](Matrix matrix, int64_t row, int64_t column) {
    matrix.data = reinterpret_cast<std::byte*>(element<T>(matrix, row, column));
    return matrix;
  };
  copy_rows<T>(rest(from, whole_rows, 0), rest(to, whole_rows, 0), rows - whole_rows, columns);
  copy_rows<T>(flipped(rest(from, 0, whole_columns)), flipped(rest(to, 0, whole_columns)),
               columns - whole_columns, whole_rows);
}

#endif

// For complex elements, and for targets without 128-bit vectors.
template <class T>
void transpose(const Matrix from, const Matrix to, int64_t rows, int64_t columns) {
  copy_rows<T>(flipped(from), flipped(to), columns, rows);
}

template <class T>
void rearrange(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns) {
  constexpr int64_t kShortRow = 8;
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
