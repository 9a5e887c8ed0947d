// This file turns a row of a TTK file into a case. Kernel mode lists inputs and outputs apart, with
// scalars among the inputs; aclnn mode lists every tensor together, and the scalars apart.
#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/ranges.h"
#include "config/import/readers.h"
#include "config/import/row_case.h"
#include "config/import/ttk_row.h"

namespace opgauge {
namespace {

constexpr const char* kRanges = "input_data_ranges";

void require_count(std::string_view column, size_t found, size_t wanted) {
  if (found == wanted) return;
  throw ParseError(fmt::format("{} needs {} entries, and has {}", column, wanted, found));
}

std::vector<Shape> read_shapes(const TtkRow& row, const char* column) {
  std::vector<Shape> shapes;
  for (const Node& entry : row.tuples(column)) {
    shapes.push_back(parse_under(column, [&] { return read_shape(entry); }));
  }
  return shapes;
}

DTypes read_dtypes(const TtkRow& row, const char* column, size_t count) {
  const std::vector<Node> names = row.values(column);
  if (names.size() != 1) require_count(column, names.size(), count);
  DTypes dtypes;
  for (const Node& name : spread(names, count, column)) {
    dtypes.push_back(parse_under(column, [&] { return read_dtype(name); }));
  }
  return dtypes;
}

// These formats only name the axes of a row-major tensor.
void require_plain_formats(const TtkRow& row, const char* column, size_t count) {
  static const auto plain = split("nd nc ncl nchw nhwc hwcn ncdhw ndhwc dhwcn", " ");
  for (const Node& format : spread(row.values(column), count, column)) {
    if (format.is_null() || std::ranges::count(plain, lower(format.text)) > 0) continue;
    throw ParseError(fmt::format("{}: unsupported format {}", column, quote(format.text)));
  }
}

// This collects a row's choices, one argument at a time.
class RowReader {
 public:
  RowReader(const Op& op, const TtkRow& row, Importer& importer)
      : op_(op), importer_(importer), attributes_(row), choices_(op.arguments.size()) {}

  Choice& operator[](size_t i) { return choices_[i]; }

  void choose_data(size_t i, const Node& range) {
    Choice& choice = choices_[i];
    if (const std::optional<Number> fixed = attributes_.take(op_.arguments[i])) {
      choice.data = {DataSpec::Form::kConstant, cast_to(*choice.dtype, *fixed, importer_), 0};
      return;
    }
    choice.data = parse_under(kRanges, [&] {
      return ttk_data(range, *choice.dtype, element_count(*choice.shape), importer_);
    });
  }

  // The value comes from `attributes`, or else from the range. A count may follow the output's
  // shape.
  void choose_value(size_t i, const Node* range = nullptr, const char* column = "") {
    const Argument& argument = op_.arguments[i];
    Choice& choice = choices_[i];
    if (const auto given = attributes_.take(argument)) choice.value = Literal{*given};
    if (choice.value && argument.role == Role::kScalar && choice.dtype) {
      choice.value->number = cast_to(*choice.dtype, choice.value->number, importer_);
    }
    if (choice.value || (argument.role == Role::kCount && choices_[op_.first_tensor].shape)) {
      return;
    }
    if (range == nullptr)
      throw ParseError(fmt::format("attributes lacks {}", quote(argument.name)));
    const DType dtype = choice.dtype.value_or(DType::kFp32);
    choice.value = parse_under(column, [&] { return Literal{ttk_value(*range, dtype, importer_)}; });
  }

  Case finish() const {
    attributes_.warn_of_the_rest(importer_);
    return require_case(op_, choices_);
  }

 private:
  const Op& op_;
  Importer& importer_;
  TtkAttributes attributes_;
  std::vector<Choice> choices_;
};

const Op& kernel_op(const TtkRow& row, const Catalogue& catalogue) {
  const std::string_view name = row.text("op_name");
  const auto found = std::ranges::find_if(catalogue.ops(), [&](const Op& op) {
    return !op.kernels.empty() && is_same_name(op.kernels.front().name, name);
  });
  const Op& op = found != catalogue.ops().end() ? *found : require_op(name, catalogue);
  const std::vector<Node> reused = row.values("output_inplace_indexes");
  if (std::ranges::all_of(reused, &Node::is_null)) return op;
  const Op* twin = catalogue.find(fmt::format("inplace_{}", op.name));
  if (twin != nullptr && reused.size() == 1 && reused.front().text == "0") return *twin;
  throw ParseError(fmt::format("output_inplace_indexes: {} cannot write there", op.name));
}

// A row may leave the shape to be inferred.
std::optional<Shape> kernel_output_shape(const TtkRow& row) {
  const Node entry = spread(row.tuples("output_shapes"), 1, "output_shapes").front();
  const auto is_open = [](const Node& size) {
    return size.is_null() || size.text == "-1" || size.text == "-2" ||
           is_same_name(size.text, "ELEWISE");
  };
  if (is_open(entry) || std::ranges::any_of(entry.items, is_open)) return std::nullopt;
  return parse_under("output_shapes", [&] { return read_shape(entry); });
}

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
void require_index(const TtkRow& row, const char* column, const Op& op,
                   const std::vector<size_t>& tensors, bool (Argument::*fits)() const) {
  const int64_t count = std::ssize(tensors);
  for (const Node& node : row.values(column)) {
    parse_under(column, [&] {
      const int64_t index = parse_integer(node.as_text(), -count, count - 1);
      if ((op.arguments[tensors[(index + count) % count]].*fits)()) return;
      throw ParseError(fmt::format("{} does not use tensor {} in that way", op.symbol, index));
    });
  }
}

}  // namespace

Case read_kernel_row(const TtkRow& row, Importer& importer) {
  const Op& op = kernel_op(row, importer.catalogue());
  const std::vector<size_t> inputs =
      arguments_where(op, [](const Argument& a) { return a.role != Role::kOutput; });
  const size_t output = arguments_where(op, [](const Argument& a) { return a.is_written(); })[0];
  const std::vector<Shape> shapes = read_shapes(row, "input_shapes");
  // Trailing scalars may be attributes alone.
  const size_t count = shapes.size();
  if (count >= inputs.size() || op.arguments[inputs[count]].is_tensor()) {
    require_count("input_shapes", count, inputs.size());
  }
  const DTypes dtypes = read_dtypes(row, "input_dtypes", count);
  const std::vector<Node> ranges = spread(row.tuples(kRanges), count, kRanges);
  require_plain_formats(row, "input_formats", count);
  require_plain_formats(row, "output_formats", 1);

  RowReader reader(op, row, importer);
  const std::optional<Shape> output_shape = kernel_output_shape(row);
  const DType output_dtype = read_dtypes(row, "output_dtypes", 1).front();
  reader[output].shape = output_shape;
  reader[output].dtype = output_dtype;
  for (size_t k = 0; k < inputs.size(); ++k) {
    const size_t i = inputs[k];
    if (k < count) reader[i].dtype = dtypes[k];
    if (op.arguments[i].is_tensor()) {
      reader[i].shape = shapes[k];
      reader.choose_data(i, ranges[k]);
    } else if (k < count && element_count(shapes[k]) != 1) {
      throw ParseError(fmt::format("input_shapes: {} must be one value", op.arguments[i].name));
    } else {
      reader.choose_value(i, k < count ? &ranges[k] : nullptr, kRanges);
    }
  }
  Case test_case = reader.finish();
  require_output_shape(test_case.first_output(), output_shape);
  if (test_case.first_output().dtype != output_dtype) {
    throw ParseError("output_dtypes: in place, the output has the first input's type");
  }
  return test_case;
}

Case read_aclnn_row(const TtkRow& row, Importer& importer) {
  const std::string_view name = row.text("api_name");
  if (!name.empty() && !lower(name).starts_with("aclnn")) {
    throw ParseError(fmt::format("{} is a framework's function, not an aclnn one", quote(name)));
  }
  const Op& op = require_op(name, importer.catalogue());
  const auto tensors = arguments_where(op, [](const Argument& a) { return a.is_tensor(); });
  const size_t count = tensors.size();
  const std::vector<Shape> shapes = read_shapes(row, "tensor_view_shapes");
  require_count("tensor_view_shapes", shapes.size(), count);
  const DTypes dtypes = read_dtypes(row, "tensor_dtypes", count);
  require_plain_formats(row, "tensor_formats", count);
  require_index(row, "output_tensor_indexes", op, tensors, &Argument::is_written);
  require_index(row, "output_inplace_indexes", op, tensors, &Argument::is_written);
  require_index(row, "output_inplace_indexes", op, tensors, &Argument::is_read);
  const auto each = [&](const char* column) { return spread(row.tuples(column), count, column); };
  const std::vector<Node> ranges = each(kRanges);
  const std::vector<Node> strides = each("tensor_view_strides");
  const std::vector<Node> storages = each("tensor_storage_shapes");
  const auto offsets = spread(row.values("tensor_view_offsets"), count, "tensor_view_offsets");

  RowReader reader(op, row, importer);
  for (size_t k = 0; k < count; ++k) {
    Choice& choice = reader[tensors[k]];
    choice.dtype = dtypes[k];
    choice.shape = shapes[k];
    choice.layout = read_view(shapes[k], strides[k], offsets[k], storages[k]);
    if (op.arguments[tensors[k]].is_read()) reader.choose_data(tensors[k], ranges[k]);
  }
  const auto scalars =
      arguments_where(op, [](const Argument& a) { return a.role == Role::kScalar; });
  require_count("scalar_dtypes", row.values("scalar_dtypes").size(), scalars.size());
  const DTypes scalar_dtypes = read_dtypes(row, "scalar_dtypes", scalars.size());
  const auto scalar_ranges =
      spread(row.tuples("scalar_data_ranges"), scalars.size(), "scalar_data_ranges");
  for (size_t k = 0; k < scalars.size(); ++k) {
    reader[scalars[k]].dtype = scalar_dtypes[k];
    reader.choose_value(scalars[k], &scalar_ranges[k], "scalar_data_ranges");
  }
  for (const size_t i : arguments_where(op, [](const Argument& a) { return !a.has_dtype(); })) {
    reader.choose_value(i);
  }
  return reader.finish();
}

}  // namespace opgauge
