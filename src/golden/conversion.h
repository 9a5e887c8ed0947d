#pragma once

#include <cmath>

#include "tensor/element.h"

namespace opgauge {

// Whether every value of one real type is a value of another.
inline bool holds_every(DType to, DType from) {
  if (lowest_of(from) < lowest_of(to) || highest_of(from) > highest_of(to)) return false;
  if (is_integral(to)) return is_integral(from);
  const double epsilon = format_of(to).epsilon;
  return is_integral(from) ? highest_of(from) * epsilon <= 2 : epsilon <= format_of(from).epsilon;
}

// As a C cast converts, except that a 16-bit float is reached by way of fp32.
class Conversion {
 public:
  Conversion(DType from, DType to) : to_(to) {
    if (holds_every(to, from)) return;
    if (is_integral(to)) {
      wraps_ = true;
    } else {
      format_ = &format_of(to);
      by_fp32_ = size_of(to) == 2;
    }
  }

  template <class Real>
  Value<Real> operator()(Value<Real> value) const {
    return {(*this)(value.real()), value.imag() == 0 ? 0 : (*this)(value.imag())};
  }

  template <class Real>
  Real operator()(Real value) const {
    if (format_ != nullptr) return format_->round(by_fp32_ ? kFp32Format.round(value) : value);
    if (!wraps_) return value;
    const Number period = highest_of(to_) - lowest_of(to_) + 1;
    const Number rest = std::fmod(Number(value), period);
    if (rest > highest_of(to_)) return static_cast<Real>(rest - period);
    return static_cast<Real>(rest < lowest_of(to_) ? rest + period : rest);
  }

 private:
  DType to_;
  const FloatFormat* format_ = nullptr;
  bool by_fp32_ = false;
  bool wraps_ = false;
};

}  // namespace opgauge
