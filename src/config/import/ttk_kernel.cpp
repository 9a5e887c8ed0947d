// This file turns a row in TTK's kernel mode into a case. The row lists inputs and outputs apart,
// in the kernel's order, and a KernelAlias maps them to the arguments of an entry point.
#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/readers.h"
#include "config/import/ttk_choices.h"

namespace opgauge {
namespace {

struct Kernel {
  const Op* op;
  KernelAlias alias;
};

Kernel find_kernel(std::string_view name, const TtkAttributes& attributes,
                   const Catalogue& catalogue) {
  std::vector<std::string> causes;
  for (const Op& op : catalogue.ops()) {
    for (const KernelAlias& alias : op.kernels) {
      if (!is_same_name(alias.name, name)) continue;
      const OptionalError cause = attributes.disagreement(alias);
      if (!cause) return {&op, alias};
      causes.push_back(fmt::format("not {}, since {}", op.name, *cause));
    }
  }
  // The operator of the same name would ignore the attribute, and compute something else.
  if (causes.empty()) return {&require_op(name, catalogue), {}};
  throw ParseError(
      fmt::format("attributes: no operator computes this {}: {}", quote(name), join(causes, "; ")));
}

bool is_needed_input(const Argument& argument) {
  return argument.is_read() && !argument.is_optional;
}

// A kernel with fewer inputs than the signature has the other numbers as attributes.
std::vector<std::string> inputs_by_signature(const Op& op, size_t count) {
  std::vector<size_t> inputs = arguments_where(op, is_needed_input);
  const auto add_while_room = [&](bool (*matches)(const Argument&)) {
    for (const size_t i : arguments_where(op, matches)) {
      if (inputs.size() < count) inputs.push_back(i);
    }
  };
  add_while_room([](const Argument& a) { return a.is_read() && a.is_optional; });
  add_while_room([](const Argument& a) { return a.role == Role::kScalar || a.is_number(); });
  std::ranges::sort(inputs);
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), [&](size_t i) { return op.arguments[i].name; });
  return names;
}

struct KernelInput {
  std::string argument;
  Node shape;
  Node dtype;
  Node range;
};

std::vector<KernelInput> read_kernel_inputs(const TtkRow& row, const Kernel& kernel) {
  std::vector<Node> shapes = row.tuples("input_shapes");
  // Without a dtype, () is no input at all rather than one of rank 0.
  if (std::ranges::all_of(row.values("input_dtypes"), &Node::is_null) &&
      std::ranges::all_of(shapes, &Node::is_blank)) {
    shapes.clear();
  }
  const size_t count = shapes.size();
  const std::vector<std::string> names =
      kernel.alias.inputs.empty() ? inputs_by_signature(*kernel.op, count) : kernel.alias.inputs;
  const auto is_needed = [&](const std::string& name) {
    const std::optional<size_t> i = kernel.op->find(name);
    return i && is_needed_input(kernel.op->arguments[*i]);
  };
  if (count > names.size() ||
      std::any_of(names.begin() + std::ssize(shapes), names.end(), is_needed))
    require_count("input_shapes", count, names.size());
  if (count == 0) return {};
  const std::vector<Node> dtypes = dtype_entries(row, "input_dtypes", count);
  const std::vector<Node> ranges = spread(row.tuples(kInputRanges), count, kInputRanges);
  require_plain_formats(row, "input_formats", count);
  std::vector<KernelInput> inputs;
  inputs.reserve(count);
  for (size_t k = 0; k < count; ++k) inputs.push_back({names[k], shapes[k], dtypes[k], ranges[k]});
  return inputs;
}

std::vector<size_t> written_arguments(const Op& op) {
  return arguments_where(op, [](const Argument& a) { return a.is_written(); });
}

// This says whether the row asks for an `output` argument to reuse the kernel's first input.
bool reuses_first_input(const TtkRow& row, const Op& op, const std::vector<KernelInput>& inputs) {
  const std::vector<size_t> outputs = written_arguments(op);
  bool reuses = false;
  for (const Node& entry : row.values("output_inplace_indexes")) {
    if (entry.is_null()) continue;
    parse_under("output_inplace_indexes", [&] {
      const int64_t k = parse_integer(entry.as_text(), 0);
      if (k < std::ssize(outputs) && op.arguments[outputs[k]].is_read()) return;
      const std::optional<size_t> first = op.find(inputs.empty() ? "" : inputs.front().argument);
      reuses = k == 0 && first && op.arguments[*first].is_read();
      if (!reuses) throw ParseError(fmt::format("{} cannot write there", op.name));
    });
  }
  return reuses;
}

struct KernelOutput {
  std::optional<Shape> shape;  // A row may leave the shape to be inferred.
  DType dtype;
};

std::vector<KernelOutput> read_kernel_outputs(const TtkRow& row, size_t count) {
  const auto is_open = [](const Node& size) {
    return size.is_null() || size.text == "-1" || size.text == "-2" ||
           is_same_name(size.text, "ELEWISE");
  };
  require_plain_formats(row, "output_formats", count);
  const std::vector<Node> shapes = spread(row.tuples("output_shapes"), count, "output_shapes");
  const std::vector<Node> dtypes = dtype_entries(row, "output_dtypes", count);
  std::vector<KernelOutput> outputs(count);
  for (size_t k = 0; k < count; ++k) {
    outputs[k].dtype = parse_under("output_dtypes", [&] { return read_dtype(dtypes[k]); });
    if (is_open(shapes[k]) || std::ranges::any_of(shapes[k].items, is_open)) continue;
    outputs[k].shape = parse_under("output_shapes", [&] { return read_shape(shapes[k]); });
  }
  return outputs;
}

void choose_from_input(const Argument& argument, size_t i, const KernelInput& input,
                       TtkChoices& choices) {
  const Shape shape = parse_under("input_shapes", [&] { return read_shape(input.shape); });
  choices[i].dtype = parse_under("input_dtypes", [&] { return read_dtype(input.dtype); });
  if (argument.is_read()) {
    // Kernels write a single value as (1,), where an entry point may insist on rank 0.
    choices[i].shape = argument.is_single && element_count(shape) == 1 ? Shape{} : shape;
    choices.choose_data(i, input.range);
    return;
  }
  if (element_count(shape) != 1)
    throw ParseError(fmt::format("input_shapes: {} must be one value", argument.name));
  if (choices.choose_given_value(i) || choices.follows_the_output(i)) return;
  if (argument.role == Role::kScalar || argument.is_number()) {
    choices.draw_value(i, input.range, kInputRanges);
  } else {
    choices.choose_no_value(i);
  }
}

// A condition on an argument also gives the argument its value.
std::optional<Literal> value_by_alias(const KernelAlias& alias, const Argument& argument) {
  if (const auto set = alias.set.find(argument.name); set != alias.set.end())
    return parse_literal(argument, set->second);
  for (const auto& [key, value] : alias.when) {
    const auto renamed = alias.attributes.find(key);
    if (is_same_name(renamed == alias.attributes.end() ? key : renamed->second, argument.name))
      return parse_under(argument.name, [&] { return parse_literal(argument, value); });
  }
  return std::nullopt;
}

// A required input that the kernel lacks has no use, so it keeps its defaults.
void choose_without_input(const Kernel& kernel, size_t i, TtkChoices& choices) {
  const Argument& argument = kernel.op->arguments[i];
  if (argument.role == Role::kInPlace) {
    // The kernel only writes this tensor, as `fill` does, so its attribute is a shape.
    const std::optional<Node> sizes = choices.take_attribute(i);
    if (sizes) choices[i].shape = parse_under("attributes", [&] { return read_shape(*sizes); });
    if (!choices[i].shape) throw ParseError("output_shapes: no input gives the shape");
  } else if (argument.is_tensor()) {
    if (argument.is_optional) choices.leave_out(i);
  } else if (!choices.choose_given_value(i)) {
    choices[i].value = value_by_alias(kernel.alias, argument);
    if (!choices[i].value) choices.choose_no_value(i);
  }
}

// A kernel's attribute is a C float, which a scalar of the tensor's 16-bit dtype would round. A
// family has its own rule for the dtype of a scalar.
void widen_attribute_scalars(const Op& op, TtkChoices& choices) {
  const DType first = choices[op.first_tensor].dtype.value_or(DType::kFp32);
  if (op.family != Family::kNone || !contains({DType::kFp16, DType::kBf16}, first)) return;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    Choice& choice = choices[i];
    if (op.arguments[i].role == Role::kScalar && !choice.dtype &&
        contains(op.arguments[i].dtypes, DType::kFp32) && !holds(first, choice.value->number)) {
      choice.dtype = DType::kFp32;
    }
  }
}

}  // namespace

Case read_kernel_row(const TtkRow& row, Importer& importer) {
  TtkAttributes attributes(row);
  Kernel kernel = find_kernel(row.text("op_name"), attributes, importer.catalogue());
  attributes.adopt(kernel.alias);
  const std::vector<KernelInput> inputs = read_kernel_inputs(row, kernel);
  const bool reuses = reuses_first_input(row, *kernel.op, inputs);
  const bool has_twin = reuses && kernel.op->in_place &&
                        kernel.op->find(inputs.front().argument) == kernel.op->first_tensor;
  if (has_twin) kernel.op = &require_op("inplace_" + kernel.op->name, importer.catalogue());

  const Op& op = *kernel.op;
  TtkChoices choices(op, std::move(attributes), importer);
  const std::vector<size_t> written = written_arguments(op);
  const std::vector<KernelOutput> outputs = read_kernel_outputs(row, written.size());
  for (size_t k = 0; k < written.size(); ++k) {
    choices[written[k]].shape = outputs[k].shape;
    choices[written[k]].dtype = outputs[k].dtype;
  }
  if (reuses && !has_twin) choices[written.front()].alias = inputs.front().argument;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    const Argument& argument = op.arguments[i];
    if (argument.is_tensor() && !argument.is_read()) continue;
    const auto input = std::ranges::find(inputs, argument.name, &KernelInput::argument);
    if (input == inputs.end() || (input->shape.is_null() && !is_needed_input(argument))) {
      choose_without_input(kernel, i, choices);
    } else {
      choose_from_input(argument, i, *input, choices);
    }
  }
  widen_attribute_scalars(op, choices);

  Case test_case = choices.finish();
  for (size_t k = 0; k < written.size(); ++k) {
    const Operand& output = test_case.operands[written[k]];
    require_output_shape(output, outputs[k].shape);
    if (output.dtype != outputs[k].dtype)
      throw ParseError("output_dtypes: in place, the output has the first input's type");
  }
  return test_case;
}

}  // namespace opgauge
