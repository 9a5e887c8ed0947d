#pragma once

#include "formula/formula.h"
#include "golden/formula/column.h"
#include "golden/model.h"

// Each of these evaluates one step over a block, and returns its column, which may lie in `out`.
// Real is double or long double.
namespace opgauge {

// A library's division may be off by this many ULPs, which is OpenCL's limit.
inline constexpr double kDivisionUlps = 2.5;

// These steps round nothing: comparisons, choices, floor and the like.
bool is_exact_step(const Step& step);
template <class Real>
StepColumn<Real> exact_step(Primitive primitive, const StepInputs<Real>& in,
                            ColumnBuffer<Real>& out);

// These are the floating steps that IEEE 754 defines, and the quotients and remainders.
template <class Real>
StepColumn<Real> arithmetic_step(Primitive primitive, const StepInputs<Real>& in,
                                 const FloatFormat& working, ColumnBuffer<Real>& out);

// These are the functions that a maths library approximates.
template <class Real>
StepColumn<Real> function_step(Primitive primitive, const StepInputs<Real>& in,
                               const FloatFormat& working, ColumnBuffer<Real>& out);

// The result wraps as `dtype` does. What C leaves undefined may be anything.
template <class Real>
StepColumn<Real> integer_step(Primitive primitive, const StepInputs<Real>& in, DType dtype,
                              ColumnBuffer<Real>& out);

// An operand or the result is complex.
template <class Real>
StepColumn<Real> complex_step(const Step& step, const StepInputs<Real>& in,
                              const FloatFormat& working, ColumnBuffer<Real>& out);

}  // namespace opgauge
