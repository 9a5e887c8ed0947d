#include "golden/tensor/gemm.h"

// GCC 12 takes the undefined vectors of its own AVX-512 header for mistakes.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <Eigen/Core>

namespace opgauge {

void OPGAUGE_ADD_PRODUCT(MatrixPart<const double> a, MatrixPart<const double> b,
                         MatrixPart<double> c) {
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Pitch = Eigen::OuterStride<>;
  using Operand = Eigen::Map<const Matrix, Eigen::Unaligned, Pitch>;
  Eigen::Map<Matrix, Eigen::Unaligned, Pitch> result(c.data, c.rows, c.columns, Pitch(c.pitch));
  result.noalias() += Operand(a.data, a.rows, a.columns, Pitch(a.pitch)) *
                      Operand(b.data, b.rows, b.columns, Pitch(b.pitch));
}

}  // namespace opgauge
