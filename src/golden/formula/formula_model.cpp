#include "golden/formula/formula_model.h"

#include <algorithm>
#include <mutex>

#include "golden/expectations.h"
#include "golden/formula/output_rule.h"
#include "golden/tensor/tensor_evaluator.h"

namespace opgauge {
namespace {

// An `also` may differ only in a branch that the case does not take, and tables are costly.
std::vector<const Formula*> distinct_formulas(const Case& test_case, const Operand& output) {
  std::vector<const Formula*> formulas = formulas_for(*test_case.op, *output.argument);
  if (test_case.op->is_elementwise || formulas.size() == 1) return formulas;
  const Formula* first = formulas.front();
  const Program usual = program_of(test_case, *first, output);
  std::erase_if(formulas, [&](const Formula* other) {
    return other != first && program_of(test_case, *other, output).steps() == usual.steps();
  });
  return formulas;
}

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
OPGAUGE_VECTORIZE void add_outcomes(const StepColumn<Real> column, size_t count,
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
OPGAUGE_VECTORIZE void copy_column(const StepColumn<Real> from, size_t count,
                                   ColumnBuffer<Real>& __restrict to) {
  for (size_t i = 0; i < count; ++i) {
    to.value[i] = from.value[i];
    to.set(i, from[i]);
  }
}

// Nearly all results are ordinary, and those take a path that can be vectorised.
template <class Real>
OPGAUGE_VECTORIZE void expect_floats(const OutputRule rule, const StepColumn<Real> result,
                                     const StepColumn<Real> other, size_t count,
                                     ExpectedBlock<Real>& __restrict expected) {
  PerElement<Real> lows;
  PerElement<Real> highs;
  StepColumn<Real> rounded = result;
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

// This is all that decides a model.
struct Recipe {
  const Case& test_case;
  const Operand& output;
  Computation computation;
  Leeway leeway;
  bool takes_first_formula = false;
};

// A tuned operator is specified to round once, and so is one of the user's that does not promote.
// Any other may follow PyTorch. An output with a dtype of its own is no cast of another result.
bool may_narrow(const Op& op, const Operand& output) {
  if (!op.is_elementwise) return op.promotes && !output.argument->has_own_dtypes;
  return !op.is_tuned() && (op.promotes || op.is_shipped);
}

// The runner is an Evaluator, or a TensorEvaluator of one precision.
template <class Runner>
class FormulaModel final : public GoldenModel {
 public:
  using MakeRunner = std::function<Runner(Evaluator)>;

  FormulaModel(Recipe recipe, MakeRunner make_runner)
      : recipe_(std::move(recipe)),
        make_runner_(std::move(make_runner)),
        formulas_(runners()),
        rule_(recipe_.computation, recipe_.output.dtype, formulas_.front().program().result(),
              may_narrow(*recipe_.test_case.op, recipe_.output)) {
    for (const KnownDeviation* deviation : recipe_.leeway.deviations) {
      if (deviation->error) errors_.push_back(runner_of(*deviation->error, Kind::kFloating));
    }
  }

  bool is_elementwise() const override { return kIsElementwise; }
  void expect(const ElementBlock<double>& elements,
              ExpectedBlock<double>& expected) const override {
    if constexpr (!std::is_same_v<Runner, TensorEvaluator<long double>>)
      expect_in(elements, expected);
  }
  void expect(const ElementBlock<long double>& elements,
              ExpectedBlock<long double>& expected) const override {
    if constexpr (!std::is_same_v<Runner, TensorEvaluator<double>>) expect_in(elements, expected);
  }

  IndexTest index_test() const override {
    if constexpr (!kIsElementwise) {
      if (const auto& search = formulas_.front().search(); search && search->takes_any())
        return [&search](int64_t element, int64_t index) { return search->holds(element, index); };
    }
    return nullptr;
  }

  const GoldenModel& native() const override {
    Recipe narrow = recipe_;
    narrow.computation.precision = StepPrecision::kNative;
    if (&narrow.computation.working() == &recipe_.computation.working()) return *this;
    std::call_once(has_native_,
                   [&] { native_ = std::make_unique<FormulaModel>(narrow, make_runner_); });
    return *native_;
  }

 private:
  static constexpr bool kIsElementwise = std::is_same_v<Runner, Evaluator>;

  Runner runner_of(const Formula& formula, Kind kind) const {
    return make_runner_({recipe_.test_case, formula, recipe_.output, recipe_.computation, kind});
  }

  std::vector<Runner> runners() const {
    std::vector<Runner> all;
    for (const Formula* formula : distinct_formulas(recipe_.test_case, recipe_.output)) {
      all.push_back(runner_of(*formula, kind_of(recipe_.output.dtype)));
      // Two discs have no hull that is worth having.
      if (all.front().program().result().kind == Kind::kComplex) break;
      if (recipe_.takes_first_formula) break;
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
    } else if (is_integral(recipe_.output.dtype)) {
      for (size_t i = 0; i < count; ++i)
        expected.set(i, rule_.integral(result.value[i], hull(result[i], other[i])));
    } else {
      expect_floats(rule_, result, other, count, expected);
    }
    for (size_t i = 0; i < count; ++i) expected.traits[i] |= traits[i];
    formulas_.front().mark_conversions(elements, expected);
    for (size_t i = 0; i < count && recipe_.leeway.rtol > 0; ++i) {
      const Real limit = recipe_.leeway.atol + recipe_.leeway.rtol * std::abs(expected[i].value);
      if (!(limit < kUnjudged)) continue;
      expected.formula[i] = larger(expected.formula[i], limit);
      expected.below[i] = larger(expected.below[i], limit);
    }
    for (const Runner& error : errors_)
      add_errors(error.run(elements, Evaluator::Overflow::kToInfinity).column, count, expected);
  }

  // This gives the result, and the same where steps overflow.
  template <class Real>
  std::pair<StepColumn<Real>, StepColumn<Real>> evaluate(const ElementBlock<Real>& elements,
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
    for (const Runner& formula : formulas_) {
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
  static void add_errors(const StepColumn<Real>& errors, size_t count,
                         ExpectedBlock<Real>& expected) {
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

  Recipe recipe_;
  MakeRunner make_runner_;
  std::vector<Runner> formulas_;
  std::vector<Runner> errors_;
  OutputRule rule_;
  mutable std::once_flag has_native_;
  mutable std::unique_ptr<const GoldenModel> native_;
};

// This computes nothing until a walk begins, and holds nothing after it.
class TensorModel final : public GoldenModel {
 public:
  explicit TensorModel(Recipe recipe) : recipe_(std::move(recipe)) {}

  bool is_elementwise() const override { return false; }
  std::unique_ptr<const GoldenModel> along(const View& walked, uint64_t seed) const override {
    return needs_long_double(recipe_.test_case) ? make<long double>(walked, seed)
                                                : make<double>(walked, seed);
  }

  std::unique_ptr<const GoldenModel> of_first_formula() const override {
    if (distinct_formulas(recipe_.test_case, recipe_.output).size() == 1) return nullptr;
    Recipe first = recipe_;
    first.takes_first_formula = true;
    return std::make_unique<TensorModel>(first);
  }

 private:
  template <class Real>
  std::unique_ptr<const GoldenModel> make(const View& walked, uint64_t seed) const {
    return std::make_unique<FormulaModel<TensorEvaluator<Real>>>(
        recipe_, [&test_case = recipe_.test_case, walked, seed](Evaluator evaluator) {
          return TensorEvaluator<Real>(std::move(evaluator), test_case, seed, walked);
        });
  }

  Recipe recipe_;
};

}  // namespace

std::shared_ptr<const GoldenModel> make_formula_model(const Case& test_case, const Operand& output,
                                                      Computation computation,
                                                      const Leeway& leeway) {
  if (std::ranges::any_of(leeway.deviations, &KnownDeviation::is_native))
    computation.precision = StepPrecision::kNative;
  const Recipe recipe{test_case, output, computation, leeway};
  if (!test_case.op->is_elementwise) return std::make_shared<TensorModel>(recipe);
  return std::make_shared<FormulaModel<Evaluator>>(recipe, std::identity());
}

double golden_terms(const Case& test_case) {
  double most = 0;
  if (test_case.op->is_elementwise || test_case.op->formulas.empty()) return most;
  for (const Operand* output : test_case.outputs()) {
    const Program program = program_of(test_case, test_case.op->formulas.front(), *output);
    double terms = 0;
    for (const Step& step : program.steps()) {
      if (is_reduction(step.primitive) || is_scan(step.primitive))
        terms += double(element_count(program.steps()[step.operands[0]].view.shape));
    }
    most = std::max(most, terms);
  }
  return most;
}

double golden_bytes(const Case& test_case) {
  // An output that fails is judged again: by one more variant at a time, and by `native` of both.
  constexpr double kModelsAtOnce = 4;
  double most = 0;
  if (test_case.op->is_elementwise) return most;
  const auto bytes_of =
      needs_long_double(test_case) ? table_bytes<long double> : table_bytes<double>;
  for (const Operand* output : test_case.outputs()) {
    TableBytes all;
    for (const Formula* formula : distinct_formulas(test_case, *output)) {
      Program program = program_of(test_case, *formula, *output);
      assign_kinds(program, test_case, common_dtype(test_case, program).value());
      const TableBytes bytes = bytes_of(program);
      all = {all.kept + bytes.kept, std::max(all.passing, bytes.passing)};
    }
    most = std::max(most, kModelsAtOnce * all.kept + all.passing);
  }
  return most;
}

}  // namespace opgauge
