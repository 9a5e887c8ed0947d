#include "config/import/readers.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/ranges.h"
#include "config/import/row_case.h"
#include "formats/yaml.h"

namespace opgauge {
namespace {

bool is_named(const Node& node, std::string_view name) { return is_same_name(node.text, name); }

Choice read_tensor(const Node& input, bool is_read, Importer& importer) {
  Choice choice;
  choice.value = Literal{};  // A definition may leave an optional tensor out by default.
  choice.dtype = read_dtype(input["dtype"]);
  if (input["shape"].is_null()) throw ParseError("it has no 'shape'");
  choice.shape = read_shape(input["shape"]);
  if (!is_read) return choice;
  choice.data = parse_under(
      "range_values", [&] { return atk_data(input["range_values"], *choice.dtype, importer); });
  return choice;
}

// In an attribute, `int` is Python's int, and C names such as int8_t occur too.
DType scalar_dtype(const Argument& argument, Node name) {
  if (!argument.has_dtype()) return argument.c_type;
  if (is_named(name, "int")) return DType::kInt64;
  if (name.text.ends_with("_t")) name.text.resize(name.text.size() - 2);
  return is_named(name, "attr_bool") ? DType::kBool : read_dtype(name);
}

// Only an optional argument is asked this, since the words mean something else for the others.
bool is_left_out(const Argument& argument, const Node& input) {
  if (!input.is_map()) return input.is_null();
  if (argument.is_tensor() && input["shape"].is_null()) return true;
  return std::ranges::all_of(input["range_values"].as_list(), [](const Node& value) {
    return value.is_null() || is_named(value, "null") || is_named(value, "none");
  });
}

Choice read_input(const Argument& argument, const Node& input, Importer& importer) {
  if (argument.is_optional && is_left_out(argument, input)) {
    return left_out();
  }
  if (input.is_null()) throw ParseError("it is left out, and it is not optional");
  if (!input.is_map()) throw ParseError("a list stands where one value belongs");
  const Node& type = input["type"];
  if (argument.is_tensor() ? !is_named(type, "tensor")
                           : !is_named(type, "scalar") && !is_named(type, "attr")) {
    throw ParseError(fmt::format("it must be a {}, but its type is {}",
                                 argument.is_tensor() ? "tensor" : "scalar", quote(type.text)));
  }
  if (argument.is_tensor()) return read_tensor(input, argument.is_read(), importer);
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

// A case lists its inputs, and then perhaps its outputs.
std::vector<Choice> read_inputs(const Op& op, const Node& list, Importer& importer) {
  std::vector<const Node*> inputs;
  for (const Node& input : list.items) {
    if (!is_named(input["dtype"], "non_param")) inputs.push_back(&input);
  }
  std::vector<size_t> order =
      arguments_where(op, [](const Argument& a) { return a.is_read() || !a.is_tensor(); });
  const size_t given = inputs.size();
  static const Node missing;
  while (inputs.size() < order.size() && op.arguments[order[inputs.size()]].is_optional) {
    inputs.push_back(&missing);
  }
  if (inputs.size() < order.size() || inputs.size() > op.arguments.size()) {
    throw ParseError(fmt::format("{} takes {} inputs, not {}", op.name, order.size(), given));
  }
  std::ranges::copy(
      arguments_where(op, [](const Argument& a) { return a.is_tensor() && !a.is_read(); }),
      std::back_inserter(order));
  std::vector<Choice> choices(op.arguments.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Argument& argument = op.arguments[order[i]];
    choices[order[i]] =
        parse_under(argument.name, [&] { return read_input(argument, *inputs[i], importer); });
  }
  return choices;
}

// With no input tensor to follow, PyTorch gives fp32. Only arange keeps to integers.
std::optional<DType> generated_dtype(const Op& op, const std::vector<Choice>& choices) {
  const auto named = std::ranges::find(op.arguments, Role::kDtype, &Argument::role);
  if (op.result == ResultRule::kArgument) {
    return parse_dtype(choices[named - op.arguments.begin()].value->text);
  }
  const auto is_whole = [](const Choice& c) { return !c.dtype || is_integral(*c.dtype); };
  if (op.family != Family::kArange || !std::ranges::all_of(choices, is_whole)) return std::nullopt;
  return DType::kInt64;
}

// The output is rarely described, and then has the type that PyTorch would give it.
Case read_case(const Node& item, Importer& importer) {
  const Op& op = require_op(trim(item["aclnn_name"].text), importer.catalogue());
  if (!item["expected_error_msg"].is_blank()) {
    throw ParseError("it expects an error message; for bad calls, see the key 'misuse'");
  }
  std::vector<Choice> choices = read_inputs(op, item["inputs"], importer);
  std::optional<DType>& first = choices[op.first_tensor].dtype;
  if (!first) first = generated_dtype(op, choices);
  Case test_case = require_case(op, std::move(choices), importer);
  // The plug-in of an in-place case only hands back the first argument.
  for (const char* key : {"api_type", "aclnn_api_type"}) {
    const Node& type = item[key];
    if (type.is_blank() || type.text.ends_with("function") || test_case.is_in_place()) continue;
    importer.warn(fmt::format("the plug-in {} is not run", quote(type.text)));
  }
  return test_case;
}

// `standard` is a name, or a map from one name to its options.
std::optional<Tolerance> read_tolerance(const Node& standard, const Case& test_case,
                                        Importer& importer) {
  using enum Tolerance::Profile;
  if (standard.is_blank()) return std::nullopt;
  const Node& name = standard.is_map() ? standard.items.front() : standard;
  const auto warn = [&](const std::string& message) {
    if (!is_always_exact(test_case)) importer.warn(message);
  };
  if (standard.is_map() && !standard.items[1].is_blank()) {
    warn(fmt::format("the options of the standard {} are not applied", quote(name.text)));
  }
  if (is_named(name, "single_bm")) return Tolerance{kVendor1};
  if (is_named(name, "default") || is_named(name, "mixed_tolerance_bm")) return Tolerance{kVendor2};
  // `equal` and `md5` want the bits of another library, whose rounding is not known here.
  warn(fmt::format("there is no tolerance like the standard {}, so the default one decides",
                   quote(name.text)));
  return std::nullopt;
}

bool has_key(const Node& map, std::string_view key) {
  for (size_t i = 0; map.is_map() && i < map.items.size(); i += 2) {
    if (is_named(map.items[i], key)) return true;
  }
  return false;
}

void require_decoded_case(const Node& item, const std::string& source) {
  for (size_t i = 0; item.is_map() && i < item.items.size(); i += 2) {
    for (const char* key : {"id", "aclnn_name", "inputs", "standard"}) {
      if (is_named(item.items[i], key)) require_decoded(item.items[i + 1], source);
    }
  }
}

std::string name_of(const Node& item, int64_t ordinal) {
  for (size_t i = 0; item.is_map() && i < item.items.size(); i += 2) {
    const Node& value = item.items[i + 1];
    if (!is_named(item.items[i], "id") || !value.is_text()) continue;
    // Some writers make every number a float.
    return value.text.ends_with(".0") ? value.text.substr(0, value.text.size() - 2) : value.text;
  }
  return fmt::format("item_{}", ordinal);
}

}  // namespace

bool is_atk(const std::string& text, const std::string& source) {
  // This quick look spares most configs a parse.
  constexpr size_t kLongestCase = 1 << 20;
  const std::string folded = lower(std::string_view(text).substr(0, kLongestCase));
  if (folded.find("aclnn_name") == std::string::npos &&
      folded.find("inputs") == std::string::npos) {
    return false;
  }
  // The first item that names an operator, in either way, decides.
  bool found = false;
  for_each_yaml_item(text, source, [&](const Node& item) {
    if (has_key(item, "op") || has_key(item, "ops") || has_key(item, "sweeps")) return false;
    found = has_key(item, "aclnn_name");
    return !found;
  });
  return found;
}

void read_atk(const std::string& text, const std::string& source, Importer& importer) {
  int64_t ordinal = 0;
  for_each_yaml_item(text, source, [&](const Node& item) {
    require_decoded_case(item, source);
    importer.add({{source, item.line}, name_of(item, ++ordinal)}, [&](ImportedRow& row) {
      const Case test_case = read_case(item, importer);
      row.tolerance = read_tolerance(item["standard"]["acc"], test_case, importer);
      row.case_id = test_case.id;
    });
    return true;
  });
}

}  // namespace opgauge
