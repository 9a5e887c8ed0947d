// The formulas of Lerps and Lerp give their `formula` bounds. This adds what our own kernels
// promise under `strict`, which no formula can say: an end is returned to the bit, even an infinite
// one.
#include "golden/arithmetic.h"
#include "golden/model.h"

namespace opgauge {
namespace {

struct LerpPromises {
  FloatFormat out;
  UlpBound strict;
  // This is 1 where the steps are no more exact than the tensors. `formula` then allows all that
  // `strict` does.
  double slack;

  template <class Real>
  Expected<Real> operator()(Real self, Real end, Real weight, Expected<Real> derived) const {
    const Real step = weight * (end - self);
    const Real value = self + step;
    const Real bound =
        strict.at(larger(std::abs(self), std::abs(end), std::abs(step), std::abs(value)));

    // At either end, and between equal ends, the result is a copy.
    const bool is_finite = std::abs(value) < HUGE_VAL;
    const bool is_copy = step * (1 - weight) == 0;
    const Real exact = step == 0 ? self : end;
    const Real rounded = out.round(exact);
    const Real copy = std::abs(rounded) < HUGE_VAL ? rounded : exact;
    const Real moved = is_copy ? std::abs(copy - value) : 0;
    // Between 0 and -0 the ends are equal, and either of them is right.
    const bool sign_is_settled =
        (self != end) | (std::copysign(Real(1), self) == std::copysign(Real(1), end));
    const bool reads_nan = std::isnan(std::abs(self) + std::abs(end) + std::abs(weight));
    // This is infinite just if one end is, and the weight is strictly between 0 and 1.
    const Real inside = weight * (1 - weight) > 0 ? 1 : Real(NAN);
    const Real lone = (self + end) * inside + 0 * smaller(std::abs(self), std::abs(end));
    const bool keeps_infinity = std::abs(lone) == HUGE_VAL;
    return {.value = is_copy ? copy : (keeps_infinity ? lone : value),
            .strict = (is_finite & !is_copy) ? bound : 0,
            .formula = is_finite ? larger(derived.formula, slack * bound) + moved : 0,
            .traits = trait_if(is_copy & sign_is_settled, kSignedZero) |
                      trait_if(!is_finite & !reads_nan, kAnyNonFinite) |
                      trait_if(keeps_infinity, kExactInfinity) |
                      (is_finite ? derived.traits & (kMayOverflow | kInnerOverflow) : kNoTraits),
            .below = is_finite ? larger(derived.below, slack * bound) + moved : 0};
  }
};

template <class Real>
OPGAUGE_VECTORIZE void add_promises(const LerpPromises promises, const ElementBlock<Real>& elements,
                                    const Real* weights, ExpectedBlock<Real>& __restrict expected) {
  const Real* self = elements.inputs[0].real();
  const Real* end = elements.inputs[1].real();
  for (size_t i = 0, count = elements.count; i < count; ++i)
    expected.set(i, promises(self[i], end[i], weights[i], expected[i]));
}

class LerpModel final : public GoldenModel {
 public:
  LerpModel(const Case& test_case, std::shared_ptr<const GoldenModel> derived, StepPrecision steps)
      : derived_(std::move(derived)),
        weight_(test_case["weight"].argument->is_tensor()
                    ? std::nullopt
                    : std::optional(static_cast<double>(test_case["weight"].passed_value()))),
        promises_(promises_of(test_case["self"].dtype, test_case.first_output().dtype, steps)) {
    if (steps == StepPrecision::kNative) return;
    native_ = std::make_unique<LerpModel>(
        test_case, std::shared_ptr<const GoldenModel>(derived_, &derived_->native()),
        StepPrecision::kNative);
  }

  bool is_elementwise() const override { return true; }
  const GoldenModel& native() const override { return native_ ? *native_ : *this; }
  void expect(const ElementBlock<double>& elements,
              ExpectedBlock<double>& expected) const override {
    expect_in(elements, expected);
  }
  void expect(const ElementBlock<long double>& elements,
              ExpectedBlock<long double>& expected) const override {
    expect_in(elements, expected);
  }

 private:
  static LerpPromises promises_of(DType self, DType out, StepPrecision steps) {
    const bool has_finer_steps =
        steps == StepPrecision::kWide && (size_of(self) == 2 || size_of(out) == 2);
    return {format_of(out), UlpBound(self, out, 2, 1), has_finer_steps ? 0.0 : 1.0};
  }

  template <class Real>
  void expect_in(const ElementBlock<Real>& elements, ExpectedBlock<Real>& expected) const {
    derived_->expect(elements, expected);
    PerElement<Real> weights;
    if (weight_) std::fill_n(weights.begin(), elements.count, *weight_);
    add_promises(promises_, elements, weight_ ? weights.data() : elements.inputs[2].real(),
                 expected);
  }

  std::shared_ptr<const GoldenModel> derived_;
  std::optional<double> weight_;
  LerpPromises promises_;
  std::unique_ptr<LerpModel> native_;
};

}  // namespace

std::shared_ptr<const GoldenModel> with_lerp_promises(const Case& test_case,
                                                      std::shared_ptr<const GoldenModel> derived) {
  return std::make_shared<LerpModel>(test_case, std::move(derived), StepPrecision::kWide);
}

}  // namespace opgauge
