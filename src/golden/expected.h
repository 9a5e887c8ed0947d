#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "tensor/element.h"

// A golden model takes and gives these types. A block keeps each field in an array of its own.
namespace opgauge {

// This bound means that the tolerance has nothing to say about the element.
inline constexpr double kUnjudged = HUGE_VAL;

// Traits are what else is known of a result. A set of traits is half as wide as a double, so a
// vectorised loop takes two vectors of doubles a turn, and each runs while the other waits.
enum Trait : uint32_t {
  kNoTraits = 0,
  kAnyNonFinite = 1,    // An infinity and NaN are both right, whatever `value` is.
  kInnerOverflow = 2,   // An operand overflows when converted, or a step before the last does.
  kSignedZero = 4,      // `strict` tells 0 from -0 here.
  kNeverNegative = 8,   // A negative result is wrong, however wide the bounds are.
  kExactInfinity = 16,  // `strict` wants `value` itself, in spite of kAnyNonFinite.
  kMayOverflow = 32,    // A step may overflow, so `formula` judges only a finite result.
  kOverflows = 64,      // A complex step must overflow, so only a finite result is wrong.
  kUnpromised = 128,    // With no bound, a sound library is known to give anything.
};

inline uint32_t trait_if(bool condition, Trait trait) { return condition ? trait : kNoTraits; }

// The value is exact, and not rounded to the output's type. `strict` and `formula` are the largest
// absolute errors that those tolerances allow.
template <class Real>
struct Expected {
  Value<Real> value;
  Real strict = 0;
  Real formula = 0;
  uint32_t traits = kNoTraits;
  // For a result below the value, this takes the place of `formula`.
  Real below = formula;
  // The exact real value is more than `value` by this, which is too small for Real to add.
  Real tail = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

// This gives |value + tail|, rounded towards zero so that it stays in the binade of the exact sum.
template <class Real>
Real size_with_tail(Real value, Real tail) {
  constexpr Real kJustBelowOne = 1 - std::numeric_limits<Real>::epsilon() / 2;
  return std::abs(value) * (value * tail < 0 ? kJustBelowOne : 1);
}

// This is one field of a block. The spare line keeps neighbouring fields out of each other's cache
// sets.
template <class T>
struct alignas(64) PerElement : std::array<T, kBlockElements + 8> {};

// This holds the decoded values of a block of a tensor.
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
  const Real* real() const { return real_.data(); }
  const Real* imag() const { return imag_.data(); }

 private:
  PerElement<Real> real_{};
  PerElement<Real> imag_{};
  bool was_complex_ = false;
};

// An Element gives what one element of the output is computed from.
template <class Real>
struct Element {
  const Values<Real>* inputs;
  size_t place_in_block;
  // The index is row-major, in the output.
  int64_t index;

  Value<Real> input(size_t ordinal) const { return inputs[ordinal][place_in_block]; }
};

template <class Real>
struct ElementBlock {
  size_t count = 0;
  std::span<Values<Real>> inputs;
  PerElement<int64_t> index;
  // The first element has this position in the walk through the output.
  int64_t position = 0;

  Element<Real> operator[](size_t i) const { return {inputs.data(), i, index[i]}; }
};

template <class Real>
struct ExpectedBlock {
  PerElement<Real> real;
  PerElement<Real> imag;
  PerElement<Real> strict;
  PerElement<Real> formula;
  PerElement<uint32_t> traits;
  PerElement<Real> below;
  PerElement<Real> tail;

  Expected<Real> operator[](size_t i) const {
    return {{real[i], imag[i]}, strict[i], formula[i], traits[i], below[i], tail[i]};
  }
  void set(size_t i, const Expected<Real>& expected) {
    real[i] = expected.value.real();
    imag[i] = expected.value.imag();
    strict[i] = expected.strict;
    formula[i] = expected.formula;
    traits[i] = expected.traits;
    below[i] = expected.below;
    tail[i] = expected.tail;
  }
};

}  // namespace opgauge
