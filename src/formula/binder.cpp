#include "formula/binder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formula/shape_rules.h"

namespace opgauge {
namespace {

constexpr int64_t kLongestTuple = 64;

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

// This runs `work`, and puts any ParseError at the step.
template <class Work>
auto at_step(const Step& step, Work work) {
  try {
    return work();
  } catch (const FormulaError&) {
    throw;
  } catch (const ParseError& error) {
    throw ShapeError(step.offset, error.what());
  }
}

Fixed item_of(const Fixed& tuple, const Fixed& key) {
  if (!tuple.is_tuple()) throw ParseError("only a tensor or a list takes a subscript");
  if (key.type != Fixed::Type::kSlice)
    return tuple.items[key.index_below(std::ssize(tuple.items), "index")];
  const Fixed::Run run = key.run_in(std::ssize(tuple.items));
  Fixed part{Fixed::Type::kTuple};
  for (int64_t i = 0; i < run.count; ++i)
    part.items.push_back(tuple.items[run.start + i * run.step]);
  return part;
}

Fixed joined(Fixed tuple, const Fixed& more, int64_t times) {
  for (int64_t i = 0; i < times && !more.items.empty(); ++i) {
    tuple.items.insert(tuple.items.end(), more.items.begin(), more.items.end());
    if (std::ssize(tuple.items) > kLongestTuple) throw ParseError("the list is too long");
  }
  return tuple;
}

Fixed counting(int64_t start, int64_t stop) {
  if (stop - start > kLongestTuple) throw ParseError("the list is too long");
  std::vector<int64_t> values(std::max<int64_t>(stop - start, 0));
  std::iota(values.begin(), values.end(), start);
  return Fixed::of(values);
}

// `not dims` compares a list with 0, and asks whether it is empty.
bool are_equal(const Fixed& a, const Fixed& b) {
  return !a.is_number() && b == Fixed::of(0) ? !a.is_true() : a == b;
}

}  // namespace

Binder::Binder(const Formula& formula, FactsOf facts_of)
    : steps_(formula.steps),
      facts_of_(std::move(facts_of)),
      is_test_(tests_among(steps_)),
      is_evaluated_(steps_.size()),
      values_(steps_.size()) {}

const std::optional<Fixed>& Binder::value(size_t step) {
  if (!is_evaluated_[step]) values_[step] = at_step(steps_[step], [&] { return evaluate(step); });
  is_evaluated_[step] = true;
  return values_[step];
}

const Fixed& Binder::required_value(size_t step) {
  if (const std::optional<Fixed>& fixed = value(step)) return *fixed;
  throw FormulaError(steps_[step].offset,
                     "an axis, a size or a subscript must follow from shapes and whole numbers, by "
                     "+ - * // and %");
}

size_t Binder::chosen(size_t step) {
  if (steps_[step].primitive != Primitive::kWhere) return step;
  const std::optional<Fixed>& condition = value(steps_[step].operands[0]);
  return condition ? chosen(steps_[step].operands[condition->is_true() ? 1 : 2]) : step;
}

void Binder::check_assertions() {
  for (const Step& step : steps_) {
    if (step.primitive == Primitive::kAssert && !required_value(step.operands[0]).is_true())
      throw ShapeError(step.offset, "the formula needs " + step.text);
  }
}

std::optional<Fixed> Binder::evaluate(size_t index) {
  using enum Primitive;
  const Step& step = steps_[index];
  const auto operand = [&](size_t k) { return required_value(step.operands.at(k)); };
  const auto shape = [&] { return shaped(step.operands[0]).view.shape; };
  switch (step.primitive) {
    case kConstant:
      // As in Python, a literal is a double here. Otherwise no double would equal 0.1.
      return Fixed::of(step.kind == Kind::kFloating ? double(step.constant) : step.constant);
    case kArgument: {
      const ArgumentFacts facts = facts_of_(step.argument);
      return facts.is_none ? Fixed{} : facts.value;
    }
    case kIsNone:
      return Fixed::of(facts_of_(step.argument).is_none);
    case kIsText:
      return Fixed::of(facts_of_(step.argument).text == step.text);
    case kWhere:
      return chosen(index) == index ? std::nullopt : value(chosen(index));
    case kNone:
      return Fixed{};
    case kEllipsis:
      return Fixed{Fixed::Type::kEllipsis};
    case kText:
      return Fixed{.type = Fixed::Type::kText, .text = step.text};
    case kEmptyTuple:
      return Fixed{Fixed::Type::kTuple};
    case kAppend:
      if (!operand(1).items.empty() && operand(1).is_tuple()) throw ParseError("lists do not nest");
      return joined(operand(0), {.items = {operand(1)}}, 1);
    case kSlice:
      for (size_t k = 0; k < 3; ++k) {
        if (!operand(k).is_none()) operand(k).integer();
      }
      return Fixed{Fixed::Type::kSlice, 0, {operand(0), operand(1), operand(2)}};
    case kSubscript:
      if (!value(step.operands[0])) return std::nullopt;
      return item_of(operand(0), operand(1));
    case kShape:
      return Fixed::of(shape());
    case kSize: {
      Number count = 1;
      for (const size_t axis : operand(1).axes_of(shape())) count *= shape()[axis];
      return Fixed::of(count);
    }
    case kLength: {
      if (value(step.operands[0])) return Fixed::of(std::ssize(operand(0).items));
      const Step& list = steps_[step.operands[0]];
      if (list.primitive == kArgument && !facts_of_(list.argument).members.empty())
        return Fixed::of(std::ssize(facts_of_(list.argument).members));
      return item_of(Fixed::of(shape()), Fixed::of(0));
    }
    case kRange:
      return counting(operand(0).integer(), operand(1).integer());
    default:
      return is_test_[index] ? evaluate_test(step) : evaluate_arithmetic(step);
  }
}

std::optional<Fixed> Binder::evaluate_test(const Step& step) {
  using enum Primitive;
  const std::optional<Fixed>& a = value(step.operands[0]);
  if (step.inputs().size() == 1)
    return step.primitive == kInvert && a ? std::optional(Fixed::of(!a->is_true())) : std::nullopt;
  // As in Python, `a is None or a > 0` does not read a None.
  const bool joins = step.primitive == kAnd || step.primitive == kOr;
  const Fixed decisive = Fixed::of(step.primitive == kOr);
  if (joins && a == decisive) return a;
  const std::optional<Fixed>& b = value(step.operands[1]);
  if (joins && b == decisive) return b;
  if (!a || !b) return std::nullopt;
  if (joins) return a;
  // An argument that is left out can only be compared with None.
  const bool asks_for_none = steps_[step.operands[1]].primitive == kNone;
  if ((a->is_none() || b->is_none()) && !asks_for_none) return std::nullopt;
  if (step.primitive == kEqual) return Fixed::of(are_equal(*a, *b));
  if (step.primitive == kNotEqual || step.primitive == kXor) return Fixed::of(!are_equal(*a, *b));
  if (!a->is_number() || !b->is_number()) return std::nullopt;
  return Fixed::of(step.primitive == kLess ? a->number < b->number : a->number <= b->number);
}

// Only whole numbers are worked with, since a library may round any other.
std::optional<Fixed> Binder::evaluate_arithmetic(const Step& step) {
  using enum Primitive;
  if (!is_elementwise(step.primitive) || step.inputs().empty()) return std::nullopt;
  const std::optional<Fixed>& a = value(step.inputs().front());
  const std::optional<Fixed>& b = a ? value(step.inputs().back()) : a;
  if (!b) return std::nullopt;
  if (a->is_tuple() && b->is_tuple() && step.primitive == kAdd) return joined(*a, *b, 1);
  if (a->is_tuple() && b->is_whole() && step.primitive == kMultiply)
    return joined({Fixed::Type::kTuple}, *a, b->integer());
  if (!a->is_whole() || !b->is_whole()) return std::nullopt;
  const Number x = a->number;
  const Number y = b->number;
  if (step.primitive == kAdd) return Fixed::of(x + y);
  if (step.primitive == kSubtract) return Fixed::of(x - y);
  if (step.primitive == kMultiply) return Fixed::of(x * y);
  if (step.primitive == kNegative) return Fixed::of(0 - x);
  if (step.primitive == kMinimum) return Fixed::of(std::min(x, y));
  if (step.primitive == kMaximum) return Fixed::of(std::max(x, y));
  if (step.primitive != kFloorDivide && step.primitive != kRemainder) return std::nullopt;
  if (y == 0) throw ParseError("a size is divided by 0");
  return Fixed::of(step.primitive == kRemainder ? x - y * std::floor(x / y) : std::floor(x / y));
}

const Step& Binder::shaped(size_t step) {
  step = chosen(step);
  shaped_.resize(steps_.size());
  if (!shaped_[step]) {
    const std::optional<Fixed>& fixed = value(step);
    if (fixed && !fixed->is_number()) throw ShapeError(steps_[step].offset, "this is no tensor");
    shaped_[step] =
        fixed ? steps_[step] : at_step(steps_[step], [&] { return find_shape(steps_[step]); });
  }
  return *shaped_[step];
}

Step Binder::shape_argument(Step step) {
  const ArgumentFacts facts = facts_of_(step.argument);
  if (!facts.member.empty()) step.argument = facts.member;
  step.view.shape = facts.shape;
  if (facts.members.empty()) return step;
  std::vector<Shape> shapes;
  shapes.reserve(facts.members.size());
  for (const std::string& member : facts.members) shapes.push_back(facts_of_(member).shape);
  step.primitive = Primitive::kStack;
  step.view.shape = broadcast_all(shapes);
  step.view.shape.insert(step.view.shape.begin(), std::ssize(shapes));
  return step;
}

Step Binder::find_shape(Step step) {
  if (step.primitive == Primitive::kArgument) return shape_argument(step);
  if (step.primitive == Primitive::kIndex)
    throw FormulaError(step.offset, "only an elementwise formula has 'index'");
  std::vector<Fixed> parameters;
  for (const size_t parameter : step.parameters()) parameters.push_back(required_value(parameter));
  if (const Step& list = steps_[step.operands[0]]; step.primitive == Primitive::kSubscript &&
                                                   list.primitive == Primitive::kArgument &&
                                                   parameters[0].is_number()) {
    if (const std::vector<std::string> members = facts_of_(list.argument).members;
        !members.empty()) {
      Step member = list;
      member.argument = members[parameters[0].index_below(std::ssize(members), "tensor")];
      member.view.shape = facts_of_(member.argument).shape;
      return member;
    }
  }
  std::vector<Shape> shapes;
  for (const size_t input : step.inputs()) shapes.push_back(shaped(input).view.shape);
  apply_shape_rule(step, shapes, parameters);
  return step;
}

}  // namespace opgauge
