// Lerps and Lerp: self + weight * (end - self), with a scalar or a tensor of weights.
#include "ops/case.h"

namespace opgauge {
namespace {

using enum DType;

bool has_scalar(const Case& test) { return test["weight"].argument->role == Role::kScalar; }

class LerpModel {
 public:
  explicit LerpModel(const Case& test)
      : in_(format_of(test["self"].dtype)),
        out_(format_of(test.output().dtype)),
        strict_(test["self"].dtype, test.output().dtype, 2, 1),
        has_scalar_(has_scalar(test)),
        weight_(static_cast<double>(test["weight"].passed_value())) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Real self = element.inputs[0].real();
    const Real end = element.inputs[1].real();
    const Real weight = has_scalar_ ? weight_ : element.inputs[2].real();
    const Real step = weight * (end - self);
    const Real value = self + step;
    if (std::isnan(self) || std::isnan(end) || std::isnan(weight)) return {.value = NAN};
    if (!std::isfinite(value)) return {.value = value, .any_non_finite = true};

    const Real largest = std::max({std::abs(self), std::abs(end), std::abs(step), std::abs(value)});
    const Real strict = strict_.at(largest);
    const Real formula = std::max(strict, formula_bound(std::abs(end - self), weight, value));
    if (weight != 0 && weight != 1 && self != end) return {value, strict, formula};

    const Real exact = weight == 1 ? end : self;
    const Real copy = out_.round(exact);
    // Between 0 and -0 the ends are equal, and either of them is right.
    return {.value = copy,
            .formula = formula + std::abs(copy - exact),
            .signed_zero = self != end || std::signbit(self) == std::signbit(end)};
  }

 private:
  // From a weight of 0.5 on, libraries count back from `end`: end - (1 - weight) * (end - self).
  template <class Real>
  Real formula_bound(Real distance, Real weight, Real value) const {
    const Real factor = std::abs(weight) < 0.5 ? std::abs(weight)
                                               : std::max(std::abs(weight), std::abs(1 - weight));
    const Real factor_error = std::abs(in_.round(weight) - weight) + in_.rounding_error(factor);
    const Real distance_error = in_.rounding_error(distance);
    const Real product = (factor + factor_error) * (distance + distance_error);
    const Real product_error = factor_error * (distance + distance_error) +
                               factor * distance_error + in_.rounding_error(product);
    const Real sum = std::abs(value) + product_error;
    const Real in_limit = in_.overflow_threshold<Real>();
    if (!(std::max({distance, factor, product}) < in_limit)) return kUnjudged;
    // A wider output could hold the sum, but the textbook has made it infinite by then.
    if (sum >= in_limit && out_.max > in_.max) return kUnjudged;
    const Real error = product_error + in_.rounding_error(sum);
    return error + out_.rounding_error(std::abs(value) + error);
  }

  FloatFormat in_;
  FloatFormat out_;
  UlpBound strict_;
  bool has_scalar_;
  double weight_;
};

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
  const Op lerps{
      .name = "lerps",
      .symbol = "aclnnLerps",
      .arguments = {{"self", Role::kInput, floats},
                    {"end", Role::kInput, floats},
                    {"weight", Role::kScalar, floats, 0.3},
                    {"out", Role::kOutput, floats + DTypes{kFp64}}},
      .refusal = refusal,
      .listings = {{Product::kA2}, {Product::k310B, {kBf16}}},
      .ascend_hazard = ascend_hazard,
      .leniencies = {{"*:weight:*"}, {"rank"}},
      .readings = [](const Case& test) { return std::vector{make_reading(LerpModel(test))}; }};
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
                .readings = lerps.readings};
  return {lerps, in_place(lerps), lerp, in_place(lerp)};
}

}  // namespace opgauge
