#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "base/vectorize.h"
#include "tensor/element.h"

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

// The golden model's word on one element.
template <class Real>
struct Expected {
  Value<Real> value;  // exact, not rounded to the output's type
  Real strict = 0;    // the largest absolute error that each profile allows
  Real formula = 0;
  bool any_non_finite = false;        // an infinity and NaN are both right, whatever `value` is
  bool converts_to_infinity = false;  // an operand overflows the type that it is converted to
  bool signed_zero = false;           // `strict` tells 0 from -0 here
};

// Computes in double, or in long double when a tensor has 64-bit parts.
class Golden {
 public:
  virtual ~Golden() = default;
  virtual void expect(std::span<const Element<double>> elements,
                      std::span<Expected<double>> expected) const = 0;
  virtual void expect(std::span<const Element<long double>> elements,
                      std::span<Expected<long double>> expected) const = 0;
};

struct Reading {
  std::string name;  // empty for the specified one
  std::shared_ptr<const Golden> golden;
};

template <class Model>
OPGAUGE_VECTORIZE void evaluate(const Model& __restrict model,
                                std::span<const Element<double>> elements,
                                std::span<Expected<double>> expected) {
  for (size_t i = 0; i < elements.size(); ++i) expected[i] = model(elements[i]);
}

// Makes a Golden of a model with `Expected<Real> operator()(const Element<Real>&)`.
template <class Model>
Reading make_reading(Model model, std::string name = {}) {
  class Adapter final : public Golden {
   public:
    explicit Adapter(Model model) : model_(std::move(model)) {}
    void expect(std::span<const Element<double>> elements,
                std::span<Expected<double>> expected) const override {
      evaluate(model_, elements, expected);
    }
    void expect(std::span<const Element<long double>> elements,
                std::span<Expected<long double>> expected) const override {
      for (size_t i = 0; i < elements.size(); ++i) expected[i] = model_(elements[i]);
    }

   private:
    Model model_;
  };
  return {std::move(name), std::make_shared<Adapter>(std::move(model))};
}

// A bound in ULPs of the coarser of two types, which may be another number for the 16-bit ones.
class UlpBound {
 public:
  UlpBound(DType input, DType output, double ulps, double ulps_in_16_bits)
      : formats_{format_of(input), format_of(output)},
        counts_{size_of(input) == 2 ? ulps_in_16_bits : ulps,
                size_of(output) == 2 ? ulps_in_16_bits : ulps} {}

  template <class Real>
  Real at(Real magnitude) const {
    return std::max(counts_[0] * formats_[0].ulp(magnitude),
                    counts_[1] * formats_[1].ulp(magnitude));
  }

 private:
  std::array<FloatFormat, 2> formats_;
  std::array<double, 2> counts_;
};

// What `formula` grants a maths library's sin or pow, in ULPs: OpenCL's limit for sin.
inline constexpr double kLibraryUlps = 4;

}  // namespace opgauge
