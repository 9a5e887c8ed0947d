#include "config/case_builder.h"

#include <fmt/format.h>

#include "base/text.h"
#include "config/given_data.h"
#include "config/keys.h"
#include "ops/contract.h"
#include "ops/family_rules.h"
#include "ops/promotion.h"
#include "ops/shapes.h"

namespace opgauge {
namespace {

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
    choose_values();
    if (case_.outputs().empty()) return "the case has no output";
    if (OptionalError error = op_.is_elementwise ? choose_first_tensor() : choose_all_shapes())
      return *error;
    case_.id = op_.name + "/" + name_of(first().dtype) + "/" + format_shape(first().shape);
    // The dtype of an output follows from those of all the inputs.
    for (const bool is_output : {false, true}) {
      for (size_t i = 0; i < choices_.size(); ++i) {
        if (op_.arguments[i].is_writable() != is_output) continue;
        if (OptionalError error = choose_alias(i)) return *error;
        choose_operand(i);
      }
    }
    choose_data();
    if (OptionalError error = op_.is_elementwise ? shape_outputs_by_inputs() : std::nullopt)
      return *error;
    std::ranges::stable_sort(notes_, {}, &Note::order);
    for (const Note& each : notes_) case_.id += each.text;
    for (const Operand& operand : case_.operands) {
      if (OptionalError error = check(operand)) return *error;
    }
    if (OptionalError error = type_mismatch(case_); error && !only_names_another_precision()) {
      return *error;
    }
    if (OptionalError error = op_.promotes ? std::nullopt : mixed_dtypes(case_)) return *error;
    if (OptionalError error = flops_misfit(case_)) return *error;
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

  // A list is as long as the first list, unless the sweep or its definition says otherwise.
  Literal usual_value(size_t i) const {
    const Argument& argument = op_.arguments[i];
    if (argument.member > 0) {
      const Operand& start = case_.operands[i - argument.member];
      return {.is_none = start.is_none() || argument.member >= start.value};
    }
    const auto first_list = std::ranges::find_if(op_.arguments, &Argument::starts_a_list);
    const bool follows =
        argument.starts_a_list() && &argument != &*first_list && writes_a_list(op_);
    return follows ? case_[first_list->name].literal() : argument.default_value;
  }

  void choose_values() {
    first().dtype = choices_[first_].dtype.value_or(default_dtype(op_));
    const size_t output = case_.index_of(case_.first_output());
    for (size_t i = 0; i < choices_.size(); ++i) {
      const Argument& argument = op_.arguments[i];
      Literal value =
          argument.member == 0 && choices_[i].value ? *choices_[i].value : usual_value(i);
      // The argument that names the output's dtype follows that dtype, where a sweep gives only it.
      const std::optional<DType> result = choices_[output].dtype;
      if (argument.role == Role::kDtype && op_.result == ResultRule::kArgument &&
          !choices_[i].value && result) {
        value = parse_literal(argument, name_of(*result));
      }
      case_.set_value(i, with_first_dtype(argument, value, first().dtype));
    }
    fit_scalar_lists(case_, [&](size_t i) { return !choices_[i].value; });
  }

  OptionalError choose_first_tensor() {
    const std::vector<size_t> counts = counts_of(op_);
    for (const size_t i : counts)
      first().shape.push_back(static_cast<int64_t>(case_.operands[i].value));
    if (choices_[first_].shape) {
      first().shape = *choices_[first_].shape;
    } else if (first().argument->is_read() && counts.empty()) {
      return first().argument->name + " needs a 'shape'";
    }
    const Shape& shape = first().shape;
    if (counts.size() > 1 && shape.size() != counts.size())
      return fmt::format("the shape must have rank {}", counts.size());
    for (size_t axis = 0; axis < counts.size(); ++axis) {
      Operand& count = case_.operands[counts[axis]];
      const int64_t size = counts.size() == 1 ? element_count(shape) : shape[axis];
      if (!choices_[counts[axis]].value) count.value = size;
      if (count.value == size) continue;
      return fmt::format("shape {} does not hold {} {}", format_shape(shape),
                         format_number(count.value), count.argument->name);
    }
    if (rules_of(op_.family).terms_at_the_end) {
      if (OptionalError error = fit_range()) return error;
    }
    return std::nullopt;
  }

  OptionalError choose_all_shapes() {
    std::vector<Stated> stated;
    for (size_t i = 0; i < choices_.size(); ++i) {
      stated.push_back({takes_a_shape(op_, i) ? choices_[i].shape : std::nullopt,
                        choices_[i].value.has_value()});
      // A formula may ask for the value of a scalar, as it is passed.
      if (case_.operands[i].argument->has_dtype() && !op_.arguments[i].is_tensor())
        case_.operands[i].dtype = choices_[i].dtype.value_or(usual_dtype_of(i));
    }
    if (OptionalError error = shape_inputs(case_, stated)) return error;
    stated_ = shapes_to_state(case_);
    return shape_outputs(case_);
  }

  // The end of a stepped range follows from the shape, or the shape from the end. Libraries count
  // the steps in fp32 or in fp64, so they may differ by one where the end is close to a term.
  OptionalError fit_range() {
    const size_t end = *op_.find("end");
    const Number step = case_["step"].value;
    if (!choices_[end].value) {
      const int closed = *rules_of(op_.family).terms_at_the_end;
      const Number short_by = is_integral(first().dtype) ? closed : 0.5;
      case_.operands[end].value = static_cast<double>(
          case_["start"].value + (element_count(first().shape) - short_by) * step);
    }
    for (size_t i = 0; i < choices_.size(); ++i) {
      if (i != first_) case_.operands[i].dtype = choices_[i].dtype.value_or(usual_dtype_of(i));
    }
    const Number length = range_length(case_);
    if (!(length <= kMaxElements)) return "start, end and step give no range";
    const Shape shape = {static_cast<int64_t>(length)};
    if (!choices_[first_].shape) first().shape = shape;
    if (first().shape == shape) return std::nullopt;
    return fmt::format("start, end and step give the shape {}", format_shape(shape));
  }

  OptionalError choose_alias(size_t i) {
    const std::optional<std::string>& name = choices_[i].alias;
    if (!name || name == "none") return std::nullopt;
    const std::optional<size_t> input = find_input(op_, *name);
    if (!input || case_.operands[*input].is_none())
      return fmt::format("there is no input tensor {} to alias", quote(*name));
    if (std::ranges::count(case_.operands, input, &Operand::alias) > 0 ||
        op_.arguments[*input].is_written()) {
      return fmt::format("two outputs cannot share {}", op_.arguments[*input].name);
    }
    case_.operands[i].alias = input;
    note({i, Field::kAlias}, op_.arguments[*input].name);
    return std::nullopt;
  }

  DType usual_dtype_of(size_t i) {
    const Operand& operand = case_.operands[i];
    const Argument& argument = *operand.argument;
    if (operand.alias) return case_.operands[*operand.alias].dtype;
    if (argument.member > 0) return case_.operands[i - argument.member].dtype;
    if (argument.role == Role::kOutput) {
      const DType natural = natural_dtype(case_, operand);
      const bool is_fixed = argument.has_own_dtypes && !op_.promotes;
      return is_fixed ? usual_dtype(argument, natural, 0) : natural;
    }
    if (operand.imag != 0)
      return part_of(first().dtype) == DType::kFp64 ? DType::kComplex128 : DType::kComplex64;
    const auto rule = rules_of(op_.family).scalar_dtype;
    return rule != nullptr ? rule(first().dtype, operand.value)
                           : usual_dtype(argument, first().dtype, operand.value);
  }

  Shape usual_shape(const Operand& input) {
    if (input.argument->is_shaped_freely()) return first().shape;
    if (input.argument->is_single) return {};
    const int64_t axis = case_.axis_of(input);
    return {axis >= 0 && axis < std::ssize(first().shape) ? first().shape[axis] : 1};
  }

  void choose_operand(size_t i) {
    const Choice& choice = choices_[i];
    Operand& operand = case_.operands[i];
    const Argument& declared = op_.arguments[i];
    if (declared.has_value() || declared.starts_a_list() ||
        (declared.member == 0 && operand.is_none() != declared.default_value.is_none))
      note({i, Field::kValue}, format_literal(declared, operand.literal()));
    if (operand.is_none()) return;
    if (i != first_ && declared.has_dtype()) {
      const DType usual = usual_dtype_of(i);
      operand.dtype = choice.dtype.value_or(usual);
      if (operand.dtype != usual) note({i, Field::kDtype}, name_of(operand.dtype));
    }
    // A list of values would otherwise give the tensor its length.
    const std::optional<DataSpec>& data = choice.data ? choice.data : declared.data;
    const bool has_values = data && data->values.size() > 1;
    if (i != first_ && !op_.is_elementwise) {
      if (stated_[i].shape || has_values) note({i, Field::kShape}, format_shape(operand.shape));
    } else if (i != first_ && declared.is_read()) {
      const Shape usual = usual_shape(operand);
      operand.shape = choice.shape.value_or(usual);
      if (operand.shape != usual || has_values)
        note({i, Field::kShape}, format_shape(operand.shape));
    }
    const Layout usual =
        operand.alias ? choices_[*operand.alias].layout.value_or(Layout{}) : Layout{};
    operand.layout = choice.layout.value_or(usual);
    if (operand.layout != usual) note({i, Field::kLayout}, format_layout(operand.layout));
    operand.expected = choice.expected;
    if (choice.expected) note({i, Field::kExpected}, format_data_file(*choice.expected));
  }

  // The other inputs follow the first tensor, unless the definition gives them data of their own.
  void choose_data() {
    DataSpec usual;
    if (op_.needs_ties) {
      const std::vector<const Operand*> values = case_.operands_where(&Argument::has_value);
      usual = {DataSpec::Form::kTies, values.empty() ? 1 : values.front()->value};
    }
    const std::optional<DataSpec>& stated = choices_[first_].data;
    // Two inputs with the same elements would hide a kernel that takes one for the other.
    const DataSpec of_first = stated && !stated->is_given() ? *stated : usual;
    for (size_t i = 0; i < choices_.size(); ++i) {
      const Argument& argument = *case_.operands[i].argument;
      if (!argument.is_read()) continue;
      const DataSpec expected = argument.data.value_or(i == first_ ? usual : of_first);
      const DataSpec& data = case_.operands[i].data = choices_[i].data.value_or(expected);
      if (choices_[i].data && format_data(data) != format_data(expected)) {
        note({i, Field::kData}, format_data(data));
      }
    }
  }

  // An id lists the arguments in their order, and the data last.
  void note(Target target, const std::string& text) {
    notes_.push_back({target.field == Field::kData || target.field == Field::kExpected
                          ? SIZE_MAX
                          : target.argument,
                      "/" + key_for(op_, target) + "=" + text});
  }

  // With no formula, a sweep may give the outputs their shapes. The inputs then need not broadcast.
  OptionalError shape_outputs_by_inputs() {
    OptionalError error = broadcast_inputs();
    for (const Operand* output : case_.operands_where(&Argument::is_writable)) {
      const size_t i = case_.index_of(*output);
      const std::optional<Shape>& stated = choices_[i].shape;
      if (output->argument->is_read() || i == first_ || !takes_a_shape(op_, i) || !stated) {
        if (error) return error;
      } else if (error || stated != output->shape) {
        case_.operands[i].shape = *stated;
        note({i, Field::kShape}, format_shape(*stated));
      }
    }
    return std::nullopt;
  }

  OptionalError broadcast_inputs() {
    Shape result = first().shape;
    for (const Operand* input : case_.inputs()) {
      Shape shape = input->shape;
      const bool is_one = element_count(shape) == 1 && shape.size() <= 1;
      if (input->argument->is_single && !is_one)
        return input->argument->name + " must be one element";
      if (is_one && !input->argument->is_shaped_freely()) continue;
      const int64_t padding = case_.padding_of(*input);
      shape.resize(shape.size() + std::max<int64_t>(padding, 0), 1);
      const std::optional<Shape> wider = broadcast(result, shape);
      if (!wider || padding < 0 || (!input->argument->is_shaped_freely() && wider != result)) {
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
      if (operand.argument->is_writable()) operand.shape = result;
    }
    return std::nullopt;
  }

  OptionalError check(const Operand& operand) {
    const Argument& argument = *operand.argument;
    if (argument.has_dtype() && !contains(argument.dtypes, operand.dtype)) {
      return fmt::format("{} cannot be {} (it takes {})", argument.name, name_of(operand.dtype),
                         names_of(argument.dtypes));
    }
    const DType passed = argument.has_dtype() ? operand.dtype : argument.c_type;
    if (argument.has_value() && !argument.is_array() && is_integral(passed) &&
        !holds(passed, operand.value)) {
      return fmt::format("{} cannot hold {}", name_of(passed), format_number(operand.value));
    }
    if (argument.role == Role::kScalars && is_integral(passed) &&
        operand.passed_items() != numbers_of_array(operand.text))
      return fmt::format("{} cannot hold {}", name_of(passed), operand.text);
    // A hand-written model reads only the real part.
    const bool may_be_complex = op_.family == Family::kNone || op_.family == Family::kComparison;
    if (operand.imag != 0 && (kind_of(passed) != Kind::kComplex || !may_be_complex))
      return fmt::format("{} of {} cannot have an imaginary part", argument.name, name_of(passed));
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
  struct Note {
    size_t order;
    std::string text;
  };
  std::vector<Note> notes_;
  std::vector<Stated> stated_;
  Case case_;
};

}  // namespace

DType default_dtype(const Op& op) {
  const DTypes& dtypes = op.arguments[op.first_tensor].dtypes;
  for (const DType dtype : {DType::kFp32, DType::kFp16, DType::kInt32}) {
    if (contains(dtypes, dtype)) return dtype;
  }
  return dtypes.back();
}

std::variant<Case, std::string> build_case(const Op& op, const std::vector<Choice>& choices) {
  if (!gives_data(op, choices)) return CaseBuilder(op, choices).build();
  try {
    std::vector<Choice> completed = choices;
    complete_from_data(op, completed);
    auto built = CaseBuilder(op, completed).build();
    const Case* test_case = std::get_if<Case>(&built);
    const OptionalError error = test_case ? misfit_of_given_data(*test_case) : std::nullopt;
    return error ? *error : built;
  } catch (const ParseError& error) {
    return error.what();
  }
}

std::optional<Case> plain_case(const Op& op, DType dtype, const Shape& shape) {
  std::vector<Choice> choices(op.arguments.size());
  choices[op.first_tensor].dtype = dtype;
  choices[op.first_tensor].shape = shape;
  auto built = build_case(op, choices);
  return std::holds_alternative<Case>(built) ? std::optional(std::get<Case>(built)) : std::nullopt;
}

}  // namespace opgauge
