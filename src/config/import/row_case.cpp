#include "config/import/row_case.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/row_shapes.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

// A scalar is only a number, so another dtype that holds it exactly makes the same computation.
// The widest such dtype is taken, and one of the same kind comes first.
void fit_scalar_dtype(const Argument& argument, Choice& choice, Importer& importer) {
  if (!choice.dtype || !choice.value || choice.value->is_none) return;
  const DType stated = *choice.dtype;
  if (contains(argument.dtypes, stated) || kind_of(stated) == Kind::kComplex) return;
  Number value = nearest_in(stated, choice.value->number);
  // ATK calls every Python float a double, whatever the operator takes.
  if (stated == DType::kFp64 && argument.dtypes == DTypes{DType::kFp32})
    value = nearest_in(DType::kFp32, value);
  DTypes fitting = argument.dtypes;
  std::erase_if(fitting, [&](DType d) { return kind_of(d) == Kind::kComplex || !holds(d, value); });
  if (fitting.empty()) return;
  choice.dtype = std::ranges::max(
      fitting, {}, [&](DType d) { return std::pair(kind_of(d) == kind_of(stated), d); });
  choice.value->number = value;
  importer.warn(fmt::format("{} cannot be {}, so its value is passed as {}", argument.name,
                            name_of(stated), name_of(*choice.dtype)));
}

}  // namespace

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
  if (node.is_null()) throw ParseError("a tensor is left out, and it is not optional");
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

void require_list_length(size_t length) {
  if (length >= 1 && length <= kMostMembers) return;
  throw ParseError(fmt::format("a list must have 1 to {} tensors, not {}", kMostMembers, length));
}

bool is_undefined_dtype(const Node& node) {
  return node.is_null() || node.text == "-1" || node.text == "-1.0" ||
         fold_name(node.text).ends_with("undefined");
}

bool may_be_unwritten(const Op& op, const Argument& argument) {
  return find_rule(op.written_if, argument) != nullptr;
}

Literal read_literal(const Argument& argument, const Node& node) {
  if (argument.is_array()) {
    std::vector<std::string> items;
    for (const Node& item : node.as_list()) items.push_back(item.as_text());
    return node.is_blank() ? array_literal({}) : parse_literal(argument, join(items, ", "));
  }
  if (argument.role == Role::kDtype && is_undefined_dtype(node))
    return parse_literal(argument, "same");
  const std::string& text = node.as_text();
  if (argument.role == Role::kString) return parse_literal(argument, escape_string(text));
  if (argument.role != Role::kDtype) return parse_literal(argument, text);
  // Some writers make every number a float.
  for (const DType dtype : all_dtypes()) {
    const std::string code = std::to_string(acl_code_of(dtype));
    if (text == code || text == code + ".0") return parse_literal(argument, code);
  }
  return parse_literal(argument, name_of(read_dtype(node)));
}

Case require_case(const Op& op, std::vector<Choice> choices, Importer& importer) {
  for (size_t i = 0; i < choices.size(); ++i) {
    if (op.arguments[i].role == Role::kScalar)
      fit_scalar_dtype(op.arguments[i], choices[i], importer);
    if (op.arguments[i].role != Role::kCount || !choices[i].value) continue;
    parse_under(op.arguments[i].name,
                [&] { parse_integer(format_number(choices[i].value->number), 0, kMaxElements); });
  }
  auto built = build_case(op, choices);
  if (std::holds_alternative<std::string>(built) && fit_input_shapes(op, choices, importer))
    built = build_case(op, choices);
  if (const auto* error = std::get_if<std::string>(&built))
    throw ParseError(op.name + ": " + *error);
  Case test_case = std::get<Case>(std::move(built));
  for (const Operand* output : test_case.outputs())
    require_output_shape(op, *output, choices[test_case.index_of(*output)].shape);
  return test_case;
}

Choice left_out() {
  Choice choice;
  choice.value = Literal{.is_none = true};
  return choice;
}

bool is_always_exact(const Case& test_case) {
  const auto is_whole = [](const Operand* output) { return is_integral(output->dtype); };
  return test_case.op->is_exact || std::ranges::all_of(test_case.outputs(), is_whole);
}

std::vector<size_t> parameters_where(const Op& op, bool (*matches)(const Argument&)) {
  std::vector<size_t> places;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].is_a_parameter() && matches(op.arguments[i])) places.push_back(i);
  }
  return places;
}

std::vector<std::string> argument_names(const Op& op, const std::vector<size_t>& indexes) {
  std::vector<std::string> names(indexes.size());
  std::ranges::transform(indexes, names.begin(), [&](size_t i) { return op.arguments[i].name; });
  return names;
}

}  // namespace opgauge
