#include "ops/promotion.h"

#include <fmt/format.h>

#include <algorithm>

#include "ops/shapes.h"

namespace opgauge {
namespace {

using enum DType;

DType as_complex(DType dtype) { return part_of(dtype) == kFp64 ? kComplex128 : kComplex64; }

// This is PyTorch's rule, in which a floating scalar counts as fp32.
DType meet_weak(DType strong, DType weak) {
  if (kind_of(weak) <= kind_of(strong)) return strong;
  if (kind_of(weak) == Kind::kInteger) return weak;
  return kind_of(weak) == Kind::kFloating ? kFp32 : as_complex(strong);
}

DType dtype_of_kind(DType dtype, Kind kind) {
  if (kind == Kind::kBool) return kBool;
  if (kind == Kind::kComplex) return as_complex(dtype);
  return kind == Kind::kFloating && is_integral(dtype) ? kFp32 : part_of(dtype);
}

bool has_inputs(const Op& op) { return op.arguments[op.first_tensor].is_read(); }

// Of several written tensors, some may have a dtype that no argument chooses.
bool follows_the_argument(const Argument& output) {
  return output.role == Role::kOutput && (!output.has_own_dtypes || output.dtypes.size() != 1);
}

// This is the dtype that follows from the inputs. It throws FormulaError.
std::optional<DType> dtype_by_formula(const Case& test_case, const Operand& output) {
  const Op& op = *test_case.op;
  const DType first = test_case.first_tensor().dtype;
  if (op.formulas.empty()) return first;
  Program program = program_of(test_case, op.formulas.front(), output);
  const std::optional<DType> common = common_dtype(test_case, program);
  if (!common) return std::nullopt;
  assign_kinds(program, test_case, *common);
  if (program.source_of(program.steps().size() - 1).primitive == Primitive::kFind) return kInt64;
  const DType dtype = op.promotes ? *common : first;
  return op.result == ResultRule::kFormula ? dtype_of_kind(dtype, program.result().kind) : dtype;
}

}  // namespace

Program program_of(const Case& test_case, const Formula& formula, const Operand& output) {
  return {formula, output.argument->declared_name(), facts_of(test_case, &output),
          !test_case.op->is_elementwise};
}

bool is_promoted(const Operand& operand, const Program& program) {
  const Argument& argument = *operand.argument;
  return argument.has_dtype() && (program.reads_as_number(argument.name) ||
                                  (argument.member > 0 && program.reads_as_number(argument.list)));
}

std::optional<DType> common_dtype(const Case& test_case, const Program& program, Weak weak) {
  DTypes strong;
  DTypes others;
  for (const Operand& operand : test_case.operands) {
    if (operand.argument->is_converted && operand.argument->is_tensor())
      return test_case.first_output().dtype;
    if (!is_promoted(operand, program) || operand.argument->is_converted) continue;
    const bool is_weak = operand.argument->is_tensor()
                             ? weak == Weak::kScalarsAndRankZero && operand.shape.empty()
                             : weak != Weak::kNothing;
    (is_weak ? others : strong).push_back(operand.dtype);
  }
  // With no tensor to read, the steps are as exact as the scalars and the output are.
  if (strong.empty()) {
    std::swap(strong, others);
    const DType first = test_case.first_tensor().dtype;
    if (strong.empty() || (!has_inputs(*test_case.op) && !is_integral(first)))
      strong.push_back(first);
  }
  std::optional<DType> common = strong.front();
  for (const DType dtype : strong) common = common ? promote(*common, dtype) : common;
  for (const DType dtype : others) common = common ? meet_weak(*common, dtype) : common;
  return common;
}

void assign_kinds(Program& program, const Case& test_case, DType common) {
  const Program untyped = program;
  program.assign_kinds([&](const std::string& name) {
    const Operand& operand = test_case[name];
    if (is_promoted(operand, untyped)) return kind_of(common);
    return kind_of(operand.passed_dtype());
  });
}

DType usual_dtype(const Argument& argument, DType first, Number value) {
  DType dtype = first;
  // A scalar takes the tensor's type, unless that would change the meaning of its value.
  if (argument.role == Role::kScalar && is_integral(first) && !holds(first, value))
    dtype = holds(kInt64, value) ? kInt64 : kFp32;
  if (!argument.has_own_dtypes || contains(argument.dtypes, dtype)) return dtype;
  return contains(argument.dtypes, kFp32) ? kFp32 : argument.dtypes.front();
}

DType natural_dtype(const Case& test_case, const Operand& output) {
  const Op& op = *test_case.op;
  const DType first = test_case.first_tensor().dtype;
  if (op.result == ResultRule::kBool) return kBool;
  if (op.result == ResultRule::kWide) return is_integral(first) ? kInt64 : first;
  if (op.result == ResultRule::kSame || !has_inputs(op)) return first;
  if (op.result == ResultRule::kArgument) {
    if (!follows_the_argument(*output.argument)) return usual_dtype(*output.argument, first, 0);
    const auto named = std::ranges::find(op.arguments, Role::kDtype, &Argument::role);
    return parse_dtype(test_case[named->name].text);
  }
  DType dtype = first;
  try {
    if (op.promotes || op.result == ResultRule::kFormula)
      dtype = dtype_by_formula(test_case, output).value_or(first);
  } catch (const FormulaError&) {
    return first;  // formula_mismatch() reports this.
  }
  return op.result == ResultRule::kFloating && is_integral(dtype) ? kFp32 : dtype;
}

bool fits_the_formula(const Case& test_case) {
  try {
    return std::ranges::all_of(test_case.outputs(), [&](const Operand* output) {
      return dtype_by_formula(test_case, *output).has_value();
    });
  } catch (const FormulaError&) {
    return false;
  }
}

OptionalError formula_mismatch(const Case& test_case) {
  const ResultRule rule = test_case.op->result;
  for (const Operand* input : test_case.inputs()) {
    const DType output = test_case.first_output().dtype;
    if (input->argument->is_converted && !can_cast(input->dtype, output))
      return fmt::format("{} cannot be converted to {}", name_of(input->dtype), name_of(output));
  }
  for (const Operand* output : test_case.outputs()) {
    try {
      if (!dtype_by_formula(test_case, *output)) return "the dtypes do not combine";
    } catch (const FormulaError& error) {
      return error.what();
    }
    const DType natural = natural_dtype(test_case, *output);
    const Argument& argument = *output->argument;
    // An output with a list of its own may hold a cast of any kind, as a quantised one does.
    const bool casts_freely = argument.has_own_dtypes && !test_case.op->promotes &&
                              (argument.role == Role::kOutput || !test_case.op->has_own_model());
    const bool fits = rule == ResultRule::kArgument
                          ? natural == output->dtype || !follows_the_argument(argument)
                          : can_cast(natural, output->dtype) || casts_freely;
    if (!fits) {
      return fmt::format("the result is {}, so {} cannot be {}", name_of(natural),
                         output->argument->name, name_of(output->dtype));
    }
  }
  return std::nullopt;
}

OptionalError mixed_dtypes(const Case& test_case) {
  const Operand& first = test_case.first_tensor();
  for (const Operand& operand : test_case.operands) {
    const Argument& argument = *operand.argument;
    if (!argument.is_tensor() || argument.has_own_dtypes || &operand == &first) continue;
    const DType usual =
        argument.role == Role::kOutput ? natural_dtype(test_case, operand) : first.dtype;
    if (operand.dtype == usual) continue;
    return fmt::format("with {} of {}, {} must be {}, since the definition lacks 'promotes: true'",
                       first.argument->name, name_of(first.dtype), argument.name, name_of(usual));
  }
  return std::nullopt;
}

}  // namespace opgauge
