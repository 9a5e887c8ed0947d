#include "config/import/row_case.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "config/import/importer.h"

namespace opgauge {

const Op& require_op(std::string_view name, const Catalogue& catalogue) {
  if (const Op* op = catalogue.find(name)) return *op;
  if (name.empty()) throw ParseError("it names no operator");
  throw ParseError(fmt::format("unknown operator {}; see 'opgauge ops'", quote(name)));
}

// A suggestion would mislead: hifloat8 is no slip for float.
DType read_dtype(const Node& node) {
  if (is_dtype(node.as_text())) return parse_dtype(node.text);
  throw ParseError(fmt::format("unsupported dtype {}", quote(node.text)));
}

Shape read_shape(const Node& node) {
  if (node.is_null()) throw ParseError("a tensor is left out, and none is optional");
  if (!std::ranges::all_of(node.items, &Node::is_text) || node.is_map()) {
    throw ParseError("a list of tensors stands where one belongs");
  }
  std::vector<std::string> sizes;
  sizes.reserve(node.items.size());
  for (const Node& size : node.items) sizes.push_back(size.text);
  const std::string text = node.is_text() ? plain_punctuation(node.text) : join(sizes, ", ");
  if (text.find("..") != std::string::npos) throw ParseError("a range is not a shape");
  if (node.is_text()) return parse_shapes(text).front();
  return parse_shapes(fmt::format("[{}{}]", text, sizes.size() == 1 ? "," : "")).front();
}

Case require_case(const Op& op, const std::vector<Choice>& choices) {
  for (size_t i = 0; i < choices.size(); ++i) {
    if (op.arguments[i].role != Role::kCount || !choices[i].value) continue;
    parse_under(op.arguments[i].name,
                [&] { parse_integer(format_number(choices[i].value->number), 0, kMaxElements); });
  }
  auto built = build_case(op, choices);
  if (const auto* error = std::get_if<std::string>(&built))
    throw ParseError(op.name + ": " + *error);
  Case test_case = std::get<Case>(std::move(built));
  for (const Operand* output : test_case.outputs())
    require_output_shape(*output, choices[test_case.index_of(*output)].shape);
  return test_case;
}

// Kernels have no rank 0, so files write a single value as (1,).
void require_output_shape(const Operand& output, const std::optional<Shape>& stated) {
  const Shape& shape = output.shape;
  if (!stated || stated == shape || (element_count(shape) == 1 && element_count(*stated) == 1)) {
    return;
  }
  throw ParseError(fmt::format("the output's shape is given as {}, but the inputs make it {}",
                               format_shape(*stated), format_shape(shape)));
}

bool is_always_exact(const Case& test_case) {
  return test_case.op->is_exact || is_integral(test_case.first_output().dtype);
}

std::vector<size_t> arguments_where(const Op& op, bool (*matches)(const Argument&)) {
  std::vector<size_t> places;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (matches(op.arguments[i])) places.push_back(i);
  }
  return places;
}

}  // namespace opgauge
