#pragma once

#include "tensor/element.h"

namespace opgauge {

// What the steps of a formula are rounded to.
enum class StepPrecision {
  kWide,    // fp32, or fp64 for a 64-bit type: the tolerance `formula`
  kNative,  // the tensor's own type: the tolerance `native`
};

// The floating type in which a library computes, and the cast of its result to the output.
class Arithmetic {
 public:
  // Both types are floating or complex.
  Arithmetic(StepPrecision steps, DType own, DType output)
      : working_(
            format_of(steps == StepPrecision::kWide && size_of(own) == 2 ? DType::kFp32 : own)),
        output_(format_of(output)),
        slack_(steps == StepPrecision::kWide && working_.epsilon < coarser_epsilon(own, output)
                   ? 0
                   : 1),
        by_fp32_(slack_ == 0 && size_of(output) == 2 ? 1 : 0) {}

  const FloatFormat& working() const { return working_; }

  // What rounding a given number to the working type changes, as if nothing overflowed.
  template <class Real>
  Real change_of(Real x) const {
    return smaller(working_.rounding_error(std::abs(x)), std::abs(working_.round(x) - x));
  }

  // The bound of a result of this size, which is off by `error` before it is rounded for the last
  // time. Where wide steps are more exact than the tensors, that rounding costs half an ULP and no
  // more, or truncation would pass. Elsewhere the bound is never below `strict`.
  template <class Real>
  Real bound(Real size, Real error, Real strict) const {
    const Real before = error + by_fp32_ * kFp32Format.rounding_error(size + error);
    const Real reach = larger(binade(size + before), slack_ * (size + before));
    return error == HUGE_VAL ? error
                             : larger(slack_ * strict, before + output_.rounding_error(reach));
  }

 private:
  static double coarser_epsilon(DType a, DType b) {
    return larger(format_of(a).epsilon, format_of(b).epsilon);
  }

  FloatFormat working_;
  FloatFormat output_;
  // These two are 0 or 1. A branch would stop the vectoriser.
  double slack_;
  double by_fp32_;  // a 16-bit float may be reached by way of fp32
};

}  // namespace opgauge
