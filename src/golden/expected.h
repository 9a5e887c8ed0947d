#pragma once

#include <array>
#include <cmath>

#include "tensor/element.h"
#include "tensor/generator.h"

// What a golden model takes and gives: for one element, and for a block of them, field by field.
namespace opgauge {

inline constexpr size_t kMaxInputs = 3;

// What one element of the output is computed from.
template <class Real>
struct Element {
  std::array<Value<Real>, kMaxInputs> inputs;
  int64_t index;  // row-major, in the output
};

// As a bound: the profile has nothing to say about this element.
inline constexpr double kUnjudged = HUGE_VAL;

// What else is known of a result. A set of them is half as wide as a double, so a vectorised loop
// takes two vectors of doubles a turn, and each runs while the other waits.
enum Trait : uint32_t {
  kNoTraits = 0,
  kAnyNonFinite = 1,        // an infinity and NaN are both right, whatever `value` is
  kConvertsToInfinity = 2,  // an operand overflows the type that it is converted to
  kSignedZero = 4,          // `strict` tells 0 from -0 here
  kNeverNegative = 8,       // however wide the model's own bounds are
  kExactInfinity = 16,      // `strict` wants `value` itself, in spite of kAnyNonFinite
  kMayOverflow = 32,        // a step may overflow, so `formula` judges only a finite result
  kOverflows = 64,          // complex: a step must overflow, so `formula` takes all but numbers
  kUnpromised = 128,        // if it has no bound, a sound library is known to give anything
};

inline uint32_t trait_if(bool condition, Trait trait) { return condition ? trait : kNoTraits; }

// The golden model's word on one element.
template <class Real>
struct Expected {
  Value<Real> value;  // exact, not rounded to the output's type
  Real strict = 0;    // the largest absolute error that each profile allows
  Real formula = 0;
  uint32_t traits = kNoTraits;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

// One field of a block. The spare line keeps neighbouring fields out of each other's cache sets.
template <class T>
struct alignas(64) PerElement : std::array<T, kBlockElements + 8> {};

// A block of a tensor's elements.
template <class Real>
class Values {
 public:
  void read(DType dtype, const std::byte* bytes, size_t count) {
    decode(dtype, bytes, std::span(real_.data(), count));
    const bool is_complex = kind_of(dtype) == Kind::kComplex;
    if (is_complex) decode(dtype, bytes, std::span(imag_.data(), count), 1);
    if (!is_complex && was_complex_) imag_.fill(0);
    was_complex_ = is_complex;
  }

  Value<Real> operator[](size_t i) const { return {real_[i], imag_[i]}; }

 private:
  PerElement<Real> real_{};
  PerElement<Real> imag_{};
  bool was_complex_ = false;
};

template <class Real>
struct ElementBlock {
  size_t count = 0;
  std::array<Values<Real>, kMaxInputs> inputs;
  PerElement<int64_t> index;

  Element<Real> operator[](size_t i) const {
    return {{inputs[0][i], inputs[1][i], inputs[2][i]}, index[i]};
  }
};

template <class Real>
struct ExpectedBlock {
  PerElement<Real> real;
  PerElement<Real> imag;
  PerElement<Real> strict;
  PerElement<Real> formula;
  PerElement<uint32_t> traits;

  Expected<Real> operator[](size_t i) const {
    return {{real[i], imag[i]}, strict[i], formula[i], traits[i]};
  }
  void set(size_t i, const Expected<Real>& expected) {
    real[i] = expected.value.real();
    imag[i] = expected.value.imag();
    strict[i] = expected.strict;
    formula[i] = expected.formula;
    traits[i] = expected.traits;
  }
};

}  // namespace opgauge
