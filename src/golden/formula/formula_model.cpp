#include "golden/formula/formula_model.h"

#include <algorithm>
#include <mutex>

#include "golden/formula/output_rule.h"

namespace opgauge {
namespace {

// This gathers what all the formulas can give, with and without overflow.
template <class Real>
struct Outcomes {
  ColumnBuffer<Real> finite;
  // Only the infinities and NaN in this buffer count.
  ColumnBuffer<Real> overflowed;
  bool are_ordinary = false;
};

// An infinity that an overflow leaves is one more result, and does not bring in the numbers on the
// way to it.
template <class Real>
OPGAUGE_VECTORIZE void add_outcomes(const Column<Real> column, size_t count,
                                    Outcomes<Real>& __restrict outcomes) {
  ColumnBuffer<Real>& finite = outcomes.finite;
  ColumnBuffer<Real>& overflowed = outcomes.overflowed;
  if (column.is_ordinary && outcomes.are_ordinary) {
    for (size_t i = 0; i < count; ++i) {
      finite.low[i] = smaller(finite.low[i], column.low[i]);
      finite.high[i] = larger(finite.high[i], column.high[i]);
    }
    return;
  }
  outcomes.are_ordinary = false;
  for (size_t i = 0; i < count; ++i) {
    const Interval<Real> known = finite.at(i);
    const Real least = larger(column.low[i], -column.high[i]);
    finite.set(i, hull(known, choose(least < Interval<Real>::kInfinity, column[i], known)));
  }
  for (size_t i = 0; i < count; ++i) overflowed.set(i, hull(overflowed.at(i), column[i]));
}

template <class Real>
OPGAUGE_VECTORIZE void copy_column(const Column<Real> from, size_t count,
                                   ColumnBuffer<Real>& __restrict to) {
  for (size_t i = 0; i < count; ++i) {
    to.value[i] = from.value[i];
    to.set(i, from[i]);
  }
}

// Nearly all results are ordinary, and those take a path that can be vectorised.
template <class Real>
OPGAUGE_VECTORIZE void expect_floats(const OutputRule rule, const Column<Real> result,
                                     const Column<Real> other, size_t count,
                                     ExpectedBlock<Real>& __restrict expected) {
  PerElement<Real> lows;
  PerElement<Real> highs;
  Column<Real> rounded = result;
  if (rule.rounds_on_the_way()) {
    for (size_t i = 0; i < count; ++i) {
      const Interval<Real> range = rule.on_the_way(result[i]);
      lows[i] = range.low;
      highs[i] = range.high;
    }
    rounded.low = lows.data();
    rounded.high = highs.data();
  }
  for (size_t i = 0; i < count; ++i) expected.set(i, rule.ordinary(result.value[i], rounded[i]));

  const Real limit = rule.ordinary_limit();
  const auto is_ordinary = [&](size_t i) {
    const Real doubt = result.doubt[i] + other.doubt[i];
    return std::abs(result.value[i]) + std::abs(result.low[i]) + std::abs(result.high[i]) +
               0 * (other.low[i] + other.high[i]) + doubt * limit <
           limit;
  };
  int64_t unusual = 0;
  for (size_t i = 0; i < count; ++i) unusual += is_ordinary(i) ? 0 : 1;
  for (size_t i = 0; i < count && unusual > 0; ++i) {
    if (!is_ordinary(i)) expected.set(i, rule.floating(result.value[i], result[i], other[i]));
  }
}

template <class Real>
OPGAUGE_VECTORIZE void expect_exactly(const Real* values, size_t count,
                                      ExpectedBlock<Real>& __restrict expected) {
  for (size_t i = 0; i < count; ++i) expected.set(i, {.value = values[i], .traits = kSignedZero});
}

class FormulaModel final : public BlockModel<FormulaModel> {
 public:
  FormulaModel(const Case& test_case, const Operand& output, const Computation& computation,
               Leeway leeway)
      : case_(test_case),
        output_(output),
        computation_(computation),
        leeway_(std::move(leeway)),
        formulas_(evaluators()),
        // A tuned operator is specified to round once, and so is one of the user's that does not
        // promote. Any other may follow PyTorch.
        rule_(computation, output.dtype, formulas_.front().program().result(),
              !test_case.op->is_tuned() && (test_case.op->promotes || test_case.op->is_shipped)) {
    for (const KnownDeviation* deviation : leeway_.deviations) {
      if (deviation->error)
        errors_.emplace_back(test_case, *deviation->error, output, computation, Kind::kFloating);
    }
  }

  const GoldenModel& native() const override {
    Computation narrow = computation_;
    narrow.precision = StepPrecision::kNative;
    if (&narrow.working() == &computation_.working()) return *this;
    std::call_once(has_native_,
                   [&] { native_ = make_formula_model(case_, output_, narrow, leeway_); });
    return *native_;
  }

 private:
  friend BlockModel;

  std::vector<Evaluator> evaluators() const {
    std::vector<Evaluator> all;
    for (const Formula& formula : case_.op->formulas) {
      all.emplace_back(case_, formula, output_, computation_, kind_of(output_.dtype));
      // Two discs have no hull that is worth having.
      if (all.front().program().result().kind == Kind::kComplex) break;
    }
    return all;
  }

  template <class Real>
  void expect_in(const ElementBlock<Real>& elements, ExpectedBlock<Real>& expected) const {
    const size_t count = elements.count;
    const Kind kind = formulas_.front().program().result().kind;
    PerElement<uint32_t> traits{};
    const auto [result, other] = evaluate(elements, traits.data());
    if (kind == Kind::kComplex) {
      for (size_t i = 0; i < count; ++i)
        expected.set(i, rule_.complex<Real>({result.value[i], result.low[i]}, result.high[i]));
    } else if (kind == Kind::kBool && result.has_points()) {
      expect_exactly(result.value, count, expected);
    } else if (is_integral(output_.dtype)) {
      for (size_t i = 0; i < count; ++i)
        expected.set(i, rule_.integral(result.value[i], hull(result[i], other[i])));
    } else {
      expect_floats(rule_, result, other, count, expected);
    }
    for (size_t i = 0; i < count; ++i) expected.traits[i] |= traits[i];
    formulas_.front().mark_conversions(elements, expected);
    for (size_t i = 0; i < count && leeway_.rtol > 0; ++i) {
      const Real limit = leeway_.atol + leeway_.rtol * std::abs(expected[i].value);
      if (!(limit < kUnjudged)) continue;
      expected.formula[i] = larger(expected.formula[i], limit);
      expected.below[i] = larger(expected.below[i], limit);
    }
    for (const Evaluator& error : errors_)
      add_errors(error.run(elements, Evaluator::Overflow::kToInfinity).column, count, expected);
  }

  // This gives the result, and the same where steps overflow.
  template <class Real>
  std::pair<Column<Real>, Column<Real>> evaluate(const ElementBlock<Real>& elements,
                                                 uint32_t* traits) const {
    using enum Evaluator::Overflow;
    const auto first = formulas_.front().run(elements, kUnbounded);
    const bool is_complex = formulas_.front().program().result().kind == Kind::kComplex;
    if (is_complex || (formulas_.size() == 1 && !first.has_overflow))
      return {first.column, first.column};
    static thread_local const auto outcomes = std::make_unique<Outcomes<Real>>();
    copy_column(first.column, elements.count, outcomes->finite);
    copy_column(first.column, elements.count, outcomes->overflowed);
    outcomes->are_ordinary = first.column.is_ordinary;
    for (const Evaluator& formula : formulas_) {
      bool has_overflow = first.has_overflow;
      if (&formula != &formulas_.front()) {
        const auto another = formula.run(elements, kUnbounded);
        add_outcomes(another.column, elements.count, *outcomes);
        has_overflow = another.has_overflow;
      }
      if (has_overflow)
        add_outcomes(formula.run(elements, kToInfinity, traits).column, elements.count, *outcomes);
    }
    return {outcomes->finite.column(), outcomes->overflowed.column()};
  }

  template <class Real>
  static void add_errors(const Column<Real>& errors, size_t count, ExpectedBlock<Real>& expected) {
    for (size_t i = 0; i < count; ++i) {
      const Real error = errors.high[i];
      if (!(error > 0)) continue;
      if (error == kUnjudged) {
        expected.set(i, {expected[i].value, kUnjudged, kUnjudged, kUnpromised});
      } else {
        expected.formula[i] += error;
        expected.below[i] += error;
      }
    }
  }

  const Case& case_;
  const Operand& output_;
  Computation computation_;
  Leeway leeway_;
  std::vector<Evaluator> formulas_;
  std::vector<Evaluator> errors_;
  OutputRule rule_;
  mutable std::once_flag has_native_;
  mutable std::shared_ptr<const GoldenModel> native_;
};

}  // namespace

std::shared_ptr<const GoldenModel> make_formula_model(const Case& test_case, const Operand& output,
                                                      Computation computation,
                                                      const Leeway& leeway) {
  if (std::ranges::any_of(leeway.deviations, &KnownDeviation::is_native))
    computation.precision = StepPrecision::kNative;
  return std::make_shared<FormulaModel>(test_case, output, computation, leeway);
}

}  // namespace opgauge
