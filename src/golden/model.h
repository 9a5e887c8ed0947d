#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/vectorize.h"
#include "golden/expected.h"
#include "ops/case.h"

namespace opgauge {

// The judge gets all expected values through this interface. A GoldenModel stands for one output of
// one case. It computes in double, or in long double if a tensor has 64-bit parts.
class GoldenModel {
 public:
  virtual ~GoldenModel() = default;

  // An elementwise model is given the inputs of each block, so its memory stays flat. Any other
  // model computes its whole output first, and is given only the indexes.
  virtual bool is_elementwise() const = 0;

  // An operator with no formula, function or expected results has a model that judges nothing.
  virtual bool knows_values() const { return true; }

  // A model that needs much memory gives another, which serves one walk through the output.
  virtual std::unique_ptr<const GoldenModel> along(const View& /*walked*/,
                                                   uint64_t /*seed*/) const {
    return nullptr;
  }

  // If the model joins several costly formulas, this gives a model of the first alone.
  virtual std::unique_ptr<const GoldenModel> of_first_formula() const { return nullptr; }

  // A model that gives each value a tail can do without long double.
  virtual bool has_tails() const { return false; }

  // Several threads may call these at once. A model with along() has no need of them.
  virtual void expect(const ElementBlock<double>& /*elements*/,
                      ExpectedBlock<double>& /*expected*/) const {
    throw std::logic_error("this model serves only a walk");
  }
  virtual void expect(const ElementBlock<long double>& /*elements*/,
                      ExpectedBlock<long double>& /*expected*/) const {
    throw std::logic_error("this model serves only a walk");
  }

  // Where the output holds indexes and several may be right, this test takes the place of a bound.
  using IndexTest = std::function<bool(int64_t element, int64_t index)>;
  virtual IndexTest index_test() const { return nullptr; }

  // The `formula` bounds of this second model are those of the tolerance `native`. It is separate
  // so that the many outputs that meet `formula` do not pay for it.
  virtual const GoldenModel& native() const { return *this; }
};

// A variant is one way in which honest libraries understand an operator.
struct ReferenceVariant {
  // The variant that the specification describes has no name.
  std::string name;
  std::shared_ptr<const GoldenModel> golden;
  // If this is null, any library may follow the variant.
  bool (*is_known_on)(Product) = nullptr;
  // A variant that is looser than the formula names the grade of a pass that needs it.
  std::string grade{};
};

// A Reference gives the variants for one output of a case, with the specified variant first.
using Reference =
    std::function<std::vector<ReferenceVariant>(const Case&, const Operand& output, uint64_t seed)>;

// These variants follow from the operator's definition, for a backend with this contract.
std::vector<ReferenceVariant> variants_of(const Case& test_case, const Operand& output,
                                          Product product);

// Each hand-written model has a file in this folder.
std::shared_ptr<const GoldenModel> with_lerp_promises(const Case& test_case,
                                                      std::shared_ptr<const GoldenModel> derived);
std::vector<ReferenceVariant> sinc_variants(const Case& test_case);
std::vector<ReferenceVariant> logspace_variants(const Case& test_case);
std::vector<ReferenceVariant> linspace_variants(const Case& test_case);

// The model is a copy, so that the compiler knows that it does not change.
template <class Model>
OPGAUGE_VECTORIZE void evaluate(const Model model, const ElementBlock<double>& __restrict elements,
                                ExpectedBlock<double>& __restrict expected) {
  for (size_t i = 0, count = elements.count; i < count; ++i) expected.set(i, model(elements[i]));
}

// This makes a GoldenModel of a class with `Expected<Real> operator()(const Element<Real>&)`.
template <class Model>
class ElementwiseModel final : public GoldenModel {
 public:
  explicit ElementwiseModel(Model model, std::shared_ptr<const GoldenModel> native = nullptr)
      : model_(std::move(model)), native_(std::move(native)) {}

  bool is_elementwise() const override { return true; }
  bool has_tails() const override {
    return requires { requires Model::kHasTails; };
  }
  const GoldenModel& native() const override { return native_ ? *native_ : *this; }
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
  std::shared_ptr<const GoldenModel> native_;
};

// This form is for a model in which `native` allows no more than `formula` does.
template <class Model>
ReferenceVariant make_variant(Model model) {
  return {"", std::make_shared<ElementwiseModel<Model>>(std::move(model))};
}

template <class Model>
ReferenceVariant make_variant(Model wide, Model native, std::string name = {},
                              bool (*is_known_on)(Product) = nullptr) {
  auto twin = std::make_shared<ElementwiseModel<Model>>(std::move(native));
  return {std::move(name),
          std::make_shared<ElementwiseModel<Model>>(std::move(wide), std::move(twin)), is_known_on};
}

// This bound is in ULPs of the coarser of two types. A 16-bit type may get another number of ULPs.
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
  double share_ = 0;  // The bound is this share of a power of two.
  double floor_ = 0;  // Below this power, the bound shrinks no further.
};

// `formula` grants a maths library's functions this many ULPs, which is OpenCL's limit for most.
inline constexpr double kLibraryUlps = 4;

}  // namespace opgauge
