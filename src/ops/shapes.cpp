#include "ops/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formula/shape_rules.h"
#include "ops/promotion.h"

namespace opgauge {
namespace {

// A dimension has this size if a sweep gives only shapes, and none of them has it.
constexpr int64_t kUsualDimension = 24;

size_t result_of(const Formula& rule) { return rule.results.begin()->second; }

// A Pattern is a rule under `shapes`. Where it is a list, its names take their sizes from a shape
// that a sweep states, and `...` takes the other axes.
class Patterns {
 public:
  Patterns(Case& test_case, const std::vector<Stated>& stated) : case_(test_case), stated_(stated) {
    for (size_t i = 0; i < stated.size(); ++i) {
      Operand& operand = case_.operands[i];
      if (operand.argument->role == Role::kDimension && !stated[i].has_value)
        operand.value = kUsualDimension;
    }
  }

  void learn(const Rule& rule, const Shape& shape) {
    Binder binder(rule.formula, facts_of(case_));
    const std::vector<Step>& steps = rule.formula.steps;
    std::vector<const Step*> items;
    for (const Step* list = &steps[binder.chosen(result_of(rule.formula))];
         list->primitive == Primitive::kAppend; list = &steps[list->operands[0]]) {
      items.insert(items.begin(), &steps[list->operands[1]]);
    }
    // The items before any `...` count from the left, and the others from the right.
    const auto dots = std::ranges::find(items, Primitive::kEllipsis, &Step::primitive);
    const int64_t leading = dots == items.end() ? 0 : dots - items.begin();
    const int64_t spare = std::ssize(shape) - std::ssize(items);
    for (int64_t i = 0; i < std::ssize(items); ++i) {
      const int64_t axis = i < leading ? i : i + spare;
      if (items[i]->primitive == Primitive::kArgument && axis >= 0 && axis < std::ssize(shape))
        learn_size(*case_.op->find(items[i]->argument), shape[axis]);
    }
    if (dots != items.end() && !batch_ && spare >= -1)
      batch_.emplace(shape.begin() + leading, shape.begin() + leading + spare + 1);
  }

  // A sweep that names some dimensions has more likely forgotten the others than left them open.
  void require_all_or_none() const {
    const std::vector<const Operand*> dimensions = case_.operands_where(&Argument::is_size);
    const auto is_named = [&](const Operand* each) {
      return stated_[case_.index_of(*each)].has_value;
    };
    for (const Operand* each : dimensions) {
      if (!is_named(each) && !known_.contains(case_.index_of(*each)) &&
          std::ranges::any_of(dimensions, is_named))
        throw ParseError(quote(each->argument->name) + " needs a value too");
    }
  }

  Shape shape_by(const Rule& rule) const {
    const Fixed value = value_of(rule.formula, case_);
    Shape shape;
    for (const Fixed& item : value.is_tuple() ? value.items : std::vector{value}) {
      const bool is_batch = item.type == Fixed::Type::kEllipsis;
      for (const int64_t size : is_batch ? batch_.value_or(Shape{}) : Shape{item.integer()})
        shape.push_back(size);
    }
    if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; }) ||
        shape.size() > kMaxRank || !is_countable(shape)) {
      throw ParseError(
          fmt::format("{} cannot have the shape {}", rule.argument, format_shape(shape)));
    }
    return shape;
  }

  void require_fit(const Rule& rule) const {
    const Operand& operand = case_[rule.argument];
    if (operand.is_none() || operand.argument->takes_any_shape || operand.shape == shape_by(rule))
      return;
    throw ParseError(fmt::format("{} must have the shape {}, which {} does not fit", rule.argument,
                                 rule.formula.text, format_shape(operand.shape)));
  }

 private:
  // A size of 1 may be one that broadcasts, so it gives way to another.
  void learn_size(size_t index, int64_t size) {
    Operand& dimension = case_.operands[index];
    if (dimension.argument->role != Role::kDimension) return;
    if (!stated_[index].has_value) {
      if (known_.insert(index).second || dimension.value == 1) dimension.value = size;
    } else if (dimension.value != size && size != 1) {
      throw ParseError(fmt::format("{} is {}, but a shape makes it {}", dimension.argument->name,
                                   format_number(dimension.value), size));
    }
  }

  Case& case_;
  const std::vector<Stated>& stated_;
  std::set<size_t> known_;
  std::optional<Shape> batch_;
};

void apply_defaults(Case& test_case, const std::vector<Stated>& stated) {
  for (const Rule& rule : test_case.op->defaults) {
    const size_t index = *test_case.op->find(rule.argument);
    if (stated[index].has_value) continue;
    const Fixed value = value_of(rule.formula, test_case);
    test_case.set_value(index, test_case.op->arguments[index].is_array()
                                   ? array_literal(value.integers())
                                   : Literal{static_cast<Number>(value.integer())});
  }
}

void resolve_shapes(Case& test_case, const std::vector<Stated>& stated) {
  const Op& op = *test_case.op;
  Patterns patterns(test_case, stated);
  for (size_t i = 0; i < stated.size(); ++i) {
    if (stated[i].shape) test_case.operands[i].shape = *stated[i].shape;
  }
  for (const Rule& rule : op.shapes) {
    const size_t i = *op.find(rule.argument);
    if (stated[i].shape && !test_case.operands[i].is_none()) patterns.learn(rule, *stated[i].shape);
  }
  patterns.require_all_or_none();
  Operand& first = test_case.operands[op.first_tensor];
  if (!stated[op.first_tensor].shape) {
    const Rule* rule = find_rule(op.shapes, *first.argument);
    if (rule == nullptr) throw ParseError(first.argument->name + " needs a 'shape'");
    first.shape = patterns.shape_by(*rule);
  }
  const auto is_open = [&](size_t i) {
    return test_case.operands[i].argument->is_tensor() && !stated[i].shape && i != op.first_tensor;
  };
  for (size_t i = 0; i < stated.size(); ++i) {
    if (is_open(i)) test_case.operands[i].shape = op.arguments[i].is_single ? Shape{} : first.shape;
  }
  apply_defaults(test_case, stated);
  for (const Rule& rule : op.shapes) {
    const size_t i = *op.find(rule.argument);
    if (is_open(i)) test_case.operands[i].shape = patterns.shape_by(rule);
  }
  for (size_t i = 0; i < stated.size(); ++i) {
    const size_t member = op.arguments[i].member;
    if (is_open(i) && member > 0 &&
        std::ranges::count(op.shapes, op.arguments[i].name, &Rule::argument) == 0)
      test_case.operands[i].shape = test_case.operands[i - member].shape;
    // With no formula, a list of outputs follows the first list member by member.
    const Argument& argument = op.arguments[i];
    if (is_open(i) && argument.role == Role::kOutput && member > 0 && takes_a_shape(op, i) &&
        !stated[i - member].shape && first.argument->starts_a_list() && op.first_tensor < i)
      test_case.operands[i].shape = test_case.operands[op.first_tensor + member].shape;
  }
  for (const Rule& rule : op.shapes) {
    if (stated[*op.find(rule.argument)].shape) patterns.require_fit(rule);
  }
}

void mark_unspecified(Case& test_case) {
  for (const Rule& rule : test_case.op->written_if) {
    Operand& output = test_case.operands[*test_case.op->find(rule.argument)];
    output.is_unspecified = !value_of(rule.formula, test_case).is_true();
    if (output.is_none() && !output.is_unspecified)
      throw ParseError(rule.argument + " is asked for, so it cannot be left out");
  }
  if (test_case.outputs().empty()) throw ParseError("the case has no output");
}

void resolve_outputs(Case& test_case) {
  mark_unspecified(test_case);
  for (Operand& output : test_case.operands) {
    if (!output.argument->is_written() || test_case.op->formulas.empty()) continue;
    // Every formula that will judge the output must fit.
    for (const Formula* formula : formulas_for(*test_case.op, *output.argument)) {
      const Program program = program_of(test_case, *formula, output);
      if (program.misfit()) throw ParseError(*program.misfit());
      const Shape& shape = program.result().view.shape;
      if (shape.size() > kMaxRank) throw ParseError("the result has too many axes");
      const bool is_set = output.argument->is_read() || formula != test_case.op->formulas.data();
      if (is_set && shape != output.shape) {
        throw ParseError(fmt::format("a result of shape {} does not fit {} of shape {}",
                                     format_shape(shape), output.argument->name,
                                     format_shape(output.shape)));
      }
      output.shape = shape;
    }
  }
}

// For an output that is a member of a list, a list of scalars stands for its item of that number.
void add_items(const Case& test_case, const Operand& array, const Operand* output,
               ArgumentFacts& facts) {
  Fixed& tuple = facts.value.emplace(Fixed{Fixed::Type::kTuple});
  for (const Number item : array.passed_items()) tuple.items.push_back(Fixed::of(item));
  if (array.argument->role != Role::kScalars || output == nullptr || output->argument->list.empty())
    return;
  const std::string& list = output->argument->list;
  if (tuple.items.size() != test_case.members_of(test_case[list]).size())
    throw ParseError(fmt::format("{} and {} must be equally long", array.argument->name, list));
  facts.value = Fixed::of(tuple.items[output->argument->member].number);
  facts.is_an_item = true;
}

template <class Work>
OptionalError error_of(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const ParseError& error) {
    return error.what();
  }
}

}  // namespace

FactsOf facts_of(const Case& test_case, const Operand* output) {
  return [&test_case, output](const std::string& name) {
    const Operand& operand = test_case[name];
    const Argument& argument = *operand.argument;
    ArgumentFacts facts{operand.is_none(), {}, unescape_string(operand.text), operand.shape};
    // In an elementwise formula a scalar is data, whose rounding may decide a condition.
    if (argument.is_number() || argument.role == Role::kDimension ||
        (argument.role == Role::kScalar && !test_case.op->is_elementwise && operand.imag == 0)) {
      facts.value = Fixed::of(operand.passed_value());
    }
    if (argument.is_array()) add_items(test_case, operand, output, facts);
    if (!argument.starts_a_list()) return facts;
    const std::vector<const Operand*> members = test_case.members_of(operand);
    if (output == nullptr || output->argument->list.empty()) {
      for (const Operand* member : members) facts.members.push_back(member->argument->name);
    } else if (members.size() == test_case.members_of(test_case[output->argument->list]).size()) {
      facts.member = members[output->argument->member]->argument->name;
      facts.shape = members[output->argument->member]->shape;
    } else {
      throw ParseError(fmt::format("{} and {} must be equally long", name, output->argument->list));
    }
    return facts;
  };
}

Fixed value_of(const Formula& rule, const Case& test_case) {
  try {
    return Binder(rule, facts_of(test_case)).required_value(result_of(rule));
  } catch (const FormulaError& error) {
    throw ParseError("in " + quote(rule.text) + ", " + error.what());
  }
}

OptionalError shape_inputs(Case& test_case, const std::vector<Stated>& stated) {
  return error_of([&] { resolve_shapes(test_case, stated); });
}

void fit_scalar_lists(Case& test_case, const std::function<bool(size_t argument)>& is_default) {
  const auto list = std::ranges::find_if(test_case.operands, [](const Operand& operand) {
    return operand.argument->starts_a_list() && operand.argument->is_written();
  });
  for (size_t i = 0; list != test_case.operands.end() && i < test_case.operands.size(); ++i) {
    if (test_case.operands[i].argument->role != Role::kScalars || !is_default(i)) continue;
    std::vector<Number> items = numbers_of_array(test_case.operands[i].text);
    if (items.size() == 1) items.resize(test_case.members_of(*list).size(), items.front());
    test_case.set_value(i, literal_of_numbers(items));
  }
}

std::vector<Stated> shapes_to_state(const Case& test_case) {
  const std::vector<Operand>& operands = test_case.operands;
  std::vector<Stated> stated;
  stated.reserve(operands.size());
  for (const Argument& argument : test_case.op->arguments)
    stated.push_back({std::nullopt, argument.role != Role::kDimension});
  for (size_t odd = test_case.op->first_tensor; odd < stated.size();) {
    stated[odd].shape = operands[odd].shape;
    Case replayed = test_case;
    const bool fails = shape_inputs(replayed, stated).has_value();
    const auto differs = [&](size_t i) {
      return !operands[i].is_none() && takes_a_shape(*test_case.op, i) && !stated[i].shape &&
             (fails || replayed.operands[i].shape != operands[i].shape);
    };
    for (odd = 0; odd < stated.size() && !differs(odd);) ++odd;
  }
  return stated;
}

OptionalError shape_outputs(Case& test_case) {
  return error_of([&] { resolve_outputs(test_case); });
}

OptionalError flops_misfit(const Case& test_case) {
  return test_case.op->flops ? error_of([&] { flop_count(test_case); }) : std::nullopt;
}

std::optional<double> flop_count(const Case& test_case) {
  const Op& op = *test_case.op;
  std::optional<double> count;
  if (op.flops) {
    const Fixed value = value_of(*op.flops, test_case);
    if (!value.is_number() || value.number < 0)
      throw ParseError("'flops' must give a number of 0 or more");
    return static_cast<double>(value.number);
  }
  if (op.is_elementwise || op.formulas.empty()) return count;
  // Outputs may share a product. Its place in the formula and its shapes tell it from the others.
  std::map<std::tuple<size_t, size_t, Shape, Shape>, double> products;
  for (const Operand* output : test_case.outputs()) {
    const Program program = program_of(test_case, op.formulas.front(), *output);
    for (const Step& step : program.steps()) {
      if (step.primitive != Primitive::kMatmul) continue;
      const Shape& left = program.steps()[step.operands[0]].view.shape;
      const Shape& right = program.steps()[step.operands[1]].view.shape;
      products[{step.offset, output->argument->member, left, right}] =
          2 * double(element_count(step.view.shape)) * double(left.back());
    }
  }
  for (const auto& product : products) count = count.value_or(0) + product.second;
  return count;
}

}  // namespace opgauge
