#include "config/case_builder.h"

#include <fmt/format.h>

#include "base/text.h"
#include "config/keys.h"
#include "ops/contract.h"

namespace opgauge {
namespace {

DType dtype_by_rule(DtypeRule rule, DType first, Number value) {
  using enum DType;
  switch (rule) {
    case DtypeRule::kSame:
      break;
    case DtypeRule::kBool:
      return kBool;
    case DtypeRule::kFp32:
      return kFp32;
    case DtypeRule::kFloating:
      return is_integral(first) ? kFp32 : first;
    // A comparand takes the tensor's type, unless that would change the meaning of the value.
    case DtypeRule::kComparand:
      if (!is_integral(first) || holds(first, value)) break;
      return holds(kInt64, value) ? kInt64 : kFp32;
    // The end of a range takes a type that loses nothing that the output could hold.
    case DtypeRule::kRangeEnd:
      if (!is_integral(first)) return first == kFp64 ? kFp64 : kFp32;
      if (holds(kInt32, value)) return kInt32;
      return holds(kInt64, value) ? kInt64 : kFp64;
  }
  return first;
}

// The builder fills in a case field by field. The id is OP/DTYPE/SHAPE, then KEY=VALUE for each
// scalar and for whatever else differs from its default, so it is both short and a complete
// description.
class CaseBuilder {
 public:
  CaseBuilder(const Op& op, const std::vector<Choice>& choices)
      : op_(op), choices_(choices), first_(op.first_tensor) {
    case_.op = &op;
    case_.operands.reserve(op.arguments.size());
    for (const Argument& argument : op.arguments) case_.operands.push_back({&argument});
  }

  std::variant<Case, std::string> build() && {
    choose_first_tensor();
    for (size_t i = 0; i < choices_.size(); ++i) {
      if (OptionalError error = choose_alias(i)) return *error;
      choose_operand(i);
    }
    choose_data();
    if (OptionalError error = shape_output()) return *error;
    for (const Operand& operand : case_.operands) {
      if (OptionalError error = check(operand)) return *error;
    }
    if (OptionalError error = type_mismatch(case_); error && !only_names_another_precision()) {
      return *error;
    }
    return std::move(case_);
  }

 private:
  // Libraries often accept a floating scalar of any precision, whatever their pages say. The
  // vendor's own tests give Lerps on fp16 an fp32 weight.
  bool only_names_another_precision() {
    Case usual = case_;
    for (size_t i = 0; i < choices_.size(); ++i) {
      Operand& operand = usual.operands[i];
      if (operand.argument->role == Role::kScalar && choices_[i].dtype_is_named &&
          kind_of(operand.dtype) == Kind::kFloating && kind_of(first().dtype) == Kind::kFloating) {
        operand.dtype = first().dtype;
      }
    }
    return !type_mismatch(usual);
  }

  Operand& first() { return case_.operands[first_]; }

  void choose_first_tensor() {
    first().dtype = choices_[first_].dtype.value_or(DType::kFp32);
    for (size_t i = 0; i < choices_.size(); ++i) {
      if (op_.arguments[i].role == Role::kCount && choices_[i].value) {
        first().shape = {static_cast<int64_t>(*choices_[i].value)};
      }
    }
    if (choices_[first_].shape) first().shape = *choices_[first_].shape;
    case_.id = op_.name + "/" + name_of(first().dtype) + "/" + format_shape(first().shape);
  }

  OptionalError choose_alias(size_t i) {
    const std::optional<std::string>& name = choices_[i].alias;
    if (!name || name == "none") return std::nullopt;
    const std::optional<size_t> input = find_input(op_, *name);
    if (!input) return fmt::format("there is no input tensor {} to alias", quote(*name));
    if (std::ranges::count(case_.operands, input, &Operand::alias) > 0 ||
        op_.arguments[*input].is_written()) {
      return fmt::format("two outputs cannot share {}", op_.arguments[*input].name);
    }
    case_.operands[i].alias = input;
    note({i, Field::kAlias}, op_.arguments[*input].name);
    return std::nullopt;
  }

  DType usual_dtype(const Operand& operand) {
    if (operand.alias)
      return choices_[*operand.alias].dtype.value_or(usual_dtype(case_.operands[*operand.alias]));
    return dtype_by_rule(operand.argument->default_dtype, first().dtype, operand.value);
  }

  void choose_operand(size_t i) {
    const Argument& argument = op_.arguments[i];
    const Choice& choice = choices_[i];
    Operand& operand = case_.operands[i];
    if (argument.role == Role::kCount) {
      operand.value = choice.value.value_or(element_count(first().shape));
    } else if (argument.has_value()) {
      operand.value = choice.value.value_or(argument.default_value);
      note({i, Field::kValue}, format_number(operand.value));
    }
    if (i != first_ && argument.has_dtype()) {
      const DType usual = usual_dtype(operand);
      operand.dtype = choice.dtype.value_or(usual);
      if (operand.dtype != usual) note({i, Field::kDtype}, name_of(operand.dtype));
    }
    if (i != first_ && argument.is_read()) {
      operand.shape = choice.shape.value_or(first().shape);
      if (operand.shape != first().shape) note({i, Field::kShape}, format_shape(operand.shape));
    }
    const Layout usual =
        operand.alias ? choices_[*operand.alias].layout.value_or(Layout{}) : Layout{};
    operand.layout = choice.layout.value_or(usual);
    if (operand.layout != usual) note({i, Field::kLayout}, format_layout(operand.layout));
  }

  // The other inputs follow the first tensor.
  void choose_data() {
    DataSpec usual;
    if (op_.needs_ties) {
      const std::vector<const Operand*> values = case_.operands_where(&Argument::has_value);
      usual = {DataSpec::Form::kTies, values.empty() ? 1 : values.front()->value};
    }
    const DataSpec of_first = choices_[first_].data.value_or(usual);
    for (size_t i = 0; i < choices_.size(); ++i) {
      if (!op_.arguments[i].is_read()) continue;
      const DataSpec& expected = i == first_ ? usual : of_first;
      const DataSpec& data = case_.operands[i].data = choices_[i].data.value_or(expected);
      if (choices_[i].data && format_data(data) != format_data(expected)) {
        note({i, Field::kData}, format_data(data));
      }
    }
  }

  void note(Target target, const std::string& text) {
    case_.id += "/" + key_for(op_, target) + "=" + text;
  }

  OptionalError shape_output() {
    Shape result = first().shape;
    for (const Operand* input : case_.inputs()) {
      const std::optional<Shape> wider = broadcast(result, input->shape);
      if (!wider) {
        return format_shape(result) + " and " + format_shape(input->shape) + " do not broadcast";
      }
      result = *wider;
    }
    if (!is_countable(result)) return "the result has over 2^56 elements";
    for (Operand& operand : case_.operands) {
      if (operand.argument->role == Role::kInPlace && result != operand.shape) {
        return fmt::format("a result of shape {} does not fit in place in {}", format_shape(result),
                           format_shape(operand.shape));
      }
      if (operand.argument->is_written()) operand.shape = result;
    }
    return std::nullopt;
  }

  OptionalError check(const Operand& operand) {
    const Argument& argument = *operand.argument;
    if (argument.role == Role::kCount && operand.value != element_count(first().shape)) {
      return fmt::format("shape {} does not hold {} {}", format_shape(first().shape),
                         format_number(operand.value), argument.name);
    }
    if (argument.has_dtype() && !contains(argument.dtypes, operand.dtype)) {
      return fmt::format("{} cannot be {} (it takes {})", argument.name, name_of(operand.dtype),
                         names_of(argument.dtypes));
    }
    const DType passed = argument.has_dtype() ? operand.dtype : argument.c_type;
    if (argument.has_value() && is_integral(passed) && !holds(passed, operand.value)) {
      return fmt::format("{} cannot hold {}", name_of(passed), format_number(operand.value));
    }
    if (!argument.is_tensor()) return std::nullopt;
    if (operand.alias) {
      const Operand& input = case_.operands[*operand.alias];
      if (std::tie(input.dtype, input.shape, input.layout) !=
          std::tie(operand.dtype, operand.shape, operand.layout)) {
        return fmt::format("{} can alias {} only with its dtype, shape and layout", argument.name,
                           input.argument->name);
      }
    }
    if (OptionalError error = misfit(operand.layout, operand.shape)) return error;
    if (argument.is_written() && !operand.view().is_nested()) {
      return "the strides of an output must not overlap or interleave";
    }
    return argument.is_read() ? misfit(operand.data, operand.dtype) : std::nullopt;
  }

  const Op& op_;
  const std::vector<Choice>& choices_;
  size_t first_;
  Case case_;
};

}  // namespace

std::variant<Case, std::string> build_case(const Op& op, const std::vector<Choice>& choices) {
  return CaseBuilder(op, choices).build();
}

std::optional<Case> plain_case(const Op& op, DType dtype, const Shape& shape) {
  std::vector<Choice> choices(op.arguments.size());
  choices[op.first_tensor].dtype = dtype;
  choices[op.first_tensor].shape = shape;
  auto built = build_case(op, choices);
  return std::holds_alternative<Case>(built) ? std::optional(std::get<Case>(built)) : std::nullopt;
}

}  // namespace opgauge
