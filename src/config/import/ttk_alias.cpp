// This file picks the alias that fits a row in TTK's kernel mode.
#include "config/import/ttk_alias.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/ranges.h"
#include "config/import/row_case.h"
#include "formula/binder.h"

namespace opgauge {
namespace {

// A kernel with fewer inputs than the signature has the other numbers as attributes.
std::vector<std::string> inputs_by_signature(const Op& op, size_t count) {
  std::vector<size_t> inputs = parameters_where(op, is_needed_input);
  const bool has_list = std::ranges::any_of(op.arguments, &Argument::starts_a_list);
  const auto add_while_room = [&](bool (*matches)(const Argument&)) {
    for (const size_t i : parameters_where(op, matches)) {
      if (inputs.size() < count) inputs.push_back(i);
    }
  };
  add_while_room([](const Argument& a) { return a.is_read() && a.is_optional; });
  // Further entries may be the members of a list, so they cannot be taken for numbers.
  if (!has_list)
    add_while_room([](const Argument& a) { return a.role == Role::kScalar || a.is_number(); });
  std::ranges::sort(inputs);
  return argument_names(op, inputs);
}

std::vector<KernelInput> read_kernel_inputs(const TtkRow& row, const Op& op,
                                            const KernelAlias& alias) {
  std::vector<Node> shapes = row.tuples("input_shapes");
  // Without a dtype, () is no input at all rather than one of rank 0.
  if (std::ranges::all_of(row.values("input_dtypes"), &Node::is_null) &&
      std::ranges::all_of(shapes, &Node::is_blank)) {
    shapes.clear();
  }
  const std::vector<std::string> names =
      alias.inputs.empty() ? inputs_by_signature(op, shapes.size()) : alias.inputs;
  const TtkTensors tensors(op, names, shapes, "input_shapes");
  for (size_t k = tensors.parameter_count(); k < names.size(); ++k) {
    const std::optional<size_t> i = op.find(names[k]);
    if (i && is_needed_input(op.arguments[*i]))
      require_count("input_shapes", tensors.parameter_count(), names.size());
  }
  if (shapes.empty()) return {};
  const std::vector<Node> dtypes = tensors.dtypes(row, "input_dtypes");
  const std::vector<Node> ranges = tensors.tuples(row, kInputRanges);
  const std::vector<Node> formats = tensors.plain_formats(row, "input_formats");
  const std::vector<Node> files = tensors.values(row, "manual_input_binaries");
  std::vector<KernelInput> inputs;
  inputs.reserve(dtypes.size());
  for (size_t k = 0; k < dtypes.size(); ++k)
    inputs.push_back({tensors.all()[k], dtypes[k], ranges[k], formats[k], files[k]});
  for (const auto& [name, model] : alias.like) {
    const auto found = std::ranges::find(inputs, model, &KernelInput::name);
    if (found == inputs.end()) continue;
    KernelInput copy = *found;
    copy.name = name;
    inputs.push_back(std::move(copy));
  }
  return inputs;
}

// An input that no attribute fixes has values from its range, as any tensor does.
Literal draw_from_input(const KernelInput& input, bool is_array, Importer& importer) {
  const int64_t count = element_count(read_shape(input.shape));
  if (count > int64_t{kMostItems} || (!is_array && count != 1))
    throw ParseError(fmt::format("it cannot have {} elements", count));
  std::vector<int64_t> items(count);
  for (int64_t& item : items)
    item = static_cast<int64_t>(ttk_value(input.range, DType::kInt64, importer));
  return is_array ? array_literal(items) : Literal{static_cast<Number>(items.front())};
}

void read_values(Kernel& kernel, const TtkAttributes& attributes, Importer& importer) {
  for (const auto& entry : kernel.alias->reads) {
    const std::string& name = entry.first;
    const bool is_array = !entry.second.text.empty();
    const Node given = attributes.peek(name);
    const KernelInput* input = kernel.find_input(name);
    kernel.values[name] = parse_under(name, [&] {
      if (!given.is_null())
        return read_literal({name, is_array ? Role::kInts : Role::kValue}, given);
      const bool is_there = input != nullptr && !input->shape.is_null();
      return is_there ? draw_from_input(*input, is_array, importer) : entry.second;
    });
  }
}

OptionalError unmet_condition(const Kernel& kernel) {
  for (const KernelInput& input : kernel.inputs) {
    if (input.name == kAbsentTensor && !input.shape.is_null())
      return fmt::format("input {} is given", input.entry);
  }
  const std::optional<Formula>& condition = kernel.alias->condition;
  if (condition && !kernel.value_of(*condition).is_true()) return "it needs " + condition->text;
  if (!kernel.alias->skip_reason.empty()) return kernel.alias->skip_reason;
  return std::nullopt;
}

// The format of the first input comes before the attribute, unless it is only ND.
bool has_channels_last(const Kernel& kernel, const TtkAttributes& attributes) {
  std::string format = kernel.inputs.empty() ? "" : lower(kernel.inputs.front().format.text);
  if (format.empty() || format == "nd") format = lower(attributes.peek(kDataFormat).text);
  return format == "nhwc" || format == "ndhwc";
}

void find_last_axes(Kernel& kernel, const TtkAttributes& attributes) {
  for (const auto& operand : kernel.alias->transposed) {
    const Node flag = attributes.peek(operand.second);
    const auto is_set = [&] { return !flag.is_null() && parse_number(flag.as_text()) != 0; };
    if (parse_under(operand.second, is_set)) kernel.last_axes[operand.first] = -2;
  }
  if (!has_channels_last(kernel, attributes)) return;
  for (const std::string& name : kernel.alias->channels) kernel.last_axes[name] = 1;
}

}  // namespace

bool is_needed_input(const Argument& argument) {
  return argument.is_read() && !argument.is_optional;
}

const KernelInput* Kernel::find_input(const std::string& name) const {
  const auto found = std::ranges::find(inputs, name, &KernelInput::name);
  return found == inputs.end() ? nullptr : &*found;
}

Fixed Kernel::value_of(const Formula& expression) const {
  const auto facts_of = [&](const std::string& name) -> ArgumentFacts {
    if (const auto found = values.find(name); found != values.end()) {
      const Literal& value = found->second;
      return {.value = value.text.empty() ? Fixed::of(value.number)
                                          : Fixed::of(items_of_array(value.text))};
    }
    const KernelInput* input = find_input(name);
    if (input == nullptr || input->shape.is_null()) return {.is_none = true};
    return {.shape = read_shape(input->shape)};
  };
  return parse_under(expression.text, [&] {
    return Fixed(Binder(expression, facts_of).required_value(expression.results.begin()->second));
  });
}

Kernel find_kernel(const TtkRow& row, const TtkAttributes& attributes, Importer& importer) {
  const std::string_view name = row.text("op_name");
  std::vector<std::string> causes;
  for (const Op& op : importer.catalogue().ops()) {
    for (const KernelAlias& alias : op.kernels) {
      if (!is_same_name(alias.name, name)) continue;
      OptionalError cause = attributes.disagreement(alias);
      if (!cause) {
        Kernel kernel{&op, &alias, read_kernel_inputs(row, op, alias)};
        read_values(kernel, attributes, importer);
        find_last_axes(kernel, attributes);
        cause = unmet_condition(kernel);
        if (!cause) return kernel;
      }
      causes.push_back(fmt::format("not {}, since {}", op.name, *cause));
    }
  }
  // The operator of the same name would ignore the cause, and compute something else.
  if (!causes.empty()) {
    throw ParseError(
        fmt::format("no operator computes this {}: {}", quote(name), join(causes, "; ")));
  }
  static const KernelAlias plain;
  const Op& op = require_op(name, importer.catalogue());
  return {&op, &plain, read_kernel_inputs(row, op, plain)};
}

}  // namespace opgauge
