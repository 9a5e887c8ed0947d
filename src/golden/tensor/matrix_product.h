#pragma once

#include "formula/shape_rules.h"
#include "golden/tensor/sum_bound.h"
#include "golden/tensor/table.h"

namespace opgauge {

template <class Real>
struct Factor {
  const Table<Real>& table;
  // A matrix unit may cut or round the operand to this format first.
  const FloatFormat* lowered = nullptr;
};

// This gives the format that cubeMathType allows, or null if the operands keep their own.
const FloatFormat* lowered_by(int64_t cube_math_type);

// Data that a user gives may be sorted, so a partial sum may be as large as all the magnitudes.
enum class TermOrder : uint8_t { kRandom, kAny };

template <class Real>
TablePointer<Real> multiply_floats(const ProductShape& shape, Factor<Real> left, Factor<Real> right,
                                   const FloatFormat& working, SumUse use, TermOrder order);

// The result wraps at 64 bits.
template <class Real>
TablePointer<Real> multiply_integers(const ProductShape& shape, const Table<Real>& left,
                                     const Table<Real>& right);

}  // namespace opgauge
