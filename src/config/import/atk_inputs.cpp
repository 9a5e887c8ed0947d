// This file binds the `inputs` of an ATK case to the arguments of its operator.
#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/ranges.h"
#include "config/import/readers.h"
#include "config/import/row_case.h"

namespace opgauge {
namespace {

// The elements of a list share their type, so the first one speaks for the list.
Node first_element(const Node& input) {
  return input.is_list() && !input.items.empty() ? input.items.front() : input;
}

bool is_a_tensor(const Node& input) {
  return lower(first_element(input)["type"].text).starts_with("tensor");
}

void require_type(const Argument& argument, const Node& input) {
  if (input.is_null()) throw ParseError("it is left out, and it is not optional");
  if (!input.is_map()) throw ParseError("a list stands where one value belongs");
  const std::string type = lower(input["type"].text);
  const bool is_a_value = type.starts_with("scalar") || type.starts_with("attr");
  if (argument.is_tensor() ? is_a_tensor(input) : is_a_value) return;
  throw ParseError(fmt::format("it must be a {}, but its type is {}",
                               argument.is_tensor() ? "tensor" : "scalar", quote(type)));
}

// This must not be asked of an input that is needed, where the words mean something else.
bool is_left_out(const Argument& argument, const Node& whole) {
  if (whole.is_list() && whole.items.size() != 1)
    return whole.items.empty() && !argument.is_array();
  const Node input = first_element(whole);
  if (!input.is_map()) return input.is_null();
  if (argument.is_tensor() && input["shape"].is_null()) return true;
  if (argument.is_writable()) return false;
  return std::ranges::all_of(input["range_values"].as_list(), [](const Node& value) {
    return value.is_null() || is_same_name(value.text, "null") || is_same_name(value.text, "none");
  });
}

Choice read_tensor(const Argument& argument, const Node& input, Importer& importer) {
  require_type(argument, input);
  Choice choice;
  choice.value = Literal{};  // A definition may leave an optional tensor out by default.
  choice.dtype = read_dtype(input["dtype"]);
  if (input["shape"].is_null()) throw ParseError("it has no 'shape'");
  choice.shape = read_shape(input["shape"]);
  if (!argument.is_read()) return choice;
  choice.data = parse_under(
      "range_values", [&] { return atk_data(input["range_values"], *choice.dtype, importer); });
  return choice;
}

// In an attribute, `int` is Python's int, and C names such as int8_t occur too.
DType scalar_dtype(const Argument& argument, Node name) {
  if (!argument.has_dtype()) return argument.c_type;
  if (is_same_name(name.text, "int")) return DType::kInt64;
  if (name.text.ends_with("_t")) name.text.resize(name.text.size() - 2);
  return is_same_name(name.text, "attr_bool") ? DType::kBool : read_dtype(name);
}

Choice read_single(const Argument& argument, const Node& input, Importer& importer) {
  require_type(argument, input);
  const DType dtype = scalar_dtype(argument, input["dtype"]);
  Choice choice;
  if (argument.has_dtype()) choice.dtype = dtype;
  choice.value = parse_under("range_values", [&] {
    const Node& range = input["range_values"];
    const bool is_word = argument.role == Role::kString || argument.role == Role::kDtype;
    return is_word ? read_literal(argument, atk_word(range, importer))
                   : Literal{atk_value(range, dtype, importer)};
  });
  return choice;
}

// An array has an object for each element. A lone `attr` has the elements as its values.
Literal read_array(const Argument& argument, const Node& input, Importer& importer) {
  Node items{Node::Kind::kList};
  if (is_same_name(input["type"].text, "attr")) {
    items.items = atk_items(input["range_values"]);
    return read_literal(argument, items);
  }
  const DType dtype = argument.role == Role::kBools ? DType::kBool : DType::kInt64;
  for (const Node& element : input.as_list()) {
    require_type(argument, element);
    const Number value = parse_under(
        "range_values", [&] { return atk_value(element["range_values"], dtype, importer); });
    items.items.push_back({.kind = Node::Kind::kText, .text = format_number(value)});
  }
  return read_literal(argument, items);
}

void read_input(const Op& op, size_t i, const Node& input, std::vector<Choice>& choices,
                Importer& importer) {
  const Argument& argument = op.arguments[i];
  if (argument.is_optional && is_left_out(argument, input)) {
    choices[i] = left_out();
  } else if (argument.starts_a_list()) {
    const std::vector<Node> members = input.as_list();
    require_list_length(members.size());
    for (size_t k = 0; k < members.size(); ++k)
      choices[i + k] = read_tensor(argument, members[k], importer);
    choices[i].value = Literal{static_cast<Number>(members.size())};
  } else if (argument.is_tensor()) {
    if (!may_be_unwritten(op, argument) || !is_left_out(argument, input))
      choices[i] = read_tensor(argument, input, importer);
  } else if ((argument.is_array() || argument.role == Role::kDtype) &&
             is_left_out(argument, input)) {
    // PyTorch's None is every axis, or the dtype of the input.
    choices[i].value = read_literal(argument, Node{});
  } else if (argument.is_array()) {
    choices[i].value = read_array(argument, input, importer);
  } else {
    choices[i] = read_single(argument, input.items.size() == 1 ? input.items[0] : input, importer);
  }
}

bool fits_the_types(const Op& op, const std::vector<size_t>& parameters,
                    const std::vector<const Node*>& inputs) {
  return std::ranges::equal(parameters, inputs, [&](size_t i, const Node* input) {
    return input->is_null() || op.arguments[i].is_tensor() == is_a_tensor(*input);
  });
}

}  // namespace

// A case lists its inputs, and then perhaps its outputs.
std::vector<Choice> read_atk_inputs(const Op& op, const Node& list, Importer& importer) {
  std::vector<const Node*> inputs;
  for (const Node& input : list.items) {
    if (!is_same_name(first_element(input)["dtype"].text, "non_param")) inputs.push_back(&input);
  }
  const auto is_an_input = [&](size_t i) {
    return op.arguments[i].is_read() || !op.arguments[i].is_tensor();
  };
  const std::vector<size_t> signature = parameters_where(op, [](const Argument&) { return true; });
  std::vector<size_t> order = signature;
  std::ranges::stable_partition(order, is_an_input);
  // The types may show that a case has its outputs where the signature does.
  if (!fits_the_types(op, order, inputs) && fits_the_types(op, signature, inputs))
    order = signature;
  const auto wanted = static_cast<size_t>(std::ranges::count_if(order, is_an_input));
  const size_t given = inputs.size();
  static const Node missing;
  while (inputs.size() < wanted && op.arguments[order[inputs.size()]].is_optional) {
    inputs.push_back(&missing);
  }
  if (inputs.size() < wanted || inputs.size() > order.size()) {
    throw ParseError(fmt::format("{} takes {} inputs, not {}", op.name, wanted, given));
  }
  std::vector<Choice> choices(op.arguments.size());
  for (size_t k = 0; k < inputs.size(); ++k) {
    parse_under(op.arguments[order[k]].name,
                [&] { read_input(op, order[k], *inputs[k], choices, importer); });
  }
  return choices;
}

}  // namespace opgauge
