#include "config/import/readers.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/import/row_case.h"
#include "formats/yaml.h"

namespace opgauge {
namespace {

bool is_named(const Node& node, std::string_view name) { return is_same_name(node.text, name); }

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
    throw ParseError("it expects an error message; for invalid calls, see the key 'misuse'");
  }
  std::vector<Choice> choices = read_atk_inputs(op, item["inputs"], importer);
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
