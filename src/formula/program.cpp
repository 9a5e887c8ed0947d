#include "formula/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace opgauge {
namespace {

using Known = std::optional<Number>;

// This marks the steps that give a bool in every case. On these, & | and ~ are logical.
std::vector<bool> tests_among(const std::vector<Step>& steps) {
  using enum Primitive;
  std::vector<bool> is_test;
  for (const Step& step : steps) {
    const Primitive primitive = step.primitive;
    const bool joins_tests =
        primitive >= kAnd && primitive <= kInvert &&
        std::ranges::all_of(step.inputs(), [&](size_t i) -> bool { return is_test[i]; });
    is_test.push_back(joins_tests || info_of(primitive).typing == Typing::kPredicate ||
                      primitive == kIsNone || primitive == kIsText);
  }
  return is_test;
}

// This gives the value of a step that tests only constants and arguments passed by value.
Known decide(const Step& step, const std::vector<Known>& known, bool is_test,
             const std::function<ArgumentFacts(const std::string&)>& facts_of) {
  using enum Primitive;
  // As in Python, a literal is a double here. Otherwise no double would equal 0.1.
  if (step.primitive == kConstant)
    return step.kind == Kind::kFloating ? static_cast<double>(step.constant) : step.constant;
  if (step.primitive == kArgument) return facts_of(step.argument).value;
  if (step.primitive == kIsNone) return facts_of(step.argument).is_none;
  if (step.primitive == kIsText) return facts_of(step.argument).text == step.text;
  if (!is_test) return std::nullopt;
  const Known a = known[step.operands[0]];
  if (step.inputs().size() == 1)
    return step.primitive == kInvert && a ? Known(*a == 0) : std::nullopt;
  const Known b = known[step.operands[1]];
  // As in Python, `a is None or a > 0` does not read a None.
  if (step.primitive == kAnd && (a == 0 || b == 0)) return 0;
  if (step.primitive == kOr && (a == 1 || b == 1)) return 1;
  if (!a || !b) return std::nullopt;
  if (step.primitive == kAnd || step.primitive == kOr) return a;
  if (step.primitive == kLess) return *a < *b;
  if (step.primitive == kLessEqual) return *a <= *b;
  if (step.primitive == kEqual) return *a == *b;
  return step.primitive == kNotEqual || step.primitive == kXor ? Known(*a != *b) : std::nullopt;
}

Kind kind_of_result(const Step& step, Kind highest) {
  const PrimitiveInfo& info = info_of(step.primitive);
  if (highest == Kind::kComplex && !info.takes_complex)
    throw FormulaError(step.offset, fmt::format("{} does not take a complex value", info.name));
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

Program::Program(const Formula& formula, const std::string& output,
                 const std::function<ArgumentFacts(const std::string&)>& facts_of) {
  const std::vector<Step>& all = formula.steps;
  std::vector<Known> known;
  known.reserve(all.size());
  const std::vector<bool> is_test = tests_among(all);
  for (size_t i = 0; i < all.size(); ++i)
    known.push_back(decide(all[i], known, is_test[i], facts_of));

  std::vector<std::optional<size_t>> kept(all.size());
  const std::function<size_t(size_t)> keep = [&](size_t i) {
    if (kept[i]) return *kept[i];
    Step step = all[i];
    if (const Known condition = known[step.operands[0]];
        step.primitive == Primitive::kWhere && condition) {
      return kept[i].emplace(keep(step.operands[*condition != 0 ? 1 : 2]));
    }
    if (step.primitive == Primitive::kArgument && facts_of(step.argument).is_none) {
      throw FormulaError(step.offset,
                         fmt::format("{0} is optional; write a value for when it is left out, as "
                                     "in (0 if {0} is None else {0})",
                                     step.argument));
    }
    if (known[i] && step.primitive > Primitive::kIndex) step = {.constant = *known[i]};
    for (size_t k = 0; k < step.inputs().size(); ++k) step.operands[k] = keep(step.operands[k]);
    return kept[i].emplace(append(std::move(step)));
  };
  keep(formula.results.at(output));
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
    if (step.primitive == Primitive::kArgument) step.kind = kind_of_argument(step.argument);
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
  if (step.primitive == kWhere && steps_[first].kind != Kind::kBool)
    first = append_typed({kNotEqual, {first, append({})}});
  // An uncertain bool is an interval, on which these forms work and the bitwise ones do not.
  if (step.kind == Kind::kBool) {
    if (step.primitive == kAnd) step.primitive = kMinimum;
    if (step.primitive == kOr) step.primitive = kMaximum;
    if (step.primitive == kXor) step.primitive = kNotEqual;
    if (step.primitive == kInvert) step = {kEqual, {first, append({})}};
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
