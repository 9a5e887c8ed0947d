// LogSpace: base ^ (start + i * (end - start) / (steps - 1)).
#include "ops/case.h"
#include "ops/ramp_rounding.h"

namespace opgauge {
namespace {

using enum DType;

class LogSpaceModel {
 public:
  explicit LogSpaceModel(const Case& test)
      : start_(test["start"].passed_value()),
        end_(test["end"].passed_value()),
        intervals_(test["steps"].value - 1),
        base_(static_cast<double>(test["base"].passed_value())),
        out_(format_of(test.output().dtype)),
        strict_{UlpBound(test["start"].dtype, test.output().dtype, 1, 1),
                UlpBound(test["end"].dtype, test.output().dtype, 1, 1)},
        log_base_(std::abs(std::log(std::abs(base_)))),
        log_base_error_(std::abs(std::log(out_.round(kFp32Format.round(base_)) / base_))),
        log_max_(std::log(out_.max)),
        ends_error_(static_cast<double>(
            std::max(std::abs(out_.round(start_) - start_), std::abs(out_.round(end_) - end_)))),
        range_(static_cast<double>(std::abs(end_ - start_))),
        rounding_(out_, ends_error_, range_, static_cast<double>(intervals_), 3),
        whole_steps_(ends_error_ == 0 && range_ <= 1 / out_.epsilon && is_whole(start_) &&
                     (intervals_ == 0 || is_whole((end_ - start_) / intervals_)) &&
                     std::abs(start_) <= 1 / out_.epsilon) {}

  // The exponent is good to 2^-52 of itself, so the value is good to 2^-45 while fp32 holds it.
  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const auto i = static_cast<Number>(element.index);
    if (intervals_ > 0 && !std::isfinite(range_)) return between_non_finite_ends<Real>(i);
    // Both products are exact below 2^40 steps, so ends that cancel give a true 0.
    const Number exact =
        intervals_ > 0 ? (start_ * (intervals_ - i) + end_ * i) / intervals_ : start_;
    const double value = std::signbit(base_) && intervals_ > 0
                             ? power_of_negative_base(i, static_cast<double>(exact))
                             : std::pow(base_, static_cast<double>(exact));
    const bool representable = out_.round(value) == value && value != 0 && is_whole(exact);
    const double size = std::isfinite(value) ? std::abs(value) : 0;
    const double strict = std::max(strict_[0].at(size), strict_[1].at(size));
    return {
        value, representable ? 0 : strict,
        std::max(strict, formula_bound(static_cast<double>(exact), double(element.index), value))};
  }

 private:
  static bool is_whole(Number x) { return x == std::rint(x); }

  // Whether the exponent is whole, and whether it is odd, must not be read off a rounded one.
  double power_of_negative_base(Number i, double exponent) const {
    const Number from_start = std::fmod(start_ * (intervals_ - i), 2 * intervals_);
    const Number from_end = std::fmod(end_ * i, 2 * intervals_);
    const Number rest = from_start + from_end;
    const bool is_exact = rest - from_start == from_end && rest - from_end == from_start;
    const double size = std::pow(-base_, exponent);
    if (is_exact && std::fmod(rest, intervals_) == 0) {
      return std::fmod(rest, 2 * intervals_) == 0 ? size : -size;
    }
    return base_ == 0 || std::isinf(base_) ? size : NAN;
  }

  // The formula gives a NaN exponent, while "both ends included" may give the ends themselves.
  template <class Real>
  Expected<Real> between_non_finite_ends(Number i) const {
    const bool settled = (std::isnan(start_) || std::isnan(end_)) && i > 0 && i < intervals_;
    const double bound = settled ? 0 : kUnjudged;
    return {std::pow(base_, NAN), bound, bound};
  }

  // The ends, their difference, the step, its multiple and the sum are each rounded, and so is
  // base.
  double formula_bound(double exponent, double index, double value) const {
    if (std::isnan(exponent) || std::isnan(base_)) return 0;
    if (!std::isfinite(ends_error_ + exponent) || (intervals_ > 0 && range_ >= out_.max)) {
      return kUnjudged;
    }
    const double moved = whole_steps_ ? 0 : rounding_.at(index, exponent);
    // For these bases the result jumps where the exponent is 0, or is any whole number.
    if (base_ == 0 || std::isinf(base_)) {
      const double gap = std::abs(std::signbit(base_) ? exponent - std::rint(exponent) : exponent);
      return gap < moved ? kUnjudged : 0;
    }
    if (base_ < 0 && std::abs(exponent - std::rint(exponent)) < moved) return kUnjudged;
    if (std::isnan(value)) return 0;
    // The last term is for pow computed as exp(exponent * log(base)).
    const double log_error = moved * log_base_ + (std::abs(exponent) + moved) * log_base_error_ +
                             std::abs(exponent) * log_base_ * out_.epsilon;
    if (!(log_error < log_max_)) return kUnjudged;
    if (std::isinf(value)) return 0;
    // The first is an upper bound of the second, and much faster.
    const double growth =
        log_error < 0x1p-6 ? log_error * (1 + log_error) : std::exp(log_error) - 1;
    const double error = std::abs(value) * growth;
    return error + kLibraryUlps * out_.ulp(std::abs(value) + error);
  }

  Number start_;
  Number end_;
  Number intervals_;
  double base_;
  FloatFormat out_;
  std::array<UlpBound, 2> strict_;
  double log_base_;
  double log_base_error_;
  double log_max_;
  double ends_error_;
  double range_;
  RampRounding rounding_;
  bool whole_steps_;  // every exponent, and every step towards it, is a small whole number
};

Objection logspace_exemption(const Case& test, Product product) {
  if (!is_ascend(product)) return std::nullopt;
  if (test["steps"].value == 0) return "zero steps are optional";
  if (test["steps"].value > INT32_MAX) return "steps is narrowed to 32 bits";
  if (test.output().shape.size() != 1) return "only a result of rank 1 is promised";
  return std::nullopt;
}

}  // namespace

std::vector<Op> logspace_ops() {
  const DTypes floats = {kFp16, kBf16, kFp32};
  const auto fp32 = [](DType, Number) { return kFp32; };
  return {{.name = "logspace",
           .symbol = "aclnnLogSpace",
           .arguments = {{"start", Role::kScalar, floats, -3, fp32},
                         {"end", Role::kScalar, floats, 4, fp32},
                         {"steps", Role::kCount},
                         {"base", Role::kDouble, {}, 10},
                         {"out", Role::kOutput, floats}},
           // The page also names the 910 and the 310P, which later documents withdraw.
           .listings = {{Product::kA2}, {Product::kA3}},
           .exemption = logspace_exemption,
           .leniencies = {{"null:start", false},
                          {"null:end", false},
                          {"null:out", false},
                          {"mismatch:steps", false},
                          {"dtype:start:*"},
                          {"dtype:end:*"},
                          {"rank"}},
           .readings = [](const Case& test) {
             return std::vector{make_reading(LogSpaceModel(test))};
           }}};
}

}  // namespace opgauge
