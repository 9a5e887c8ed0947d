#pragma once

#include <mpc.h>

#include "tensor/element.h"

namespace opgauge {

// This owns a number of MPC, with so many bits in each part.
template <mpfr_prec_t kPrecision>
class BigComplex {
 public:
  explicit BigComplex(Value<Number> value = 0) {
    mpc_init2(value_, kPrecision);
    mpc_set_ld_ld(value_, value.real(), value.imag(), MPC_RNDNN);
  }
  BigComplex(const BigComplex&) = delete;
  BigComplex& operator=(const BigComplex&) = delete;
  ~BigComplex() { mpc_clear(value_); }

  operator mpc_ptr() { return value_; }
  mpfr_ptr real() { return mpc_realref(value_); }

  // The distance is from the exact value, which is not rounded to long double first.
  Number distance_to(Value<Number> other) {
    BigComplex difference(other);
    mpc_sub(difference.value_, difference.value_, value_, MPC_RNDNN);
    return std::abs(difference.rounded());
  }
  Value<Number> rounded() {
    return {mpfr_get_ld(real(), MPFR_RNDN), mpfr_get_ld(mpc_imagref(value_), MPFR_RNDN)};
  }

 private:
  mpc_t value_;
};

}  // namespace opgauge
