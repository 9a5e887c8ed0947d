#include "run/shrink.h"

#include <algorithm>
#include <set>

#include "config/case_builder.h"
#include "ops/family_rules.h"

namespace opgauge {
namespace {

using Choices = std::vector<Choice>;

// A count is left to follow the shape.
Choices choices_of(const Case& test_case) {
  Choices choices;
  for (const Operand& operand : test_case.operands) {
    Choice& choice = choices.emplace_back(
        Choice{std::nullopt, operand.dtype, operand.shape, operand.layout, operand.data});
    choice.expected = operand.expected;
    const Argument& declared = test_case.op->arguments[test_case.index_of(operand)];
    // The end of a stepped range is left to follow the shape too.
    const bool follows = rules_of(test_case.op->family).terms_at_the_end && declared.name == "end";
    if ((declared.has_value() || declared.is_optional || declared.starts_a_list()) && !follows)
      choice.value = operand.literal();
    if (!operand.alias) continue;
    choice.alias = test_case.op->arguments[*operand.alias].name;
    choice.layout.reset();
  }
  return choices;
}

// A size may have to stay even.
std::set<int64_t> sizes_below(int64_t size) {
  std::set<int64_t> sizes;
  for (int64_t cut = size - 1; cut > 0; cut /= 2)
    sizes.insert({size - cut, size - cut + (size - cut) % 2});
  sizes.erase(size);
  return sizes;
}

// This lists simpler forms of a case, with the boldest first.
class SimplerCases {
 public:
  explicit SimplerCases(const Case& test_case) : case_(test_case), base_(choices_of(test_case)) {}

  std::vector<Choices> list(const CaseResult& failure) && {
    add_worst_element(failure);
    for (size_t i = 0; i < base_.size(); ++i) add_plainer_layouts(i);
    if (!case_.op->is_elementwise) {
      add_shorter_lists();
      add_smaller_dimensions();
      add_smaller_sizes();
      return std::move(candidates_);
    }
    for (Choice& choice : add()) choice.shape = shape();
    if (shape().size() > 1) {
      for (Choice& choice : add()) choice.shape = Shape{element_count(shape())};
    }
    for (size_t back = shape().size(); back > 0; --back) add_shorter_axis(back);
    return std::move(candidates_);
  }

 private:
  const Shape& shape() const { return case_.first_output().shape; }
  Choices& add() { return candidates_.emplace_back(base_); }

  // A fault that depends only on the values needs one element.
  void add_worst_element(const CaseResult& failure) {
    if (!failure.accuracy || failure.accuracy->mismatches == 0 ||
        failure.accuracy->worst->inputs.empty())
      return;
    const auto& inputs = failure.accuracy->worst->inputs;
    Choices choices = base_;
    for (size_t i = 0, next = 0; i < choices.size(); ++i) {
      choices[i].shape = Shape{1};
      choices[i].layout = Layout{};
      if (!case_.operands[i].argument->is_read()) continue;
      if (kind_of(*choices[i].dtype) == Kind::kComplex) return;
      const Number value = parse_number(inputs.at(next++).second);
      choices[i].data = DataSpec{DataSpec::Form::kConstant, value};
    }
    candidates_.push_back(std::move(choices));
  }

  // Named layouts, unlike explicit strides, go along with a change of rank.
  void add_plainer_layouts(size_t i) {
    using enum Layout::Form;
    if (!base_[i].layout) return;
    add()[i].layout = Layout{};
    if (base_[i].layout->form != kExplicit) return;
    for (const Layout::Form form : {kOffset, kStrided, kTransposed}) add()[i].layout = Layout{form};
  }

  // The axis is counted from the right, as broadcasting aligns shapes.
  void add_shorter_axis(size_t back) {
    const int64_t size = *(shape().end() - static_cast<ptrdiff_t>(back));
    const auto change = [&](auto edit) {
      for (Choice& choice : add()) {
        Shape& sizes = *choice.shape;
        if (sizes.size() >= back) edit(sizes, sizes.end() - static_cast<ptrdiff_t>(back));
      }
    };
    if (size == 1 && shape().size() > 1) change([](Shape& sizes, auto axis) { sizes.erase(axis); });
    for (int64_t cut = size - 1; cut > 0; cut /= 2) {
      change([&](Shape& /*sizes*/, auto axis) { *axis = std::min(*axis, size - cut); });
    }
  }

  // The builder refuses each candidate of the next three whose shapes do not fit together.
  void add_shorter_lists() {
    for (size_t i = 0; i < base_.size(); ++i) {
      if (!case_.operands[i].argument->starts_a_list() || base_[i].value->number == 1) continue;
      Choices& choices = add();
      for (size_t k = 0; k < choices.size(); ++k) {
        if (case_.operands[k].argument->starts_a_list())
          choices[k].value->number -= choices[k].value->number > 1 ? 1 : 0;
      }
      return;
    }
  }

  // Here every shape, and every value that follows from one, is left to the definition.
  Choices& add_following() {
    Choices& choices = add();
    for (size_t i = 0; i < choices.size(); ++i) {
      const Argument& argument = case_.op->arguments[i];
      if (i != case_.op->first_tensor) choices[i].shape.reset();
      if (find_rule(case_.op->defaults, argument) != nullptr) choices[i].value.reset();
    }
    return choices;
  }

  void add_smaller_dimensions() {
    const Op& op = *case_.op;
    const std::vector<const Operand*> dimensions = case_.operands_where(&Argument::is_size);
    if (find_rule(op.shapes, op.arguments[op.first_tensor]) == nullptr) return;
    for (const Operand* smaller : dimensions) {
      for (const int64_t less : sizes_below(static_cast<int64_t>(smaller->value))) {
        Choices& choices = add_following();
        choices[op.first_tensor].shape.reset();
        for (const Operand* each : dimensions)
          choices[case_.index_of(*each)].value = Literal{each == smaller ? less : each->value};
      }
    }
  }

  // An axis shrinks with the shapes that follow from it, or with every axis of the same size.
  void add_smaller_sizes() {
    for (const Operand* input : case_.inputs()) {
      for (size_t axis = 0; axis < input->shape.size(); ++axis) {
        const int64_t size = input->shape[axis];
        for (const int64_t less : sizes_below(size)) {
          if (input == &case_.first_tensor())
            add_following()[case_.op->first_tensor].shape->at(axis) = less;
          for (Choice& choice : add()) std::ranges::replace(*choice.shape, size, less);
        }
      }
    }
  }

  const Case& case_;
  Choices base_;
  std::vector<Choices> candidates_;
};

}  // namespace

Case shrink(Case test_case, CaseResult failure,
            const std::function<CaseResult(const Case&)>& check) {
  constexpr size_t kMostTries = 400;
  std::set<std::string> tried = {test_case.id};
  for (bool improved = true; improved;) {
    improved = false;
    for (const Choices& choices : SimplerCases(test_case).list(failure)) {
      auto built = build_case(*test_case.op, choices);
      Case* simpler = std::get_if<Case>(&built);
      if (simpler == nullptr || tried.size() > kMostTries || !tried.insert(simpler->id).second) {
        continue;
      }
      const CaseResult result = check(*simpler);
      improved = result.failure == failure.failure;
      if (!improved) continue;
      test_case = std::move(*simpler);
      failure = result;
      break;
    }
  }
  return test_case;
}

}  // namespace opgauge
