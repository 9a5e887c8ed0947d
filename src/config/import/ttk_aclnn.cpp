// This file turns a row in TTK's aclnn mode into a case. The row lists every tensor of the C
// signature together, and the scalars apart.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "config/import/readers.h"
#include "config/import/ttk_choices.h"
#include "config/import/ttk_tensors.h"

namespace opgauge {
namespace {

Layout read_view(const Shape& shape, const Node& strides, const Node& offset, const Node& storage) {
  const auto read_count = [](const Node& n) { return parse_integer(n.as_text(), 0, kMaxElements); };
  Layout layout{Layout::Form::kExplicit};
  parse_under("tensor_view_strides", [&] {
    for (const Node& stride : strides.as_list()) layout.strides.push_back(read_count(stride));
  });
  if (layout.strides.empty()) layout.strides = row_major_strides(shape);
  if (!offset.is_null()) {
    layout.offset = parse_under("tensor_view_offsets", [&] { return read_count(offset); });
  }
  if (const OptionalError error = misfit(layout, shape)) throw ParseError(*error);
  parse_under("tensor_storage_shapes", [&] {
    if (storage.is_blank() || element_count(shape) == 0) return;
    const int64_t room = element_count(read_shape(storage));
    const int64_t reach = make_view(shape, layout).storage_size();
    if (reach <= room) return;
    throw ParseError(fmt::format("a view reaches {} elements into a storage of {}", reach, room));
  });
  return layout.offset == 0 && layout.strides == row_major_strides(shape) ? Layout{} : layout;
}

// The signature says which tensor is written, so the row can only agree.
void require_index(const TtkRow& row, const char* column, const Op& op, const TtkTensors& tensors,
                   bool (Argument::*fits)() const) {
  const auto count = static_cast<int64_t>(tensors.all().back().entry + 1);
  for (const Node& node : row.values(column)) {
    parse_under(column, [&] {
      const int64_t index = parse_integer(node.as_text(), -count, count - 1);
      const auto entry = static_cast<size_t>((index + count) % count);
      const auto tensor = std::ranges::find(tensors.all(), entry, &TtkTensors::Tensor::entry);
      if ((op.arguments[*op.find(tensor->name)].*fits)()) return;
      throw ParseError(fmt::format("{} does not use tensor {} in that way", op.symbol, index));
    });
  }
}

void choose_tensors(const TtkRow& row, const Op& op, TtkChoices& choices) {
  constexpr const char* kShapes = "tensor_view_shapes";
  const auto parameters = parameters_where(op, [](const Argument& a) { return a.is_tensor(); });
  const TtkTensors tensors(op, argument_names(op, parameters), row.tuples(kShapes), kShapes);
  require_count(kShapes, tensors.parameter_count(), parameters.size());
  const std::vector<Node> dtypes = tensors.dtypes(row, "tensor_dtypes");
  tensors.plain_formats(row, "tensor_formats");
  require_index(row, "output_tensor_indexes", op, tensors, &Argument::is_writable);
  require_index(row, "output_inplace_indexes", op, tensors, &Argument::is_written);
  require_index(row, "output_inplace_indexes", op, tensors, &Argument::is_read);
  const std::vector<Node> ranges = tensors.tuples(row, kInputRanges);
  const std::vector<Node> strides = tensors.tuples(row, "tensor_view_strides");
  const std::vector<Node> storages = tensors.tuples(row, "tensor_storage_shapes");
  const std::vector<Node> offsets = tensors.values(row, "tensor_view_offsets");

  for (size_t k = 0; k < dtypes.size(); ++k) {
    const TtkTensors::Tensor& tensor = tensors.all()[k];
    const size_t i = *op.find(tensor.name);
    const Argument& argument = op.arguments[i];
    if (tensor.shape.is_null() && (argument.is_optional || may_be_unwritten(op, argument))) {
      if (argument.is_optional) choices.leave_out(i);
      continue;
    }
    Choice& choice = choices[i];
    choice.value = Literal{static_cast<Number>(tensor.length)};
    choice.shape = parse_under(kShapes, [&] { return read_shape(tensor.shape); });
    choice.dtype = parse_under("tensor_dtypes", [&] { return read_dtype(dtypes[k]); });
    choice.layout = read_view(*choice.shape, strides[k], offsets[k], storages[k]);
    if (argument.is_read()) choices.choose_data(i, ranges[k]);
  }
}

void choose_scalars(const TtkRow& row, const Op& op, TtkChoices& choices) {
  constexpr const char* kScalarRanges = "scalar_data_ranges";
  const auto scalars =
      parameters_where(op, [](const Argument& a) { return a.has_dtype() && !a.is_tensor(); });
  std::vector<Node> dtypes = row.values("scalar_dtypes");
  // The optional scalars at the end need no entry.
  while (dtypes.size() < scalars.size() && op.arguments[scalars[dtypes.size()]].is_optional) {
    dtypes.emplace_back();
  }
  require_count("scalar_dtypes", dtypes.size(), scalars.size());
  const auto ranges = spread(row.tuples(kScalarRanges), scalars.size(), kScalarRanges);
  for (size_t k = 0; k < scalars.size(); ++k) {
    const size_t i = scalars[k];
    if (dtypes[k].is_null() && op.arguments[i].is_optional) {
      if (!choices.choose_given_value(i)) choices.leave_out(i);
      continue;
    }
    // The entry of a list has one dtype for each item.
    const std::vector<Node> items = dtypes[k].as_list();
    choices[i].dtype = parse_under(
        "scalar_dtypes", [&] { return read_dtype(items.empty() ? Node{} : items.front()); });
    if (choices.choose_given_value(i)) continue;
    std::vector<Number> values;
    for (size_t item = 0; item < items.size(); ++item) {
      const bool has_own_range = item < ranges[k].items.size() && ranges[k].items[item].is_list();
      choices.draw_value(i, has_own_range ? ranges[k].items[item] : ranges[k], kScalarRanges);
      values.push_back(choices[i].value->number);
    }
    if (op.arguments[i].is_array()) choices[i].value = literal_of_numbers(values);
  }
}

}  // namespace

Case read_aclnn_row(const TtkRow& row, Importer& importer) {
  const std::string_view name = row.text("api_name");
  if (!name.empty() && !lower(name).starts_with("aclnn")) {
    throw ParseError(fmt::format("{} is a framework's function, not an aclnn one", quote(name)));
  }
  const Op& op = require_op(name, importer.catalogue());
  TtkChoices choices(op, TtkAttributes(row), importer);
  choose_tensors(row, op, choices);
  choose_scalars(row, op, choices);
  for (const size_t i : parameters_where(op, [](const Argument& a) { return !a.has_dtype(); })) {
    if (!choices.choose_given_value(i)) choices.choose_no_value(i);
  }
  return choices.finish();
}

}  // namespace opgauge
