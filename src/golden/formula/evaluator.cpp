#include "golden/formula/evaluator.h"

#include <algorithm>
#include <deque>

#include "golden/formula/steps.h"

namespace opgauge {
namespace {

template <class Real>
OPGAUGE_VECTORIZE bool reaches_past(Real limit, const StepColumn<Real> column, size_t count) {
  const auto is_past = [&](Real x) {
    return (std::abs(x) >= limit) & (std::abs(x) < Interval<Real>::kInfinity);
  };
  int64_t found = 0;
  for (size_t i = 0; i < count; ++i)
    found += (is_past(column.low[i]) | is_past(column.high[i])) ? 1 : 0;
  return found > 0;
}

template <class Real>
OPGAUGE_VECTORIZE void overflow_at(Real limit, size_t count, ColumnBuffer<Real>& buffer) {
  const auto overflowed = [&](Real x) {
    return std::abs(x) >= limit ? std::copysign(Interval<Real>::kInfinity, x) : x;
  };
  for (size_t i = 0; i < count; ++i) {
    buffer.low[i] = overflowed(buffer.low[i]);
    buffer.high[i] = overflowed(buffer.high[i]);
  }
}

// This copies the first element to the whole block.
template <class Real>
OPGAUGE_VECTORIZE StepColumn<Real> spread(const StepColumn<Real> one, Kind kind, size_t count,
                                          ColumnBuffer<Real>& out) {
  const Real value = one.value[0];
  const Interval<Real> range = one[0];
  std::fill_n(out.value.data(), count, value);
  if (kind != Kind::kComplex && (one.has_points() || range.is_just(value))) return out.points();
  return out.fill(range, count);
}

template <class Real>
StepColumn<Real> compute(const Step& step, const StepInputs<Real>& in, DType integer_type,
                         const FloatFormat& working, ColumnBuffer<Real>& out) {
  if (step.kind == Kind::kComplex || std::ranges::count(in.kinds, Kind::kComplex) > 0)
    return complex_step(step, in, working, out);
  if (is_exact_step(step)) return exact_step(step.primitive, in, out);
  if (step.kind == Kind::kInteger) return integer_step(step.primitive, in, integer_type, out);
  return is_approximated(step.primitive) ? function_step(step.primitive, in, working, out)
                                         : arithmetic_step(step.primitive, in, working, out);
}

}  // namespace

Evaluator::Evaluator(const Case& test_case, const Formula& formula, const Operand& output,
                     const Computation& computation, Kind kind)
    : computation_(computation), program_(program_of(test_case, formula, output)) {
  const Program untyped = program_;
  assign_kinds(program_, test_case, computation.common);
  // Where dtypes are promoted, a sum of bools is a bool, whatever the output's dtype is.
  if (test_case.op->promotes && computation.common == DType::kBool &&
      program_.result().kind == Kind::kInteger) {
    program_.cast_result(Kind::kBool);
  }
  program_.cast_result(kind);
  for (const Step& step : program_.steps()) {
    Plan plan{.is_uniform = step.primitive != Primitive::kIndex && is_elementwise(step.primitive),
              .value = step.constant,
              .range = {step.constant, step.constant}};
    if (!step.argument.empty()) {
      plan = plan_argument(test_case, step, is_promoted(test_case[step.argument], untyped));
    } else if (step.kind == Kind::kFloating) {
      plan.range = perhaps_rounded(plan.range, computation.working());
    }
    for (const size_t input : step.inputs()) {
      plan.is_uniform &= plans_[input].is_uniform;
      const DType dtype = plans_[input].dtype;
      if (kind_of(dtype) == Kind::kInteger && dtype != DType::kInt64) plan.dtype = dtype;
    }
    // As in NumPy, small integers are summed in 64 bits.
    const bool widens =
        !is_elementwise(step.primitive) && !step.inputs().empty() && !is_exact_step(step);
    if (step.kind != Kind::kInteger || widens) plan.dtype = DType::kInt64;
    plan.terms = terms_in(step);
    for (const size_t input : step.inputs()) plans_[input].is_spread |= !plan.is_uniform;
    all_steps_.push_back(plans_.size());
    plans_.push_back(plan);
  }
  plans_.back().is_spread = true;
}

int64_t Evaluator::terms_in(const Step& step) const {
  using enum Primitive;
  if (step.kind != Kind::kFloating) return 0;
  if (step.primitive == kSum || step.primitive == kMatmul) return program_.terms_of(step);
  const bool is_linear =
      is_view(step.primitive) || (step.primitive >= kMaybeRound && step.primitive <= kNegative);
  int64_t terms = 0;
  for (const size_t input : is_linear ? step.inputs() : std::span<const size_t>()) {
    // A sum that is broadcast was finished before it met the other operand.
    if (element_count(program_.steps()[input].view.shape) == element_count(step.view.shape))
      terms = std::max(terms, plans_[input].terms);
  }
  return terms;
}

std::optional<Number> Evaluator::fixed_value(size_t step) const {
  const Step& found = program_.steps()[step];
  if (found.primitive == Primitive::kConvert) return fixed_value(found.operands[0]);
  return plans_[step].is_uniform && found.inputs().empty() && plans_[step].imag == 0
             ? std::optional(plans_[step].value)
             : std::nullopt;
}

Evaluator::Plan Evaluator::plan_argument(const Case& test_case, const Step& step,
                                         bool is_promoted) const {
  const Operand& operand = test_case[step.argument];
  const DType own = operand.passed_dtype();
  const DType common = is_promoted ? computation_.common : own;
  const Conversion conversion(part_of(own), part_of(common));
  Plan plan{.dtype = is_promoted ? common : DType::kInt64};
  if (operand.argument->is_tensor()) {
    const std::vector<const Operand*> inputs = test_case.inputs();
    plan.is_uniform = false;
    plan.input = std::ranges::find(inputs, &operand) - inputs.begin();
    if (!holds_every(part_of(common), part_of(own))) plan.conversion = conversion;
    return plan;
  }
  plan.value = operand.passed_value();
  if (operand.argument->is_converted && is_integral(common))
    plan.value = common == DType::kBool ? Number(plan.value != 0) : std::trunc(plan.value);
  // An integer scalar wraps to the tensor's type, unless both are on their way to be floats.
  const bool wraps = is_integral(common) && program_.result().kind < Kind::kFloating;
  if (wraps || test_case.op->is_exact) plan.value = conversion(plan.value);
  plan.imag = nearest_in(part_of(own), operand.imag);
  if (test_case.op->is_exact && plan.imag != 0) plan.imag = conversion(plan.imag);
  plan.range = {plan.value, plan.value};
  if (step.kind < Kind::kFloating) return plan;
  plan.range = perhaps_rounded(plan.range, computation_.working());
  if (computation_.narrows_scalars) {
    const Number narrow = Conversion(DType::kFp64, computation_.floating())(plan.value);
    // In a user's operator, only an aclScalar may be narrowed, and only where it keeps its digits.
    const bool keeps_digits = std::abs(narrow - plan.value) <=
                              format_of(computation_.floating()).epsilon * std::abs(plan.value);
    if ((test_case.op->is_shipped && test_case.op->is_elementwise) ||
        (operand.argument->has_dtype() && keeps_digits))
      plan.range = hull<Number>(plan.range, {narrow, narrow});
  }
  plan.overflows = std::isinf(plan.range.reach());
  return plan;
}

template <class Real>
StepColumn<Real> Evaluator::load(size_t index, size_t count, const Reader<Real>& read,
                                 ColumnBuffer<Real>& out) const {
  const Plan& plan = plans_[index];
  const bool is_complex = program_.steps()[index].kind == Kind::kComplex;
  if (plan.is_uniform) {
    out.value[0] = static_cast<Real>(plan.value);
    const Interval<Real> range{static_cast<Real>(plan.range.low),
                               static_cast<Real>(plan.range.high)};
    const Real width = range.low < range.high ? range.high - range.low : 0;
    const auto imag = static_cast<Real>(plan.imag);
    const Real imag_width = std::abs(computation_.working().round(imag) - imag);
    out.set(0, is_complex ? Interval<Real>{imag, width + imag_width} : range);
    return out.column();
  }
  const StepColumn<Real> column = read(index, out);
  if (program_.steps()[index].argument.empty()) return column;
  const Real* zeros = StepColumn<Real>::zeros();
  const Real* real = column.value;
  const Real* imag = column.has_points() ? zeros : column.low;
  if (plan.conversion) {
    const auto convert = [&](Real x) { return (*plan.conversion)(x); };
    std::transform(real, real + count, out.value.begin(), convert);
    if (is_complex) std::transform(imag, imag + count, out.low.begin(), convert);
    real = out.value.data();
    imag = out.low.data();
  }
  return is_complex ? StepColumn<Real>{real, imag, zeros, zeros}
                    : StepColumn<Real>::of_points(real);
}

// A bias may be the first term of the sum, and is then a part of every partial sum.
template <class Real>
void Evaluator::allow_for_accumulation(const Step& step, const StepInputs<Real>& in,
                                       ColumnBuffer<Real>& out) const {
  for (size_t k = 0; k < 2; ++k) {
    const auto n = static_cast<Real>(plans_[step.operands.at(1 - k)].terms);
    const Real share = smaller(2 * n, n + 8 * std::sqrt(n)) * computation_.working().epsilon / 2;
    for (size_t i = 0; i < in.count && n > 1; ++i) {
      const Real error = share * in.columns.at(k)[i].reach();
      if (!std::isfinite(error)) continue;
      out.low[i] -= error;
      out.high[i] += error;
    }
  }
}

template <class Real>
Evaluator::Result<Real> Evaluator::run(const ElementBlock<Real>& elements, Overflow overflow,
                                       uint32_t* traits) const {
  const Reader<Real> read = [&](size_t step, ColumnBuffer<Real>& out) {
    if (program_.steps()[step].primitive == Primitive::kIndex) {
      std::copy_n(elements.index.begin(), elements.count, out.value.begin());
      return out.points();
    }
    const Values<Real>& input = elements.inputs[plans_[step].input];
    return StepColumn<Real>{input.real(), input.imag(), StepColumn<Real>::zeros(),
                            StepColumn<Real>::zeros()};
  };
  return run_steps(all_steps_, elements.count, read, overflow, traits);
}

template <class Real>
Evaluator::Result<Real> Evaluator::run_steps(std::span<const size_t> order, size_t count,
                                             const Reader<Real>& read, Overflow overflow,
                                             uint32_t* traits) const {
  // A deque never moves its buffers, and memory grows with the formula but not with the tensors.
  static thread_local std::deque<ColumnBuffer<Real>> buffers;
  static thread_local std::vector<StepColumn<Real>> columns;
  const std::vector<Step>& steps = program_.steps();
  buffers.resize(std::max(buffers.size(), order.size()));
  columns.resize(steps.size());
  const FloatFormat& working = computation_.working();
  const Real limit = working.overflow_threshold<Real>();
  const StepColumn<Real> nothing = StepColumn<Real>::of_points(StepColumn<Real>::zeros());

  Result<Real> result;
  auto buffer = buffers.begin();
  for (const size_t i : order) {
    const Step& step = steps[i];
    const Plan& plan = plans_[i];
    ColumnBuffer<Real>& out = *buffer++;
    const bool is_read = step.inputs().empty() || !is_elementwise(step.primitive);
    StepInputs<Real> in{plan.is_uniform ? 1 : count, {nothing, nothing, nothing}, {}};
    for (size_t k = 0; k < step.inputs().size() && !is_read; ++k) {
      in.columns.at(k) = columns[step.operands[k]];
      in.kinds.at(k) = steps[step.operands[k]].kind;
    }
    const FloatFormat& format =
        step.primitive == Primitive::kMaybeRound ? format_of(computation_.floating()) : working;
    StepColumn<Real> column =
        is_read ? load(i, count, read, out) : compute(step, in, plan.dtype, format, out);
    if (plan.terms > 1 &&
        (step.primitive == Primitive::kAdd || step.primitive == Primitive::kSubtract))
      allow_for_accumulation(step, in, out);
    const bool may_overflow =
        step.kind == Kind::kFloating && column.low == out.low.data() && !column.is_ordinary;
    if (may_overflow && traits != nullptr && i + 1 < steps.size()) {
      for (size_t k = 0; k < count; ++k)
        traits[k] |= trait_if(column[plan.is_uniform ? 0 : k].reach() >= limit, kInnerOverflow);
    }
    if (may_overflow && overflow == Overflow::kToInfinity) overflow_at(limit, in.count, out);
    if (may_overflow && !result.has_overflow)
      result.has_overflow = reaches_past(limit, column, in.count);
    if (plan.is_uniform && plan.is_spread) column = spread(column, step.kind, count, out);
    result.column = columns[i] = column;
  }
  return result;
}

template <class Real>
void Evaluator::mark_conversions(const ElementBlock<Real>& elements,
                                 ExpectedBlock<Real>& expected) const {
  for (const Plan& plan : plans_) {
    if (!plan.overflows && (!plan.conversion || size_of(computation_.floating()) > 2)) continue;
    for (size_t i = 0; i < elements.count; ++i) {
      const bool overflows =
          plan.overflows || std::isinf((*plan.conversion)(elements.inputs[plan.input][i].real()));
      expected.traits[i] |= trait_if(overflows, kInnerOverflow);
    }
  }
}

template void Evaluator::mark_conversions(const ElementBlock<double>&,
                                          ExpectedBlock<double>&) const;
template void Evaluator::mark_conversions(const ElementBlock<long double>&,
                                          ExpectedBlock<long double>&) const;
template Evaluator::Result<double> Evaluator::run_steps(std::span<const size_t>, size_t,
                                                        const Reader<double>&, Overflow,
                                                        uint32_t*) const;
template Evaluator::Result<long double> Evaluator::run_steps(std::span<const size_t>, size_t,
                                                             const Reader<long double>&, Overflow,
                                                             uint32_t*) const;
template Evaluator::Result<double> Evaluator::run(const ElementBlock<double>&, Overflow,
                                                  uint32_t*) const;
template Evaluator::Result<long double> Evaluator::run(const ElementBlock<long double>&, Overflow,
                                                       uint32_t*) const;

}  // namespace opgauge
