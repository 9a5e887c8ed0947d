#include "ops/other_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "ops/family_rules.h"
#include "ops/literal.h"

namespace opgauge {
namespace {

const std::vector<Step>& steps_of(const Op& op) {
  static const std::vector<Step> none;
  return op.formulas.empty() ? none : op.formulas.front().steps;
}

bool compares(const Step& step) {
  return step.primitive >= Primitive::kLess && step.primitive <= Primitive::kNotEqual;
}

bool depends_on(const std::vector<Step>& steps, size_t last, const Argument& argument) {
  std::vector<bool> depends;
  for (const Step& step : std::span(steps).first(last + 1)) {
    const auto does = [&](size_t i) -> bool { return depends[i]; };
    // The shape of a tensor is not the argument, whatever made that tensor.
    depends.push_back(
        step.argument == argument.name ||
        (step.primitive != Primitive::kShape && (std::ranges::any_of(step.inputs(), does) ||
                                                 std::ranges::any_of(step.parameters(), does))));
  }
  return depends.back();
}

bool is_an_axis(const Op& op, const Argument& argument) {
  return std::ranges::any_of(steps_of(op), [&](const Step& step) {
    if (step.primitive == Primitive::kSplit)
      return depends_on(steps_of(op), step.operands[2], argument);
    return (is_reduction(step.primitive) || is_scan(step.primitive) ||
            step.primitive == Primitive::kFlip) &&
           depends_on(steps_of(op), step.operands[1], argument);
  });
}

std::vector<Literal> other_axes(const Argument& argument) {
  if (!argument.is_array()) return {{0}, {1}, {-2}, {-1}};
  return {array_literal({0}),    array_literal({1}),       array_literal({-2, -1}),
          array_literal({2, 0}), array_literal({0, 1, 3}), array_literal({})};
}

// Each flag is changed alone, and then kept alone.
std::vector<Literal> other_flags(const Literal& usual) {
  std::vector<Literal> values;
  const std::vector<int64_t> flags = items_of_array(usual.text);
  for (const bool keeps_one : {false, true}) {
    for (size_t i = 0; i < flags.size(); ++i) {
      std::vector<int64_t> changed = flags;
      for (size_t j = 0; j < flags.size(); ++j) changed[j] ^= int64_t{(i == j) != keeps_one};
      values.push_back(array_literal(changed));
    }
  }
  return values;
}

// A mode takes each value that the formula compares it with, and one past them for the last branch.
// An integer that the formula computes with takes a value that is neither 0 nor 1.
std::vector<Literal> other_integers(const Op& op, const Argument& argument) {
  const std::vector<Step>& steps = steps_of(op);
  const Number usual = argument.default_value.number;
  const auto is_it = [&](size_t i) { return steps[i].argument == argument.name; };
  std::set<Number> values;
  std::set<Number> modes;
  for (const Step& step : steps) {
    // These modes of cubeMathType decide how the operands are converted.
    if (step.primitive == Primitive::kMatmul && std::ranges::any_of(step.parameters(), is_it))
      values.insert({0, 1, 2, 3});
    if (std::ranges::none_of(step.inputs(), is_it)) continue;
    const Step& other = steps[step.operands[is_it(step.operands[0]) ? 1 : 0]];
    if (!compares(step) || other.primitive != Primitive::kConstant) {
      values.insert(usual + 3);
    } else if (step.primitive >= Primitive::kEqual) {
      modes.insert(other.constant);
    } else {
      values.insert({other.constant - 1, other.constant, other.constant + 1});
    }
  }
  if (modes.contains(usual)) values.insert(*modes.rbegin() + 1);
  values.merge(modes);
  std::vector<Literal> literals;
  for (const Number value : values) {
    if (value != usual && holds(argument.c_type, value)) literals.push_back({value});
  }
  return literals;
}

std::vector<Literal> other_texts(const Op& op, const Argument& argument) {
  std::vector<Literal> values;
  if (argument.role == Role::kDtype && op.result == ResultRule::kArgument) {
    for (const DType dtype : std::ranges::find_if(op.arguments, &Argument::is_written)->dtypes)
      values.push_back(parse_literal(argument, name_of(dtype)));
    return values;
  }
  for (const Step& step : steps_of(op)) {
    if (step.primitive == Primitive::kIsText && step.argument == argument.name)
      values.push_back({.text = escape_string(step.text)});
  }
  return values;
}

// These keep the default's sign, have no short form in binary, and lie on both sides of 1.
std::vector<Literal> other_floats(Number usual) {
  const double smaller = usual == 0 ? 0.37 : static_cast<double>(usual) * 0.37;
  const double across = std::copysign(std::abs(smaller) < 1 ? 2.3 : 0.37, smaller);
  return {{parse_number(fmt::format("{:.3g}", smaller))}, {across}};
}

// A list of scalars beside a list of outputs has one for each member.
Literal other_reals(const Op& op, const Argument& argument) {
  std::vector<Number> items = numbers_of_array(argument.default_value.text);
  if (items.size() == 1 && argument.role == Role::kScalars && writes_a_list(op)) {
    const auto list = std::ranges::find_if(op.arguments, &Argument::starts_a_list);
    items.resize(static_cast<size_t>(list->default_value.number), items.front());
  }
  for (size_t i = 0; i < items.size(); ++i) items[i] += Number(i + 1);
  return literal_of_numbers(items);
}

std::vector<Literal> derived_values(const Op& op, const Argument& argument) {
  const Number usual = argument.default_value.number;
  if (argument.starts_a_list() && argument.is_read()) return {{usual + 1}, {1}, {kMostMembers}};
  if (!argument.has_value() || rules_of(op.family).terms_at_the_end) return {};
  if (find_rule(op.defaults, argument) != nullptr) return {};
  if (argument.role == Role::kBools) return other_flags(argument.default_value);
  if (argument.holds_reals()) return {other_reals(op, argument)};
  const bool is_whole = argument.role == Role::kValue && kind_of(argument.c_type) == Kind::kInteger;
  if ((is_whole || argument.is_array()) && is_an_axis(op, argument)) return other_axes(argument);
  if (argument.is_array()) return {};
  if (argument.role == Role::kString || argument.role == Role::kDtype)
    return other_texts(op, argument);
  if (argument.role == Role::kScalar) {
    const DTypes& dtypes = op.arguments[op.first_tensor].dtypes;
    return std::ranges::all_of(dtypes, is_integral) ? std::vector<Literal>{{usual + 2}}
                                                    : other_floats(usual);
  }
  if (argument.c_type == DType::kBool) return {{1 - usual}};
  return is_integral(argument.c_type) ? other_integers(op, argument) : other_floats(usual);
}

}  // namespace

std::vector<Literal> other_values(const Op& op, const Argument& argument) {
  std::vector<Literal> values =
      argument.values.empty() ? derived_values(op, argument) : argument.values;
  const bool is_left_out = argument.default_value.is_none;
  if (argument.is_optional && (!is_left_out || argument.is_tensor()))
    values.push_back({.is_none = !is_left_out});
  return values;
}

std::vector<Number> thresholds_of(const Op& op) {
  const std::vector<Step>& steps = steps_of(op);
  std::set<Number> found;
  for (const Step& step : steps) {
    for (const size_t input : compares(step) ? step.inputs() : std::span<const size_t>()) {
      const bool is_negated = steps[input].primitive == Primitive::kNegative;
      const Step& side = steps[is_negated ? steps[input].operands[0] : input];
      Number value = side.primitive == Primitive::kConstant ? side.constant : NAN;
      if (side.primitive == Primitive::kArgument) {
        const Argument& argument = op.arguments[op.find(side.argument).value()];
        if (argument.has_value()) value = argument.default_value.number;
      }
      if (std::isfinite(value)) found.insert(static_cast<double>(is_negated ? 0 - value : value));
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace opgauge
