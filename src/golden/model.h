#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "base/vectorize.h"
#include "golden/expected.h"
#include "ops/op.h"

namespace opgauge {

// Computes in double, or in long double when a tensor has 64-bit parts.
class GoldenModel {
 public:
  explicit GoldenModel(std::shared_ptr<const GoldenModel> native) : native_(std::move(native)) {}
  virtual ~GoldenModel() = default;
  virtual void expect(const ElementBlock<double>& elements,
                      ExpectedBlock<double>& expected) const = 0;
  virtual void expect(const ElementBlock<long double>& elements,
                      ExpectedBlock<long double>& expected) const = 0;

  // The model whose `formula` bounds are those of the tolerance `native`. It is a model of its own
  // so that the many outputs that meet `formula` do not pay for it.
  const GoldenModel& native() const { return native_ ? *native_ : *this; }

 private:
  std::shared_ptr<const GoldenModel> native_;
};

// The model is a copy, so that the compiler knows that it does not change.
template <class Model>
OPGAUGE_VECTORIZE void evaluate(const Model model, const ElementBlock<double>& __restrict elements,
                                ExpectedBlock<double>& __restrict expected) {
  for (size_t i = 0, count = elements.count; i < count; ++i) expected.set(i, model(elements[i]));
}

// Makes a Golden of a model with `Expected<Real> operator()(const Element<Real>&)`.
template <class Model>
class ElementwiseModel final : public GoldenModel {
 public:
  explicit ElementwiseModel(Model model, std::shared_ptr<const GoldenModel> native = nullptr)
      : GoldenModel(std::move(native)), model_(std::move(model)) {}
  void expect(const ElementBlock<double>& elements,
              ExpectedBlock<double>& expected) const override {
    evaluate(model_, elements, expected);
  }
  void expect(const ElementBlock<long double>& elements,
              ExpectedBlock<long double>& expected) const override {
    for (size_t i = 0; i < elements.count; ++i) expected.set(i, model_(elements[i]));
  }

 private:
  Model model_;
};

// For a model that `native` allows no more than `formula` does.
template <class Model>
ReferenceVariant make_variant(Model model, std::string name = {}) {
  return {std::move(name), std::make_shared<ElementwiseModel<Model>>(std::move(model))};
}

template <class Model>
ReferenceVariant make_variant(Model wide, Model native, std::string name = {},
                              bool (*is_known_on)(Product) = nullptr) {
  auto twin = std::make_shared<ElementwiseModel<Model>>(std::move(native));
  return {std::move(name),
          std::make_shared<ElementwiseModel<Model>>(std::move(wide), std::move(twin)), is_known_on};
}

// A bound in ULPs of the coarser of two types, which may be another number for the 16-bit ones.
class UlpBound {
 public:
  UlpBound(DType input, DType output, double ulps, double ulps_in_16_bits) {
    long double least = 0;
    for (const DType dtype : {input, output}) {
      const FloatFormat& format = format_of(dtype);
      const double share = (size_of(dtype) == 2 ? ulps_in_16_bits : ulps) * format.epsilon;
      share_ = larger(share_, share);
      least = larger(least, share * static_cast<long double>(format.min_normal));
    }
    floor_ = static_cast<double>(least / share_);
  }

  template <class Real>
  Real at(Real magnitude) const {
    return larger(binade(magnitude), floor_) * share_;
  }

 private:
  double share_ = 0;  // of a power of two
  double floor_ = 0;  // the power below which the bound shrinks no further
};

// What `formula` grants a maths library's sin or pow, in ULPs: OpenCL's limit for sin.
inline constexpr double kLibraryUlps = 4;

}  // namespace opgauge
