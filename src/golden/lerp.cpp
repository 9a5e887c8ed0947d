// Lerps and Lerp compute self + weight * (end - self), with a scalar or a tensor of weights.
#include <algorithm>

#include "golden/arithmetic.h"
#include "golden/model.h"

namespace opgauge {
namespace {

template <bool kHasScalar>
class LerpModel {
 public:
  LerpModel(const Case& test_case, StepPrecision steps)
      : arithmetic_(steps, test_case["self"].dtype, test_case.first_output().dtype),
        in_(arithmetic_.working()),
        out_(format_of(test_case.first_output().dtype)),
        strict_(test_case["self"].dtype, test_case.first_output().dtype, 2, 1),
        widened_limit_(out_.max > in_.max ? in_.overflow_threshold<double>() : HUGE_VAL),
        weight_(static_cast<double>(test_case["weight"].passed_value())),
        factors_(factors_of(weight_, arithmetic_.change_of(weight_))) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Real self = element.input(0).real();
    const Real end = element.input(1).real();
    const Real weight = kHasScalar ? weight_ : element.input(2).real();
    const Factors factors = kHasScalar ? factors_ : factors_of(static_cast<double>(weight), 0);
    const Real step = weight * (end - self);
    const Real value = self + step;
    const Real largest = larger(std::abs(self), std::abs(end), std::abs(step), std::abs(value));
    const Real strict = strict_.at(largest);

    const Terms<Real> one = with_one_product(std::abs(end - self), factors);
    const Terms<Real> two = with_two_products(self, end, factors);
    const Real terms_error = larger(one.error, two.error);
    const Real sum = std::abs(value) + terms_error;
    const bool fits = (larger(one.largest, two.largest) < in_.overflow_threshold<Real>()) &
                      (sum < widened_limit_);
    const Real formula =
        arithmetic_.bound(std::abs(value), terms_error + in_.rounding_error(sum), strict);

    // At either end, and between equal ends, the result is a copy.
    const bool is_finite = std::abs(value) < HUGE_VAL;
    const bool is_copy = step * (1 - weight) == 0;
    const Real exact = step == 0 ? self : end;
    const Real rounded = out_.round(exact);
    const Real copy = std::abs(rounded) < HUGE_VAL ? rounded : exact;
    // Between 0 and -0 the ends are equal, and either of them is right.
    const bool sign_is_settled =
        (self != end) | (std::copysign(Real(1), self) == std::copysign(Real(1), end));
    const bool reads_nan = std::isnan(std::abs(self) + std::abs(end) + std::abs(weight));
    // This is infinite just if one end is, and the weight is strictly between 0 and 1.
    const Real lone = (self + end) * factors.inside + 0 * smaller(std::abs(self), std::abs(end));
    const bool keeps_infinity = std::abs(lone) == HUGE_VAL;
    return {.value = is_copy ? copy : (keeps_infinity ? lone : value),
            .strict = (is_finite & !is_copy) ? strict : 0,
            .formula = is_finite ? formula + (is_copy ? std::abs(copy - exact) : 0) : 0,
            .traits = trait_if(is_copy & sign_is_settled, kSignedZero) |
                      trait_if(!is_finite & !reads_nan, kAnyNonFinite) |
                      trait_if(keeps_infinity, kExactInfinity) |
                      trait_if(is_finite & !fits, kMayOverflow)};
  }

 private:
  // These figures describe the two terms of the last sum.
  template <class Real>
  struct Terms {
    Real error;
    Real largest;  // No number on the way to the terms is larger.
  };

  // These factors follow from the weight alone, so those of a scalar are worked out once.
  struct Factors {
    double weight_error;
    double of_distance;
    double of_self;
    double of_end;
    double inside;  // This is 1 for a weight strictly between 0 and 1, and else NaN.
  };

  // From a weight of 0.5 on, libraries count back from `end`: end - (1 - weight) * (end - self).
  static Factors factors_of(double weight, double error) {
    const double size = std::abs(weight);
    const double rest = std::abs(1 - weight);
    return {error, larger(size, size < 0.5 ? 0 : rest), rest + error, size + error,
            weight * (1 - weight) > 0 ? 1 : double(NAN)};
  }

  // A library may compute self + weight * (end - self).
  template <class Real>
  Terms<Real> with_one_product(Real distance, const Factors& factors) const {
    const double factor = factors.of_distance;
    const double factor_error = factors.weight_error + in_.rounding_error(factor);
    const Real distance_error = in_.rounding_error(distance);
    const Real product = (factor + factor_error) * (distance + distance_error);
    return {factor_error * (distance + distance_error) + factor * distance_error +
                in_.rounding_error(product),
            larger(distance, factor, product)};
  }

  // A library may also compute (1 - weight) * self + weight * end.
  template <class Real>
  Terms<Real> with_two_products(Real self, Real end, const Factors& factors) const {
    const double rest_error = in_.rounding_error(factors.of_self);
    const Real of_self = (factors.of_self + rest_error) * std::abs(self);
    const Real of_end = factors.of_end * std::abs(end);
    return {factors.weight_error * std::abs(end - self) + rest_error * std::abs(self) +
                in_.rounding_error(of_self) + in_.rounding_error(of_end),
            larger(of_self, of_end)};
  }

  Arithmetic arithmetic_;
  FloatFormat in_;
  FloatFormat out_;
  UlpBound strict_;
  // A wider output could hold a sum past this, but the textbook has made it infinite by then.
  double widened_limit_;
  double weight_;
  Factors factors_;
};

template <bool kHasScalar>
ReferenceVariant lerp_variant(const Case& test_case) {
  using Model = LerpModel<kHasScalar>;
  return make_variant(Model(test_case, StepPrecision::kWide),
                      Model(test_case, StepPrecision::kNative));
}

}  // namespace

std::vector<ReferenceVariant> lerp_variants(const Case& test_case) {
  const bool has_scalar = test_case["weight"].argument->role == Role::kScalar;
  return {has_scalar ? lerp_variant<true>(test_case) : lerp_variant<false>(test_case)};
}

}  // namespace opgauge
