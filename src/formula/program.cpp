#include "formula/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace opgauge {
namespace {

Kind kind_of_result(const Step& step, Kind highest) {
  const PrimitiveInfo& info = info_of(step.primitive);
  if (highest == Kind::kComplex && !info.takes_complex)
    throw FormulaError(step.offset, fmt::format("{} does not take a complex value",
                                                info.name.substr(info.name.starts_with('_'))));
  switch (info.typing) {
    case Typing::kLeaf:
    case Typing::kSelection:
      return highest;
    case Typing::kArithmetic:
      return std::max(highest, Kind::kInteger);
    case Typing::kFloating:
      return std::max(highest, Kind::kFloating);
    case Typing::kPredicate:
      return Kind::kBool;
    case Typing::kMagnitude:
      return std::min(highest, Kind::kFloating);
    case Typing::kComplex:
      return Kind::kComplex;
    case Typing::kPosition:
      return Kind::kInteger;
    case Typing::kBitwise:
      break;
  }
  if (highest <= Kind::kInteger)
    return step.primitive > Primitive::kInvert ? Kind::kInteger : highest;
  throw FormulaError(step.offset,
                     fmt::format("{} does not take a floating value; {}", info.name,
                                 step.primitive == Primitive::kXor
                                     ? "a power is written **"
                                     : "a comparison beside & or | needs parentheses"));
}

}  // namespace

Program::Program(const Formula& formula, const std::string& output, const FactsOf& facts_of,
                 bool has_shapes) {
  Binder binder(formula, facts_of);
  try {
    binder.check_assertions();
  } catch (const ShapeError& error) {
    misfit_ = error.what();
  }
  std::vector<std::optional<size_t>> kept(formula.steps.size());
  const std::function<size_t(size_t)> keep = [&](size_t i) {
    Step step = bind(binder, formula, i, has_shapes);
    if (kept[i]) return *kept[i];
    for (size_t k = 0; k < step.inputs().size(); ++k) step.operands[k] = keep(step.operands[k]);
    return kept[i].emplace(append(std::move(step)));
  };
  keep(formula.results.at(output));
  reject_empty_choices();
}

// The index moves on to the branch that the case takes.
Step Program::bind(Binder& binder, const Formula& formula, size_t& index, bool has_shapes) {
  using enum Primitive;
  const auto size = [](Number value) {
    return Step{.constant = value,
                .kind = Fixed::of(value).is_whole() ? Kind::kInteger : Kind::kFloating};
  };
  try {
    const Step& step = formula.steps[index = binder.chosen(index)];
    if (!has_shapes && step.primitive != kArgument && !binder.is_test(index)) return step;
    // After a misfit, only the kinds are still wanted.
    if (misfit_ && step.primitive != kArgument && step.primitive < kSubscript &&
        !binder.is_test(index))
      return step;
    const std::optional<Fixed>& fixed = binder.value(index);
    if (fixed && fixed->is_none() && step.primitive == kArgument) {
      // An assertion may be what forbids leaving the argument out.
      if (misfit_) return size(1);
      throw FormulaError(step.offset,
                         fmt::format("{0} is optional; write a value for when it is left out, as "
                                     "in (0 if {0} is None else {0})",
                                     step.argument));
    }
    if (fixed && !fixed->is_number())
      throw FormulaError(step.offset, "a tensor or a number belongs here");
    if (fixed && binder.is_test(index)) return {.constant = fixed->number};
    if (fixed && (!is_elementwise(step.primitive) || binder.is_an_item(step)))
      return size(fixed->number);
    return has_shapes ? binder.shaped(index) : step;
  } catch (const ShapeError& error) {
    // In an elementwise formula only a division by 0 fails here, and that is evaluated later.
    if (!misfit_ && has_shapes) misfit_ = error.what();
    const Step& step = formula.steps[index];
    const bool is_of_a_shape =
        step.primitive == kSubscript && formula.steps[step.operands[0]].primitive >= kNone;
    return step.primitive >= kNone || is_of_a_shape ? size(1) : step;
  }
}

// No element can be the largest of none. That does not matter if the result is empty too.
void Program::reject_empty_choices() {
  for (const Step& step : steps_) {
    const bool chooses = is_reduction(step.primitive) &&
                         info_of(step.primitive).typing == Typing::kSelection && !misfit_;
    if (chooses && element_count(steps_[step.operands[0]].view.shape) == 0 &&
        element_count(result().view.shape) > 0) {
      misfit_ = "an empty axis has no element to choose";
    }
  }
}

int64_t Program::terms_of(const Step& step) const {
  const Shape& shape = steps_[step.operands[0]].view.shape;
  if (step.primitive == Primitive::kMatmul) return shape.back();
  int64_t count = 1;
  for (const size_t axis : step.axes) count *= shape[axis];
  return count;
}

bool Program::reads_as_number(const std::string& argument) const {
  const auto is_it = [&](size_t i) { return steps_[i].argument == argument; };
  return is_it(steps_.size() - 1) || std::ranges::any_of(steps_, [&](const Step& step) {
           const size_t conditions = step.primitive == Primitive::kWhere ? 1 : 0;
           return std::ranges::any_of(step.inputs().subspan(conditions), is_it);
         });
}

void Program::assign_kinds(const std::function<Kind(const std::string&)>& kind_of_argument) {
  std::vector<size_t> moved;
  for (Step& step : std::exchange(steps_, {})) {
    for (size_t k = 0; k < step.inputs().size(); ++k) step.operands[k] = moved[step.operands[k]];
    if (!step.argument.empty()) step.kind = kind_of_argument(step.argument);
    if (step.primitive == Primitive::kIndex) step.kind = Kind::kInteger;
    moved.push_back(step.inputs().empty() ? append(step) : append_typed(step));
  }
}

void Program::cast_result(Kind kind) {
  const size_t result = steps_.size() - 1;
  if (kind == Kind::kBool && steps_[result].kind != Kind::kBool) {
    append_typed({Primitive::kNotEqual, {result, append({})}});
  } else if (kind < Kind::kComplex && steps_[result].kind == Kind::kComplex) {
    append_typed({Primitive::kReal, {result}});
  }
}

size_t Program::append(Step step) {
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

size_t Program::append_typed(Step step) {
  using enum Primitive;
  Kind highest = Kind::kBool;
  for (const size_t input : step.inputs().subspan(step.primitive == kWhere ? 1 : 0))
    highest = std::max(highest, steps_[input].kind);
  step.kind = kind_of_result(step, highest);

  size_t& first = step.operands[0];
  // These two have nothing to round in such a value.
  if (step.primitive == kConvert && highest >= Kind::kFloating) return first;
  if (step.primitive == kMaybeRound && highest != Kind::kFloating) return first;
  if (step.view.shape.empty() && is_elementwise(step.primitive)) step.view = steps_[first].view;
  if (step.primitive == kWhere && steps_[first].kind != Kind::kBool)
    first = append_typed({kNotEqual, {first, append({})}});
  // An uncertain bool is an interval, on which these forms work and the bitwise ones do not.
  if (step.kind == Kind::kBool) {
    if (step.primitive == kAnd) step.primitive = kMinimum;
    if (step.primitive == kOr) step.primitive = kMaximum;
    if (step.primitive == kXor) step.primitive = kNotEqual;
    if (step.primitive == kInvert)
      step = {.primitive = kEqual, .operands = {first, append({})}, .view = step.view};
  }
  // A library also converts an integer that it only compares with a float, or chooses instead of
  // one.
  const bool converts =
      std::max(highest, step.kind) >= Kind::kFloating && step.primitive != kConvert;
  for (size_t k = 0; converts && k < step.inputs().size(); ++k) {
    size_t& operand = step.operands[k];
    if (steps_[operand].kind == Kind::kInteger) operand = append_typed({kConvert, {operand}});
  }
  return append(std::move(step));
}

}  // namespace opgauge
