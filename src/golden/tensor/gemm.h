#pragma once

#include <cstdint>

namespace opgauge {

// This is a part of a row-major matrix, whose rows lie `pitch` elements apart.
template <class T>
struct MatrixPart {
  T* data;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
};

// Eigen chooses its instructions when it is compiled, so gemm.cpp is built once for each of these.
// They add a @ b to c, on the calling thread.
void add_product_baseline(MatrixPart<const double> a, MatrixPart<const double> b,
                          MatrixPart<double> c);
void add_product_v3(MatrixPart<const double> a, MatrixPart<const double> b, MatrixPart<double> c);
void add_product_v4(MatrixPart<const double> a, MatrixPart<const double> b, MatrixPart<double> c);

inline void add_product(MatrixPart<const double> a, MatrixPart<const double> b,
                        MatrixPart<double> c) {
#ifdef OPGAUGE_HAS_X86_LEVELS
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw"))
    return add_product_v4(a, b, c);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return add_product_v3(a, b, c);
#endif
  add_product_baseline(a, b, c);
}

// No processor has vectors of long double, and a product of 64-bit integers must wrap.
template <class T>
void add_product(MatrixPart<const T> a, MatrixPart<const T> b, MatrixPart<T> c) {
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t k = 0; k < a.columns; ++k) {
      for (int64_t j = 0; j < b.columns; ++j)
        c.data[i * c.pitch + j] += a.data[i * a.pitch + k] * b.data[k * b.pitch + j];
    }
  }
}

}  // namespace opgauge
