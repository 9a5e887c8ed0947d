#include "check/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/text.h"
#include "base/vectorize.h"
#include "check/element_error.h"
#include "check/expectations.h"
#include "check/tally.h"

namespace opgauge {
namespace {

bool is_finite_or_a_tensor(const Operand& operand) {
  return operand.argument->is_tensor() || std::isfinite(operand.passed_value());
}

template <class Real>
class JudgeIn final : public Judge {
 public:
  JudgeIn(const Case& test, uint64_t seed, const Golden& golden, const Standard& standard)
      : case_(test),
        output_(test.output().dtype),
        format_(is_integral(output_) ? nullptr : &format_of(output_)),
        complex_(kind_of(output_) == Kind::kComplex),
        strict_(standard.tolerance.profile == Tolerance::Profile::kStrict),
        saturates_(standard.saturates),
        input_count_(test.inputs().size()),
        scalars_are_finite_(std::ranges::all_of(test.operands, is_finite_or_a_tensor)),
        overflow_(format_ != nullptr ? format_->overflow_threshold<Real>() : Real(0x1p64)),
        error_of_(output_, standard.saturates, strict_),
        expectations_(test, seed, golden, test.output().view()) {
    if (format_ != nullptr && !test.op->is_exact) limits_ = limits_of(standard.tolerance, output_);
  }

  void add(const DeviceTensor::Block& results) override {
    auto& block = expectations_.at(results.position, results.count);
    decode(output_, results.bytes, std::span(block.values.data(), results.count));
    const Tally<Real> tally = judge_block(block, results.count);
    const std::scoped_lock lock(mutex_);
    total_.merge(tally);
  }

  Judgement judgement() const override {
    const int64_t judged = total_.elements - total_.unjudged;
    Accuracy accuracy;
    accuracy.elements = total_.elements;
    accuracy.mismatches = total_.mismatches;
    accuracy.unjudged = total_.unjudged;
    accuracy.weak = total_.constant.exists(overflow_);
    if (judged == 0) return {accuracy, std::nullopt};
    accuracy.max_abs_err = static_cast<double>(total_.max_abs_err);
    accuracy.max_rel_err = static_cast<double>(total_.max_rel_err);
    accuracy.worst = describe(total_.worst);
    if (format_ != nullptr) {
      accuracy.max_ulp = static_cast<double>(total_.max_ulp);
      accuracy.mere = static_cast<double>(total_.floored_error_sum / judged);
      accuracy.mare = static_cast<double>(total_.max_floored_error);
      UlpHistogram& histogram = accuracy.ulp_histogram.emplace(total_.ulp_histogram);
      histogram.front() =
          judged - std::accumulate(histogram.begin() + 1, histogram.end(), int64_t{0});
    }
    return {accuracy, objection_to(accuracy)};
  }

 private:
  OPGAUGE_VECTORIZE Tally<Real> judge_block(const typename Expectations<Real>::Block& block,
                                            size_t count) const {
    Tally<Real> tally;
    tally.elements = static_cast<int64_t>(count);
    for (size_t i = 0; i < count; ++i)
      judge(block.elements[i], block.values[i], block.expected[i], tally);
    return tally;
  }

  Real bound_for(const Element<Real>& element, const Expected<Real>& expected, Real size,
                 Real ulp) const {
    // A saturating device has no infinity or NaN to read.
    if (saturates_ && (!scalars_are_finite_ || expected.converts_to_infinity)) return kUnjudged;
    for (size_t i = 0; saturates_ && i < input_count_; ++i) {
      if (!std::isfinite(element.inputs[i].real())) return kUnjudged;
    }
    if (!limits_) return strict_ ? expected.strict : expected.formula;
    if (expected.strict == kUnjudged) return kUnjudged;
    return std::min<Real>(limits_->ulp * ulp + limits_->rtol * size + limits_->atol,
                          std::numeric_limits<Real>::max());
  }

  void judge(const Element<Real>& element, Value<Real> result, const Expected<Real>& expected,
             Tally<Real>& tally) const {
    const Real modulus = complex_ ? std::abs(expected.value) : std::abs(expected.value.real());
    const Real size = std::isfinite(modulus) ? modulus : 1;
    const Real ulp = format_ != nullptr ? format_->ulp(size) : 1;
    const Real bound = bound_for(element, expected, size, ulp);
    if (bound == kUnjudged) {
      ++tally.unjudged;
      return;
    }
    const Real error = error_of_(result, expected);
    // Only on proof: a bound that is NaN passes nothing.
    tally.mismatches += error <= bound ? 0 : 1;
    tally.constant.add(expected, bound, overflow_);
    if (error == 0 && !tally.is_worst(0, element.index)) return;
    tally.add_error(error, size, ulp);

    Real share = error == 0 ? 0 : (bound > 0 ? error / bound : HUGE_VAL);
    if (limits_ && limits_->cap) {
      const Real cap = std::max<Real>(*limits_->cap, kCapUlps * ulp);
      tally.over_cap += error <= cap ? 0 : 1;
      share = std::max(share, error / cap);
    }
    if (tally.is_worst(share, element.index)) {
      tally.worst = {share, element, result, expected.value, bound};
    }
  }

  Objection objection_to(const Accuracy& accuracy) const {
    const WorstElement& worst = *accuracy.worst;
    const std::string example =
        fmt::format("at {}{}{} gave {} for {}", worst.index, worst.inputs.empty() ? "" : " ",
                    worst.inputs, worst.result, worst.expected);
    const double strays = limits_ ? limits_->stray_share * double(accuracy.elements) : 0;
    if (double(accuracy.mismatches) > strays) {
      return fmt::format("wrong values: {} of {}; {} (bound {:.3g})", accuracy.mismatches,
                         accuracy.elements, example, worst.bound);
    }
    if (total_.over_cap > 0) {
      return fmt::format("wrong values: {} of {} are over the cap; {}", total_.over_cap,
                         accuracy.elements, example);
    }
    if (limits_ && limits_->max_mere && !(*accuracy.mere < *limits_->max_mere)) {
      return fmt::format("wrong values: MERE is {:.3g} and must be below {:.3g}", *accuracy.mere,
                         *limits_->max_mere);
    }
    return std::nullopt;
  }

  WorstElement describe(const typename Tally<Real>::Worst& worst) const {
    constexpr int kDigitsPastTheType = 2;
    std::vector<std::string> inputs;
    for (const Operand* operand : case_.inputs()) {
      inputs.push_back(operand->argument->name + "=" +
                       format_value(operand->dtype, worst.element.inputs[inputs.size()]));
    }
    return {format_index(case_.output().shape, worst.element.index), join(inputs, " "),
            format_value(output_, worst.result),
            format_value(output_, worst.expected, kDigitsPastTheType),
            static_cast<double>(worst.bound)};
  }

  const Case& case_;
  DType output_;
  const FloatFormat* format_;
  bool complex_;
  bool strict_;
  bool saturates_;
  size_t input_count_;
  bool scalars_are_finite_;
  Real overflow_;
  std::optional<Limits> limits_;
  ErrorMeasure<Real> error_of_;
  Expectations<Real> expectations_;
  std::mutex mutex_;
  Tally<Real> total_;
};

}  // namespace

std::unique_ptr<Judge> make_judge(const Case& test, uint64_t seed, const Golden& golden,
                                  const Standard& standard) {
  if (needs_long_double(test)) {
    return std::make_unique<JudgeIn<long double>>(test, seed, golden, standard);
  }
  return std::make_unique<JudgeIn<double>>(test, seed, golden, standard);
}

}  // namespace opgauge
