// Lerps and Lerp: self + weight * (end - self), with a scalar or a tensor of weights.
#include <algorithm>

#include "ops/case.h"
#include "ops/golden.h"

namespace opgauge {
namespace {

using enum DType;

bool has_scalar(const Case& test) { return test["weight"].argument->role == Role::kScalar; }

template <bool kHasScalar>
class LerpModel {
 public:
  explicit LerpModel(const Case& test)
      : in_(format_of(test["self"].dtype)),
        out_(format_of(test.output().dtype)),
        strict_(test["self"].dtype, test.output().dtype, 2, 1),
        widened_limit_(out_.max > in_.max ? in_.overflow_threshold<double>() : HUGE_VAL),
        weight_(static_cast<double>(test["weight"].passed_value())),
        factor_(factor_of(weight_)) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Real self = element.inputs[0].real();
    const Real end = element.inputs[1].real();
    const Real weight = kHasScalar ? weight_ : element.inputs[2].real();
    const Factor factor = kHasScalar ? factor_ : factor_of(static_cast<double>(weight));
    const Real step = weight * (end - self);
    const Real value = self + step;
    const Real largest = larger(std::abs(self), std::abs(end), std::abs(step), std::abs(value));
    const Real strict = strict_.at(largest);
    const Real formula = larger(strict, formula_bound(std::abs(end - self), factor, value));

    // At either end, and between equal ends, the result is a copy.
    const bool is_finite = std::abs(value) < HUGE_VAL;
    const bool is_copy = step * (1 - weight) == 0;
    const Real exact = step == 0 ? self : end;
    const Real copy = out_.round(exact);
    // Between 0 and -0 the ends are equal, and either of them is right.
    const bool sign_is_settled =
        (self != end) | (std::copysign(Real(1), self) == std::copysign(Real(1), end));
    const bool reads_nan = std::isnan(std::abs(self) + std::abs(end) + std::abs(weight));
    return {.value = is_copy ? copy : value,
            .strict = (is_finite & !is_copy) ? strict : 0,
            .formula = is_finite ? formula + (is_copy ? std::abs(copy - exact) : 0) : 0,
            .traits = trait_if(is_copy & sign_is_settled, kSignedZero) |
                      trait_if(!is_finite & !reads_nan, kAnyNonFinite)};
  }

 private:
  // What the distance between the ends is multiplied by.
  struct Factor {
    double size;
    double error;
  };

  // From a weight of 0.5 on, libraries count back from `end`: end - (1 - weight) * (end - self).
  Factor factor_of(double weight) const {
    const double size = larger(std::abs(weight), std::abs(weight) < 0.5 ? 0 : std::abs(1 - weight));
    return {size, std::abs(in_.round(weight) - weight) + in_.rounding_error(size)};
  }

  template <class Real>
  Real formula_bound(Real distance, Factor factor, Real value) const {
    const Real distance_error = in_.rounding_error(distance);
    const Real product = (factor.size + factor.error) * (distance + distance_error);
    const Real product_error = factor.error * (distance + distance_error) +
                               factor.size * distance_error + in_.rounding_error(product);
    const Real sum = std::abs(value) + product_error;
    const bool fits = (larger(distance, factor.size, product) < in_.overflow_threshold<Real>()) &
                      (sum < widened_limit_);
    const Real error = product_error + in_.rounding_error(sum);
    return fits ? error + out_.rounding_error(std::abs(value) + error) : kUnjudged;
  }

  FloatFormat in_;
  FloatFormat out_;
  UlpBound strict_;
  // A wider output could hold a sum past this, but the textbook has made it infinite by then.
  double widened_limit_;
  double weight_;
  Factor factor_;
};

template <bool kHasScalar>
std::vector<Reading> readings(const Case& test) {
  return {make_reading(LerpModel<kHasScalar>(test))};
}

Objection refusal(const Case& test) {
  const DType dtype = test["self"].dtype;
  if (test["end"].dtype != dtype) return "self and end must have the same dtype";
  if (test.is_in_place() && has_scalar(test)) return std::nullopt;
  if (test["weight"].dtype != dtype) return "self and weight must have the same dtype";
  if (!has_scalar(test) && test.output().dtype != dtype) {
    return "self and out must have the same dtype";
  }
  return std::nullopt;
}

Objection ascend_hazard(const Case& test) {
  if (element_count(test.output().shape) == 0 && element_count(test["self"].shape) > 0) {
    return "an empty input reaches the kernel when self is not empty";
  }
  return std::nullopt;
}

}  // namespace

std::vector<Op> lerp_ops() {
  const DTypes floats = {kFp16, kBf16, kFp32};
  const Op lerps{.name = "lerps",
                 .symbol = "aclnnLerps",
                 .arguments = {{"self", Role::kInput, floats},
                               {"end", Role::kInput, floats},
                               {"weight", Role::kScalar, floats, 0.3},
                               {"out", Role::kOutput, floats + DTypes{kFp64}}},
                 .refusal = refusal,
                 .listings = {{Product::kA2}, {Product::k310B, {kBf16}}},
                 .ascend_hazard = ascend_hazard,
                 .leniencies = {{"*:weight:*"}, {"rank"}},
                 .readings = readings<true>};
  const Op lerp{.name = "lerp",
                .symbol = "aclnnLerp",
                .kernel_name = "lerp",
                .arguments = {{"self", Role::kInput, floats},
                              {"end", Role::kInput, floats},
                              {"weight", Role::kInput, floats},
                              {"out", Role::kOutput, floats}},
                .refusal = refusal,
                .listings = {{Product::kA2}, {Product::kA3}},
                .ascend_hazard = ascend_hazard,
                .leniencies = {{"rank"}},
                .readings = readings<false>};
  return {lerps, in_place(lerps), lerp, in_place(lerp)};
}

}  // namespace opgauge
