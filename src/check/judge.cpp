#include "check/judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/vectorize.h"
#include "check/element_error.h"
#include "check/error_stats.h"
#include "golden/expectations.h"

namespace opgauge {
namespace {

bool is_finite_or_a_tensor(const Operand& operand) {
  return operand.argument->is_tensor() || std::isfinite(operand.passed_value());
}

using Profile = Tolerance::Profile;

// A Score counts how some elements fare under one of kGrades.
struct Score {
  int64_t misses = 0;
  int64_t unjudged = 0;

  template <class Real>
  void add(Real error, Real bound) {
    misses += error <= bound ? 0 : 1;
    unjudged += bound == kUnjudged ? 1 : 0;
  }
  void merge(const Score& other) {
    misses += other.misses;
    unjudged += other.unjudged;
  }
};

struct alignas(64) Scores : std::array<Score, kGrades.size()> {};

// These are the measures of a block of results under one tolerance.
template <class Real>
struct Measures {
  PerElement<Real> bounds;
  PerElement<Real> sizes;
  PerElement<Real> errors;
};

template <class Real>
class TypedJudge final : public Judge {
 public:
  TypedJudge(const Case& test_case, const Operand& output, uint64_t seed, const GoldenModel& golden,
             const JudgeOptions& options)
      : case_(test_case),
        shape_(output.shape),
        output_(output.dtype),
        format_(format_of(is_integral(output_) ? DType::kFp32 : output_)),
        profile_(options.tolerance.profile),
        saturates_(options.saturates),

        scalars_are_finite_(std::ranges::all_of(test_case.operands, is_finite_or_a_tensor)),
        expectations_(test_case, seed, golden, output.view()),
        golden_(expectations_.model()),
        index_test_(golden_.index_test()),
        stats_(Pipeline::slot_count(), ErrorStats<Real>(overflow_of<Real>(output_))),
        scores_(Pipeline::slot_count()) {
    // A function or a file cannot say where a quantised result may be off, so the user may.
    const bool allows_steps = options.tolerance.atol >= 1 && kind_of(output_) == Kind::kInteger &&
                              (output.expected || !test_case.op->goldens.empty());
    if ((!is_integral(output_) && !test_case.op->is_exact) || allows_steps) {
      limits_ = limits_of(options.tolerance, output_);
    } else if (!is_a_grade(profile_)) {
      profile_ = Profile::kNative;
    }
  }

  void add(const DeviceTensor::Block& block) override {
    const OwnWork own_work;
    static thread_local const auto results = std::make_unique<Values<Real>>();
    results->read(output_, block.bytes, block.count);
    auto& current = expectations_.at(block.position, block.count);
    const ElementBlock<Real>& elements = current.elements;
    fit_to(*results, elements, current.expected);

    const ExpectedBlock<Real>& expected = expected_under(profile_, *results, current);
    Measures<Real> measures;
    Score score = measure(profile_, block.count, *results, expected, measures);
    if (limits_) apply_limits(block.count, measures.sizes, measures.bounds);
    stats_[block.slot].add(
        {elements, expected, *results, measures.bounds, measures.sizes, measures.errors}, format_,
        limits_ ? limits_->cap : std::nullopt);

    // A block that meets one grade meets the later ones, so most are measured only once.
    Profile measured = profile_;
    if (&expected != &current.expected) {
      measured = Profile::kFormula;
      score = measure(measured, block.count, *results, current.expected, measures);
    }
    scores_[block.slot].front().merge(score);
    for (size_t i = 1; i < kGrades.size(); ++i) {
      if (score.misses > 0 && kGrades[i] != measured) {
        measured = kGrades[i];
        measure(measured, block.count, *results, expected_under(measured, *results, current),
                measures);
      }
      if (score.misses > 0) score = score_of(block.count, measures);
      scores_[block.slot][i].merge(score);
    }
  }

  bool may_vary(const DeviceTensor::Block& block) const override {
    return expectations_.may_vary(block.position, block.count);
  }

  ValueCheck conclude() const override {
    ErrorStats<Real> total = stats_.front();
    for (const ErrorStats<Real>& stats : std::span(stats_).subspan(1)) total.merge(stats);
    const int64_t judged = total.elements - total.unjudged;
    ValueCheck check{
        {}, std::nullopt, grade(total.elements), total.unexplained, golden_.knows_values()};
    Accuracy& accuracy = check.accuracy;
    accuracy.elements = total.elements;
    accuracy.mismatches = total.mismatches;
    accuracy.unjudged = total.unjudged;
    accuracy.weak = total.constant.exists();
    if (judged == 0) return check;
    accuracy.max_abs_err = static_cast<double>(total.max_abs_err);
    accuracy.max_rel_err = static_cast<double>(total.max_rel_err);
    accuracy.worst = describe(total.worst);
    accuracy.bound_share = static_cast<double>(total.worst.share);
    if (!is_integral(output_)) {
      accuracy.max_ulp = static_cast<double>(total.max_ulp);
      accuracy.mere = static_cast<double>(total.floored_error_sum / judged);
      accuracy.mare = static_cast<double>(total.max_floored_error);
      accuracy.ulp_histogram = total.ulp_histogram();
    }
    check.error = error_in(accuracy, total.over_cap);
    return check;
  }

 private:
  // The block belongs to the calling thread, until that thread asks for the next block.
  const ExpectedBlock<Real>& expected_under(Profile profile, const Values<Real>& results,
                                            const typename Expectations<Real>::Block& block) const {
    if (profile != Profile::kNative || &golden_.native() == &golden_) return block.expected;
    static thread_local const auto native = std::make_unique<ExpectedBlock<Real>>();
    golden_.native().expect(block.elements, *native);
    fit_to(results, block.elements, *native);
    return *native;
  }

  // Each `formula` bound becomes the bound on the side where the result lies.
  void fit_to(const Values<Real>& results, const ElementBlock<Real>& elements,
              ExpectedBlock<Real>& expected) const {
    choose_sides(elements.count, results.real(), expected);
    for (size_t i = 0; i < elements.count && index_test_; ++i) {
      const Real answer = results.real()[i];
      if (expected.formula[i] == kUnjudged) continue;
      const bool is_right = std::abs(answer) <= kMaxElements && answer == std::trunc(answer) &&
                            index_test_(elements.index[i], static_cast<int64_t>(answer));
      expected.set(i, {is_right ? answer : expected.real[i]});
    }
    if (saturates_) excuse_what_is_not_finite(elements, expected);
  }

  OPGAUGE_VECTORIZE static void choose_sides(size_t count, const Real* results,
                                             ExpectedBlock<Real>& __restrict expected) {
    for (size_t i = 0; i < count; ++i) {
      const Real above = expected.formula[i];
      const Real below = expected.below[i];
      expected.formula[i] = results[i] < expected.real[i] ? below : above;
    }
  }

  // A saturating device has no infinity or NaN to read, and none to show that a step overflowed.
  void excuse_what_is_not_finite(const ElementBlock<Real>& elements,
                                 ExpectedBlock<Real>& expected) const {
    for (size_t i = 0; i < elements.count; ++i) {
      bool is_finite = scalars_are_finite_ && !expected[i].has(kInnerOverflow);
      for (const Values<Real>& input : elements.inputs) {
        const Value<Real> value = input[i];
        is_finite = is_finite && std::isfinite(value.real()) && std::isfinite(value.imag());
      }
      if (!is_finite || expected[i].has(kMayOverflow)) expected.formula[i] = kUnjudged;
      if (is_finite) continue;
      expected.strict[i] = kUnjudged;
      expected.traits[i] |= kUnpromised;
    }
  }

  // This also returns the score under `strict`.
  Score measure(Profile profile, size_t count, const Values<Real>& results,
                const ExpectedBlock<Real>& expected, Measures<Real>& measures) const {
    const Real ceiling = is_derived(profile) ? kUnjudged : 0;
    if (kind_of(output_) != Kind::kComplex && !saturates_) {
      if (const auto score = measure_ordinary(ceiling, count, results.real(), expected, measures))
        return *score;
    }
    const auto under = [&](Profile rules) {
      const ErrorMeasure<Real> error(output_, saturates_, rules);
      return error.is_plain()
                 ? measure_each<true>(error, ceiling, count, results, expected, measures)
                 : measure_each<false>(error, ceiling, count, results, expected, measures);
    };
    const Score score = under(Profile::kStrict);
    // A real result that meets `strict` has the same error under every tolerance.
    if (profile != Profile::kStrict && (score.misses > 0 || kind_of(output_) == Kind::kComplex)) {
      under(profile);
    }
    if (is_derived(profile)) excuse_overflows(count, results, expected, measures);
    return score;
  }

  // This is measure() for a block in which a plain difference is the error under every tolerance.
  // It fails if a number or a bound is not finite, or if a trait may matter.
  OPGAUGE_VECTORIZE static std::optional<Score> measure_ordinary(
      Real ceiling, size_t count, const Real* results, const ExpectedBlock<Real>& block,
      Measures<Real>& __restrict measures) {
    uint32_t traits = kNoTraits;
    for (size_t i = 0; i < count; ++i) traits |= block.traits[i];
    if ((traits & ~kSignedZero) != 0) return std::nullopt;
    int64_t misses = 0;
    size_t finite = 0;
    for (size_t i = 0; i < count; ++i) {
      const Real error = std::abs(results[i] - block.real[i] - block.tail[i]);
      misses += error <= smaller(block.strict[i], block.formula[i]) ? 0 : 1;
      finite += error + block.formula[i] < kUnjudged ? 1 : 0;
      measures.bounds[i] = smaller(block.formula[i], larger(block.strict[i], ceiling));
      measures.sizes[i] = size_with_tail(block.real[i], block.tail[i]);
      measures.errors[i] = error;
    }
    int64_t other_signs = 0;
    for (size_t i = 0; i < count && traits != kNoTraits; ++i)
      other_signs +=
          std::copysign(Real(1), results[i]) != std::copysign(Real(1), block.real[i]) ? 1 : 0;
    if (finite < count || other_signs > 0) return std::nullopt;
    return Score{.misses = misses};
  }

  // `ceiling` is 0 for the `strict` bound, and infinite for the `formula` bound. The score is
  // against the `strict` bound.
  template <bool kPlain>
  OPGAUGE_VECTORIZE static Score measure_each(const ErrorMeasure<Real> measure, Real ceiling,
                                              size_t count, const Values<Real>& results,
                                              const ExpectedBlock<Real>& block,
                                              Measures<Real>& __restrict measures) {
    Score score;
    for (size_t i = 0; i < count; ++i) {
      const Expected<Real> expected = block[i];
      const Real size =
          kPlain ? size_with_tail(expected.value.real(), expected.tail) : std::abs(expected.value);
      const Real error = measure.template of<kPlain>(results[i], expected);
      // In 16 bits `formula` is the tighter of the two, and `strict` passes nothing that it fails.
      score.add(error, smaller(expected.strict, expected.formula));
      const Real bound = smaller(expected.formula, larger(expected.strict, ceiling));
      measures.bounds[i] = bound;
      measures.sizes[i] = size < HUGE_VAL ? size : 1;
      measures.errors[i] = bound == kUnjudged ? 0 : error;
    }
    return score;
  }

  // An overflow leaves an infinity or NaN, so it is no excuse for a wrong number.
  OPGAUGE_VECTORIZE static void excuse_overflows(size_t count, const Values<Real>& results,
                                                 const ExpectedBlock<Real>& expected,
                                                 Measures<Real>& measures) {
    uint32_t traits = kNoTraits;
    for (size_t i = 0; i < count; ++i) traits |= expected.traits[i];
    for (size_t i = 0; i < count && (traits & kMayOverflow) != 0; ++i) {
      if (!expected[i].has(kMayOverflow)) continue;
      // Another order of the steps may turn an infinity into NaN, but not into the other infinity.
      if (expected[i].has(kExactInfinity) && !std::isnan(results[i].real())) continue;
      if (std::isfinite(results[i].real()) && !(measures.errors[i] <= measures.bounds[i])) continue;
      measures.bounds[i] = kUnjudged;
      measures.errors[i] = 0;
    }
  }

  OPGAUGE_VECTORIZE static Score score_of(size_t count, const Measures<Real>& measures) {
    Score score;
    for (size_t i = 0; i < count; ++i) score.add(measures.errors[i], measures.bounds[i]);
    return score;
  }

  std::optional<Profile> grade(int64_t elements) const {
    for (size_t i = 0; i < kGrades.size() && elements > 0; ++i) {
      Score total;
      for (const Scores& scores : scores_) total.merge(scores[i]);
      if (total.misses == 0 && !is_most(total.unjudged, elements)) return kGrades[i];
    }
    return std::nullopt;
  }

  // The limits replace the `strict` bound, wherever there is one.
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

  OptionalError error_in(const Accuracy& accuracy, int64_t over_cap) const {
    const WorstElement& worst = *accuracy.worst;
    const std::string example =
        fmt::format("at {}{}{} gave {} for {}", worst.index, worst.inputs.empty() ? "" : " ",
                    worst.inputs_text(), worst.result, worst.expected);
    const double strays = limits_ ? limits_->stray_share * double(accuracy.elements) : 0;
    if (double(accuracy.mismatches) > strays) {
      return fmt::format("{} of {}; {} (bound {:.3g})", accuracy.mismatches, accuracy.elements,
                         example, worst.bound);
    }
    if (over_cap > 0) {
      return fmt::format("{} of {} are over the cap; {}", over_cap, accuracy.elements, example);
    }
    if (limits_ && limits_->max_mere && !(*accuracy.mere < *limits_->max_mere)) {
      return fmt::format("MERE is {:.3g} and must be below {:.3g}", *accuracy.mere,
                         *limits_->max_mere);
    }
    return std::nullopt;
  }

  WorstElement describe(const typename ErrorStats<Real>::Worst& worst) const {
    constexpr int kDigitsPastTheType = 2;
    const std::vector<const Operand*> operands = case_.inputs();
    std::vector<std::pair<std::string, std::string>> inputs;
    for (const Value<Real> value : worst.inputs) {
      const Operand& operand = *operands[inputs.size()];
      inputs.emplace_back(operand.argument->name, format_value(operand.dtype, value));
    }
    return {format_index(shape_, worst.index), inputs, format_value(output_, worst.result),
            format_value(output_, worst.expected, kDigitsPastTheType),
            static_cast<double>(worst.bound)};
  }

  const Case& case_;
  const Shape& shape_;
  DType output_;
  FloatFormat format_;  // An integer output does not use the format.
  Profile profile_;
  bool saturates_;

  bool scalars_are_finite_;
  std::optional<Limits> limits_;
  Expectations<Real> expectations_;
  const GoldenModel& golden_;
  GoldenModel::IndexTest index_test_;
  std::vector<ErrorStats<Real>> stats_;  // Each slot has its own stats and scores.
  std::vector<Scores> scores_;
};

}  // namespace

std::unique_ptr<Judge> make_judge(const Case& test_case, const Operand& output, uint64_t seed,
                                  const GoldenModel& golden, const JudgeOptions& options) {
  if (needs_long_double(test_case) && !golden.has_tails()) {
    return std::make_unique<TypedJudge<long double>>(test_case, output, seed, golden, options);
  }
  return std::make_unique<TypedJudge<double>>(test_case, output, seed, golden, options);
}

}  // namespace opgauge
