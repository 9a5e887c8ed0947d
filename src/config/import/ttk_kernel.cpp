// This file turns a row in TTK's kernel mode into a case. The row lists inputs and outputs apart,
// in the kernel's order, and a KernelAlias maps them to the arguments of an entry point.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/names.h"
#include "config/import/readers.h"
#include "config/import/row_shapes.h"
#include "config/import/ttk_alias.h"
#include "config/import/ttk_choices.h"

namespace opgauge {
namespace {

std::vector<std::string> output_names(const Kernel& kernel) {
  if (!kernel.alias->outputs.empty()) return kernel.alias->outputs;
  const auto is_written = [](const Argument& a) { return a.is_written(); };
  return argument_names(*kernel.op, parameters_where(*kernel.op, is_written));
}

// This says whether the row asks for an `output` argument to reuse the kernel's first input.
bool reuses_first_input(const TtkRow& row, const Kernel& kernel) {
  const Op& op = *kernel.op;
  const auto is_read = [&](const std::string& name) {
    const std::optional<size_t> i = op.find(name);
    return i && op.arguments[*i].is_read();
  };
  const std::vector<std::string> outputs = output_names(kernel);
  bool reuses = false;
  for (const Node& entry : row.values("output_inplace_indexes")) {
    if (entry.is_null()) continue;
    parse_under("output_inplace_indexes", [&] {
      const int64_t k = parse_integer(entry.as_text(), 0);
      if (k < std::ssize(outputs) && is_read(outputs[k])) return;
      reuses = k == 0 && !kernel.inputs.empty() && is_read(kernel.inputs.front().name);
      if (!reuses) throw ParseError(fmt::format("{} cannot write there", op.name));
    });
  }
  return reuses;
}

// The kernel's tensor is row-major, so the argument is a view of it with the axes in another order.
void move_last_axis(const Kernel& kernel, const std::string& name, Choice& choice) {
  const auto axis = kernel.last_axes.find(name);
  if (axis == kernel.last_axes.end() || !choice.shape || choice.shape->size() < 2) return;
  Shape& shape = *choice.shape;
  const int64_t place = (axis->second + std::ssize(shape)) % std::ssize(shape);
  Layout layout{Layout::Form::kExplicit, row_major_strides(shape)};
  for (std::vector<int64_t>* sizes : {&shape, &layout.strides})
    std::rotate(sizes->begin() + place, sizes->end() - 1, sizes->end());
  if (place == std::ssize(shape) - 2) choice.layout = Layout{Layout::Form::kTransposed};
  if (place < std::ssize(shape) - 2) choice.layout = layout;
}

// This gives a choice for each output that the row describes, by the index of its argument. A row
// may leave out the last outputs, and may leave any shape to be inferred.
std::map<size_t, Choice> read_kernel_outputs(const TtkRow& row, const Kernel& kernel,
                                             const std::vector<std::string>& names) {
  const auto is_open = [](const Node& size) {
    return size.is_null() || size.text == "-1" || size.text == "-2" ||
           is_same_name(size.text, "ELEWISE");
  };
  const Op& op = *kernel.op;
  std::vector<Node> shapes = row.tuples("output_shapes");
  const size_t count = std::max({shapes.size(), row.values("output_dtypes").size(), size_t{1}});
  const TtkTensors tensors(op, names, spread(shapes, count, "output_shapes"), "output_shapes");
  tensors.plain_formats(row, "output_formats");
  const std::vector<Node> dtypes = tensors.dtypes(row, "output_dtypes");
  std::map<size_t, Choice> outputs;
  for (size_t k = 0; k < dtypes.size(); ++k) {
    const TtkTensors::Tensor& tensor = tensors.all()[k];
    const std::optional<size_t> i = op.find(tensor.name);
    if (!i) continue;
    if (tensor.shape.is_null() && dtypes[k].is_null()) {
      if (op.arguments[*i].is_optional) outputs[*i] = left_out();
      continue;
    }
    Choice& output = outputs[*i];
    output.dtype = parse_under("output_dtypes", [&] { return read_dtype(dtypes[k]); });
    if (is_open(tensor.shape) || std::ranges::any_of(tensor.shape.items, is_open)) continue;
    output.value = Literal{static_cast<Number>(tensor.length)};
    output.shape = parse_under("output_shapes", [&] { return read_shape(tensor.shape); });
    move_last_axis(kernel, tensor.name, output);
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
    choices[i].value = Literal{static_cast<Number>(input.length)};
    choices.choose_data(i, input.range);
    if (!input.file.is_blank()) choices.choose_file(i, input.file);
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

// A file is row-major, and fills only an input that the entry point takes as it is.
void require_plain_files(const Kernel& kernel) {
  for (const KernelInput& input : kernel.inputs) {
    const std::optional<size_t> i = kernel.op->find(input.name);
    if (input.file.is_blank() ||
        (i && kernel.op->arguments[*i].is_read() && !kernel.last_axes.contains(input.name)))
      continue;
    throw ParseError("manual_input_binaries: a constant or permuted input cannot come from a file");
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

Literal computed_value(const Kernel& kernel, const Rule& rule, const Argument& argument) {
  const Fixed value = kernel.value_of(rule.formula);
  return parse_under(argument.name, [&] {
    if (argument.is_array()) return parse_literal(argument, array_literal(value.integers()).text);
    return Literal{value.is_number() ? value.number : static_cast<Number>(value.integer())};
  });
}

// A required input that the kernel lacks has no use, so it keeps its defaults.
void choose_without_input(const Kernel& kernel, size_t i, TtkChoices& choices) {
  const Argument& argument = kernel.op->arguments[i];
  if (argument.is_tensor() && argument.is_optional) {
    choices.leave_out(i);
  } else if (argument.role == Role::kInPlace) {
    // The kernel only writes this tensor, as `fill` does, so its attribute is a shape.
    const std::optional<Node> sizes = choices.take_attribute(i);
    if (sizes) choices[i].shape = parse_under("attributes", [&] { return read_shape(*sizes); });
    if (!choices[i].shape) throw ParseError("output_shapes: no input gives the shape");
  } else if (const Rule* rule = find_rule(kernel.alias->computed, argument)) {
    choices[i].value = computed_value(kernel, *rule, argument);
  } else if (!argument.is_tensor() && !choices.choose_given_value(i)) {
    choices[i].value = value_by_alias(*kernel.alias, argument);
    // A kernel reads from its tensors the sizes that an entry point takes again as arguments.
    if (!choices[i].value && find_rule(kernel.op->defaults, argument) == nullptr)
      choices.choose_no_value(i);
  }
}

void choose_inputs(const Kernel& kernel, TtkChoices& choices) {
  for (size_t i = 0; i < kernel.op->arguments.size(); ++i) {
    const Argument& argument = kernel.op->arguments[i];
    if (argument.is_tensor() && !argument.is_read()) continue;
    const KernelInput* input = kernel.find_input(argument.name);
    if (input != nullptr && (!input->shape.is_null() || is_needed_input(argument))) {
      choose_from_input(argument, i, *input, choices);
      move_last_axis(kernel, argument.name, choices[i]);
    } else if (argument.is_a_parameter()) {
      choose_without_input(kernel, i, choices);
    }
  }
}

// A kernel's attribute is a C float, which a scalar of the tensor's 16-bit dtype would round. A
// family has its own rule for the dtype of a scalar.
void widen_attribute_scalars(const Op& op, TtkChoices& choices) {
  const DType first = choices[op.first_tensor].dtype.value_or(DType::kFp32);
  if (op.family != Family::kNone || !contains({DType::kFp16, DType::kBf16}, first)) return;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    Choice& choice = choices[i];
    if (op.arguments[i].role == Role::kScalar && !choice.dtype && choice.value &&
        contains(op.arguments[i].dtypes, DType::kFp32) && !holds(first, choice.value->number)) {
      choice.dtype = DType::kFp32;
    }
  }
}

}  // namespace

Case read_kernel_row(const TtkRow& row, Importer& importer) {
  TtkAttributes attributes(row);
  Kernel kernel = find_kernel(row, attributes, importer);
  attributes.adopt(*kernel.alias);
  require_plain_files(kernel);
  const bool reuses = reuses_first_input(row, kernel);
  const bool has_twin = reuses && kernel.op->in_place &&
                        kernel.op->find(kernel.inputs.front().name) == kernel.op->first_tensor;
  std::vector<std::string> names = output_names(kernel);
  if (has_twin) {
    kernel.op = &require_op("inplace_" + kernel.op->name, importer.catalogue());
    names.front() = kernel.inputs.front().name;
  }

  const Op& op = *kernel.op;
  TtkChoices choices(op, std::move(attributes), importer);
  const std::map<size_t, Choice> outputs = read_kernel_outputs(row, kernel, names);
  for (const auto& [i, output] : outputs) choices[i] = output;
  if (const std::optional<size_t> first = op.find(names.front()); first && reuses && !has_twin)
    choices[*first].alias = kernel.inputs.front().name;
  choose_inputs(kernel, choices);
  widen_attribute_scalars(op, choices);

  Case test_case = choices.finish();
  for (const auto& [i, stated] : outputs) {
    const Operand& output = test_case.operands[i];
    require_output_shape(op, output, stated.shape);
    if (output.is_a_result() && output.dtype != stated.dtype.value_or(output.dtype))
      throw ParseError("output_dtypes: in place, an output has its input's type");
  }
  return test_case;
}

}  // namespace opgauge
