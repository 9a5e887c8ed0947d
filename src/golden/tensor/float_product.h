#pragma once

#include <algorithm>
#include <cmath>

#include "golden/tensor/table.h"

namespace opgauge {

// This accumulator multiplies real or complex factors. Which partial products overflow or underflow
// depends on the order, so their range is estimated as that of a sum of logarithms.
template <class Real>
class FloatProduct {
 public:
  FloatProduct(const FloatFormat& working, bool is_complex)
      : working_(&working), is_complex_(is_complex) {}

  void add(const Cell<Real>& factor) {
    const Value<Real> value(factor.value, is_complex_ ? factor.range.low : 0);
    const Real size = std::abs(value);
    const Real radius = is_complex_ ? factor.range.high : factor.radius();
    is_unknown_ |= !is_complex_ && factor.range.doubt != 0 && !std::isnan(factor.range.low);
    if (size == 0 || !std::isfinite(size)) {
      is_unknown_ |= radius > 0 || (is_complex_ && size != 0);
      extreme_ *= size;
      if (std::signbit(factor.value)) digits_ = -digits_;
      return;
    }
    const int exponent = std::ilogb(size);
    digits_ *=
        Value<Real>(std::scalbn(value.real(), -exponent), std::scalbn(value.imag(), -exponent));
    exponent_ += exponent;
    if (std::norm(digits_) > 0x1p64) {
      digits_ *= Real(0x1p-32);
      exponent_ += 32;
    }
    const Real logarithm = std::log2(size);
    (logarithm > 0 ? rises_ : falls_) += std::abs(logarithm);
    squares_ += logarithm * logarithm;
    shares_ += radius / size;
    ++count_;
  }

  Cell<Real> result() const {
    // The model's own type must hold the result and its square. Any such size overflows later.
    const int64_t limit = std::numeric_limits<Real>::max_exponent / 4;
    const Real scale = std::scalbn(Real(1), static_cast<int>(std::clamp(exponent_, -limit, limit)));
    const Value<Real> value = digits_ * (extreme_ == 1 ? scale : extreme_);
    const Real wander = 8 * std::sqrt(squares_);
    const Real highest = std::exp2(smaller(rises_, larger(rises_ - falls_, Real(0)) + wander));
    const Real lowest = std::exp2(-smaller(falls_, larger(falls_ - rises_, Real(0)) + wander));
    const bool may_overflow = count_ > 1 && highest >= working_->max / 2;
    const bool may_underflow = count_ > 1 && lowest <= 2 * working_->min_normal;

    // A complex product is off by at most the root of 5 units.
    const Real roundings = Real(std::max<int64_t>(count_ - 1, 0)) * (is_complex_ ? 3 : 1);
    const Real share = std::expm1(shares_ + roundings * Rounding::kMargin * working_->epsilon / 2);
    const Real underflow = may_underflow ? roundings * working_->ulp(Real(0)) * highest : 0;
    const Real error = extreme_ == 1 ? share * std::abs(value) + underflow : 0;
    const bool is_known =
        !is_unknown_ && std::isfinite(error) && !(may_overflow && may_underflow && extreme_ == 1);
    if (is_complex_)
      return {value.real(),
              {value.imag(), is_known && !may_overflow ? error : Interval<Real>::kInfinity}};
    const Real real = value.real();
    const bool may_be_nan = may_overflow || (std::isinf(extreme_) && may_underflow);
    return is_known ? Cell<Real>{real, {real - error, real + error, as_number<Real>(may_be_nan)}}
                    : Cell<Real>::unknown(real);
  }

 private:
  const FloatFormat* working_;
  bool is_complex_;
  bool is_unknown_ = false;
  // The ordinary factors make digits * 2^exponent. The others make 0, infinity or NaN.
  Value<Real> digits_ = 1;
  int64_t exponent_ = 0;
  Real extreme_ = 1;
  int64_t count_ = 0;
  Real rises_ = 0;
  Real falls_ = 0;
  Real squares_ = 0;
  Real shares_ = 0;
};

}  // namespace opgauge
