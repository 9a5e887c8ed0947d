// LogSpace computes base ^ (start + i * (end - start) / (steps - 1)).
#include <numbers>

#include "golden/arithmetic.h"
#include "golden/model.h"

namespace opgauge {
namespace {

bool is_whole(Number x) { return x == std::rint(x); }

// An ordinary case has finite ends, two steps or more, and a positive finite base other than 1.
bool is_ordinary(const Case& test_case) {
  const Number base = test_case["base"].passed_value();
  return std::isfinite(test_case["start"].passed_value() + test_case["end"].passed_value() +
                       base) &&
         test_case["steps"].value > 1 && base > 0 && base != 1;
}

template <bool kOrdinary>
class LogSpaceModel {
 public:
  LogSpaceModel(const Case& test_case, StepPrecision steps)
      : start_(static_cast<double>(test_case["start"].passed_value())),
        end_(static_cast<double>(test_case["end"].passed_value())),
        intervals_(static_cast<double>(test_case["steps"].value - 1)),
        base_(static_cast<double>(test_case["base"].passed_value())),
        out_(format_of(test_case.first_output().dtype)),
        arithmetic_(steps, test_case.first_output().dtype, test_case.first_output().dtype),
        in_(arithmetic_.working()),
        strict_{UlpBound(test_case["start"].dtype, test_case.first_output().dtype, 1, 1),
                UlpBound(test_case["end"].dtype, test_case.first_output().dtype, 1, 1)},
        log2_base_(std::log2(std::abs(base_))),
        log_base_(std::abs(std::log(std::abs(base_)))),
        log_base_error_(std::abs(std::log(in_.round(kFp32Format.round(base_)) / base_))),
        log_max_(std::log(in_.max)),
        ends_error_(
            std::max(std::abs(in_.round(start_) - start_), std::abs(in_.round(end_) - end_))),
        range_(std::abs(end_ - start_)),
        rounding_(in_, ends_error_, range_, intervals_, 3),
        rounds_(takes_whole_steps() ? 0 : 1),
        overflow_(!std::isfinite(ends_error_) || (intervals_ > 0 && range_ >= in_.max) ? kUnjudged
                                                                                       : 0),
        excuse_(trait_if(!(base_ > 0) || !std::isfinite(overflow_ + log_base_error_), kUnpromised)),
        least_held_(last_held_power(-1)),
        most_held_(last_held_power(1)) {}

  // The exponent is good to 2^-51 of itself, so the value is good to 2^-44 while fp32 holds it.
  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const auto i = static_cast<double>(element.index);
    if (!kOrdinary && intervals_ > 0 && !std::isfinite(range_)) {
      return between_non_finite_ends<Real>(i);
    }
    const Exponent term = exponent_at(i);
    const double exponent = term.value;
    const bool whole = term.miss == 0;
    double value = 0;
    bool is_held = false;  // A held value is a whole power that the output can hold.
    if constexpr (kOrdinary) {
      is_held = whole & (exponent >= least_held_) & (exponent <= most_held_);
      value = two_to_the(exponent * log2_base_);
      value = is_held ? out_.round(value) : value;
    } else {
      value = std::signbit(base_) && intervals_ > 0 ? power_of_negative_base(i, exponent)
                                                    : std::pow(base_, exponent);
      is_held = whole && holds(value);
    }
    const double size = std::abs(value) < HUGE_VAL ? std::abs(value) : 0;
    const double strict = larger(strict_[0].at(size), strict_[1].at(size));
    const double error = formula_error(exponent, i, value);
    return {value, is_held ? 0 : strict, arithmetic_.bound(size, error, strict),
            trait_if(kOrdinary || !std::signbit(base_), kNeverNegative) | excuse_};
  }

 private:
  bool holds(double value) const { return value != 0 && out_.round(value) == value; }

  // The search goes from 0 in the given direction.
  double last_held_power(double direction) const {
    double power = 0;
    const auto goes_on = [&](double next) { return holds(next) && std::isfinite(next); };
    while (kOrdinary && goes_on(std::pow(base_, power + direction))) power += direction;
    return power;
  }

  // Every exponent, and every step towards it, is a small whole number.
  bool takes_whole_steps() const {
    return ends_error_ == 0 && std::max(range_, std::abs(start_)) <= 1 / in_.epsilon &&
           is_whole(start_) && (intervals_ == 0 || is_whole((Number(end_) - start_) / intervals_));
  }

  struct Exponent {
    double value;
    double miss;  // The miss is 0 only if the exact exponent is whole.
  };

  // Every rounding error of the numerator is carried along, so ends that cancel give a true 0.
  Exponent exponent_at(double i) const {
    if (!kOrdinary && intervals_ <= 0) return {start_, is_whole(start_) ? 0.0 : 1.0};
    const double a = start_ * (intervals_ - i);
    const double b = end_ * i;
    const double sum = a + b;
    const double rest = (a - (sum - (sum - a))) + (b - (sum - a)) +
                        (std::fma(start_, intervals_ - i, -a) + std::fma(end_, i, -b));
    const double exponent = (sum + rest) / intervals_;
    const double nearest = std::rint(exponent);
    const double miss = std::fma(nearest, intervals_, -sum) - rest;
    return {miss == 0 ? nearest : exponent, miss};
  }

  // A rounded exponent cannot tell whether the exact one is whole, or odd. Both products are exact
  // below 2^40 steps.
  double power_of_negative_base(Number i, double exponent) const {
    const Number intervals = intervals_;
    const Number from_start = std::fmod(start_ * (intervals - i), 2 * intervals);
    const Number from_end = std::fmod(end_ * i, 2 * intervals);
    const Number rest = from_start + from_end;
    const bool is_exact = rest - from_start == from_end && rest - from_end == from_start;
    const double size = std::pow(-base_, exponent);
    if (is_exact && std::fmod(rest, intervals) == 0) {
      return std::fmod(rest, 2 * intervals) == 0 ? size : -size;
    }
    return base_ == 0 || std::isinf(base_) ? size : NAN;
  }

  // The formula gives a NaN exponent, while "both ends included" may give the ends themselves.
  template <class Real>
  Expected<Real> between_non_finite_ends(double i) const {
    const bool settled = (std::isnan(start_) || std::isnan(end_)) && i > 0 && i < intervals_;
    const double bound = settled ? 0 : kUnjudged;
    return {std::pow(base_, NAN), bound, bound};
  }

  // The ends, their difference, the step, its multiple and the sum are each rounded, and so is
  // base.
  double formula_error(double exponent, double index, double value) const {
    const double moved = rounds_ * rounding_.at(index, exponent);
    if constexpr (!kOrdinary) {
      if (std::isnan(exponent) || std::isnan(base_)) return 0;
      if (overflow_ != 0 || std::isinf(exponent)) return kUnjudged;
      // For these bases the result jumps where the exponent is 0, or is any whole number.
      if (base_ == 0 || std::isinf(base_)) {
        const double gap =
            std::abs(std::signbit(base_) ? exponent - std::rint(exponent) : exponent);
        return gap < moved ? kUnjudged : 0;
      }
      if (base_ < 0 && std::abs(exponent - std::rint(exponent)) < moved) return kUnjudged;
      if (std::isnan(value)) return 0;
    }
    // The last term is for pow computed as exp(exponent * log(base)).
    const double log_error = overflow_ + moved * log_base_ +
                             (std::abs(exponent) + moved) * log_base_error_ +
                             std::abs(exponent) * log_base_ * in_.epsilon;
    // e * (1 + e) is an upper bound of exp(e) - 1, which would cancel for a small e.
    const double far = two_to_the(log_error * std::numbers::log2e) - 1;
    const double error = std::abs(value) * (log_error < 0x1p-6 ? log_error * (1 + log_error) : far);
    // The power's budget includes the last rounding, which the caller adds.
    const double reach = std::abs(value) + error;
    const double bound = error + kLibraryUlps * in_.ulp(reach) - in_.rounding_error(reach);
    return log_error < log_max_ ? (std::abs(value) == HUGE_VAL ? 0 : bound) : kUnjudged;
  }

  double start_;
  double end_;
  double intervals_;
  double base_;
  FloatFormat out_;
  Arithmetic arithmetic_;
  FloatFormat in_;
  std::array<UlpBound, 2> strict_;
  double log2_base_;
  double log_base_;
  double log_base_error_;
  double log_max_;
  double ends_error_;
  double range_;
  RampRounding rounding_;
  double rounds_;    // This is 0 if the textbook's exponents are exact, and else 1.
  double overflow_;  // This is kUnjudged if the ends or their difference overflow, and else 0.
  uint32_t excuse_;  // An overflow or the base may explain why an element has no bound.
  double least_held_;
  double most_held_;
};

template <bool kOrdinary>
ReferenceVariant variant_of(const Case& test_case) {
  using Model = LogSpaceModel<kOrdinary>;
  return make_variant(Model(test_case, StepPrecision::kWide),
                      Model(test_case, StepPrecision::kNative));
}

}  // namespace

std::vector<ReferenceVariant> logspace_variants(const Case& test_case) {
  return {is_ordinary(test_case) ? variant_of<true>(test_case) : variant_of<false>(test_case)};
}

}  // namespace opgauge
