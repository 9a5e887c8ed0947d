#include "check/judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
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
        format_(format_of(is_integral(output_) ? DType::kFp32 : output_)),
        strict_(standard.tolerance.profile == Tolerance::Profile::kStrict),
        saturates_(standard.saturates),
        input_count_(test.inputs().size()),
        scalars_are_finite_(std::ranges::all_of(test.operands, is_finite_or_a_tensor)),
        error_(output_, standard.saturates, standard.tolerance.profile),
        expectations_(test, seed, golden, test.output().view()),
        tallies_(Pipeline::slot_count(), Tally<Real>(overflow_of<Real>(output_))) {
    if (!is_integral(output_) && !test.op->is_exact)
      limits_ = limits_of(standard.tolerance, output_);
  }

  void add(const DeviceTensor::Block& block) override {
    static thread_local const auto results = std::make_unique<Values<Real>>();
    results->read(output_, block.bytes, block.count);
    auto& [elements, expected] = expectations_.at(block.position, block.count);
    PerElement<Real>& bounds = strict_ || limits_ ? expected.strict : expected.formula;
    if (saturates_) excuse_what_is_not_finite(elements, expected, bounds);

    PerElement<Real> sizes;
    PerElement<Real> errors;
    if (error_.is_plain()) {
      measure<true>(block.count, *results, expected, bounds, sizes, errors);
    } else {
      measure<false>(block.count, *results, expected, bounds, sizes, errors);
    }
    if (limits_) apply_limits(block.count, sizes, bounds);
    tallies_[block.slot].add({elements, expected, *results, bounds, sizes, errors}, format_,
                             limits_ ? limits_->cap : std::nullopt);
  }

  Judgement judgement() const override {
    Tally<Real> total = tallies_.front();
    for (const Tally<Real>& tally : std::span(tallies_).subspan(1)) total.merge(tally);
    const int64_t judged = total.elements - total.unjudged;
    Accuracy accuracy;
    accuracy.elements = total.elements;
    accuracy.mismatches = total.mismatches;
    accuracy.unjudged = total.unjudged;
    accuracy.weak = total.constant.exists();
    if (judged == 0) return {accuracy, std::nullopt};
    accuracy.max_abs_err = static_cast<double>(total.max_abs_err);
    accuracy.max_rel_err = static_cast<double>(total.max_rel_err);
    accuracy.worst = describe(total.worst);
    if (!is_integral(output_)) {
      accuracy.max_ulp = static_cast<double>(total.max_ulp);
      accuracy.mere = static_cast<double>(total.floored_error_sum / judged);
      accuracy.mare = static_cast<double>(total.max_floored_error);
      accuracy.ulp_histogram = total.ulp_histogram();
    }
    return {accuracy, objection_to(accuracy, total.over_cap)};
  }

 private:
  // A saturating device has no infinity or NaN to read.
  void excuse_what_is_not_finite(const ElementBlock<Real>& elements,
                                 const ExpectedBlock<Real>& expected,
                                 PerElement<Real>& bounds) const {
    for (size_t i = 0; i < elements.count; ++i) {
      bool is_finite = scalars_are_finite_ && !expected[i].has(kConvertsToInfinity);
      for (size_t input = 0; input < input_count_; ++input) {
        const Value<Real> value = elements.inputs[input][i];
        is_finite = is_finite && std::isfinite(value.real()) && std::isfinite(value.imag());
      }
      if (!is_finite) bounds[i] = kUnjudged;
    }
  }

  template <bool kPlain>
  OPGAUGE_VECTORIZE void measure(size_t count, const Values<Real>& results,
                                 const ExpectedBlock<Real>& expected,
                                 const PerElement<Real>& bounds, PerElement<Real>& __restrict sizes,
                                 PerElement<Real>& __restrict errors) const {
    const ErrorMeasure<Real> measure = error_;
    for (size_t i = 0; i < count; ++i) {
      const Value<Real> value = expected[i].value;
      const Real size = kPlain ? std::abs(value.real()) : std::abs(value);
      const Real error = measure.template of<kPlain>(results[i], expected[i]);
      sizes[i] = size < HUGE_VAL ? size : 1;
      errors[i] = bounds[i] == kUnjudged ? 0 : error;
    }
  }

  // In place of the `strict` bound, wherever there is one.
  OPGAUGE_VECTORIZE void apply_limits(size_t count, const PerElement<Real>& sizes,
                                      PerElement<Real>& __restrict bounds) const {
    const Limits limits = *limits_;
    const FloatFormat format = format_;
    for (size_t i = 0; i < count; ++i) {
      const Real limit = limits.ulp * format.ulp(sizes[i]) + limits.rtol * sizes[i] + limits.atol;
      bounds[i] =
          bounds[i] == kUnjudged ? kUnjudged : smaller(limit, std::numeric_limits<Real>::max());
    }
  }

  Objection objection_to(const Accuracy& accuracy, int64_t over_cap) const {
    const WorstElement& worst = *accuracy.worst;
    const std::string example =
        fmt::format("at {}{}{} gave {} for {}", worst.index, worst.inputs.empty() ? "" : " ",
                    worst.inputs, worst.result, worst.expected);
    const double strays = limits_ ? limits_->stray_share * double(accuracy.elements) : 0;
    if (double(accuracy.mismatches) > strays) {
      return fmt::format("wrong values: {} of {}; {} (bound {:.3g})", accuracy.mismatches,
                         accuracy.elements, example, worst.bound);
    }
    if (over_cap > 0) {
      return fmt::format("wrong values: {} of {} are over the cap; {}", over_cap, accuracy.elements,
                         example);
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
  FloatFormat format_;  // of no account for an integer output
  bool strict_;
  bool saturates_;
  size_t input_count_;
  bool scalars_are_finite_;
  std::optional<Limits> limits_;
  ErrorMeasure<Real> error_;
  Expectations<Real> expectations_;
  std::vector<Tally<Real>> tallies_;  // one for each slot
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
