// `opgauge ops` lists the operators, or shows the definitions of some.
#include <fmt/format.h>
#include <unistd.h>

#include "base/text.h"
#include "config/keys.h"
#include "ops/contract.h"
#include "report/terminal_table.h"
#include "run/commands.h"

namespace opgauge {
namespace {

std::string c_type_of(const Argument& argument) {
  // C has its own names for the floating types.
  if (argument.c_type == DType::kFp32) return "float";
  return argument.c_type == DType::kFp64 ? "double" : name_of(argument.c_type);
}

std::string dtypes_of(const Argument& argument) {
  return argument.dtypes == all_dtypes() ? "all" : names_of(argument.dtypes);
}

std::string role_of(const Argument& argument) {
  if (argument.role == Role::kDimension) return "dimension";
  std::string role = argument.is_number() ? c_type_of(argument) : kRoleNames[argument.role];
  if (argument.role == Role::kInPlace) role = "tensor, in place";
  if (argument.starts_a_list()) role = "list of " + kRoleNames[argument.role] + "s";
  if (argument.is_optional) role.insert(0, "optional ");
  if (!argument.has_value()) return role;
  return role + ", default " + format_literal(argument, argument.default_value);
}

std::string c_signature(const Op& op) {
  constexpr std::array kTypes = {"const aclTensor*",
                                 "aclTensor*",
                                 "aclTensor*",
                                 "aclTensor*",
                                 "const aclScalar*",
                                 "const aclScalarList*",
                                 "int64_t",
                                 "aclDataType",
                                 "char*",
                                 "const aclIntArray*",
                                 "const aclBoolArray*",
                                 "const aclFloatArray*"};
  std::string text = "aclnnStatus " + op.symbol + "GetWorkspaceSize(";
  for (const Argument& argument : op.arguments) {
    if (!argument.is_a_parameter()) continue;
    const bool has_suffix = kind_of(argument.c_type) == Kind::kInteger;
    const std::string type = argument.role == Role::kValue
                                 ? c_type_of(argument) + (has_suffix ? "_t" : "")
                                 : kTypes.at(static_cast<size_t>(argument.role));
    text += argument.list.empty() ? type : replace_all(type, "*", "List*");
    text += " " + argument.name + ", ";
  }
  return text + "uint64_t* workspaceSize, aclOpExecutor** executor)";
}

std::string details_of(const Op& op, const Argument& argument) {
  std::vector<std::string> details;
  for (const auto& [label, rules] :
       {std::pair(argument.takes_any_shape ? "usual shape " : "shape ", &op.shapes),
        {"by default ", &op.defaults},
        {"written if ", &op.written_if}}) {
    if (const Rule* rule = find_rule(*rules, argument))
      details.push_back(label + printable(rule->formula.text));
  }
  if (argument.domain)
    details.push_back("domain " + std::string(parse_call(format_data(*argument.domain)).arguments));
  if (argument.data) details.push_back("data " + format_data(*argument.data));
  if (argument.is_single) details.emplace_back("one element");
  if (!argument.aligned_at.empty()) details.push_back("aligned at axis " + argument.aligned_at);
  std::vector<std::string> values;
  values.reserve(argument.values.size());
  for (const Literal& value : argument.values) values.push_back(format_literal(argument, value));
  if (!values.empty()) details.push_back("also tried with " + join(values, " "));
  return join(details, "; ");
}

std::string product_list(const std::vector<Product>& products) {
  std::vector<std::string> names;
  names.reserve(products.size());
  for (const Product product : products) names.push_back(kContractNames[product]);
  return join(names, ", ");
}

std::string promises_of(const Op& op) {
  if (op.is_declared) return "every backend, since a definition of yours declares it";
  std::vector<std::string> parts;
  parts.reserve(op.support.size() + 1);
  for (const auto& [product, lacks] : op.support)
    parts.push_back(kContractNames[product] +
                    (lacks.empty() ? "" : " (no " + names_of(lacks) + ")"));
  if (op.is_shipped) parts.emplace_back("torch");
  return join(parts, ", ");
}

std::string describe_definition(const Op& op, size_t width) {
  std::string text = wrap_text(op.name + "\n  " + c_signature(op) + "\n\n", width);
  std::vector<RowCells> rows;
  for (const Argument& argument : op.arguments) {
    if (argument.member > 0) continue;
    const std::string key = key_for(op, {*op.find(argument.name), Field::kValue});
    rows.push_back({argument.is_tensor() ? argument.name : key, role_of(argument),
                    dtypes_of(argument), details_of(op, argument)});
  }
  text += terminal_table({{"argument"}, {"kind"}, {"dtypes"}, {""}}, rows, {width}) + "\n";
  rows.clear();
  const auto add = [&](const char* label, const std::string& value) {
    for (std::string_view rest = trim(value); !rest.empty(); label = "") {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rows.push_back({label, printable(line)});
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  };
  for (const Formula& formula : op.formulas)
    add(&formula == op.formulas.data() ? "formula" : "also", formula.text);
  for (const PythonFunction& golden : op.goldens) add("golden", golden.file + ":" + golden.name);
  if (op.formulas.empty() && op.goldens.empty())
    add("formula", op.family == Family::kNone ? "none, so values are unchecked" : "hand-written");
  if (op.result != ResultRule::kFormula)
    add("result",
        op.result == ResultRule::kArgument ? "as its argument says" : kResultNames[op.result]);
  if (op.promotes) add("promotes", "tensors of different dtypes may meet");
  if (!op.broadcasts) add("broadcasts", "not promised");
  if (!op.is_deterministic) add("repeats", "each launch may give other bits");
  if (op.flops) add("flops", op.flops->text);
  if (op.in_place) add("in place", "inplace_" + op.name);
  std::vector<std::string> kernels;
  for (const KernelAlias& kernel : op.kernels) {
    if (std::ranges::count(kernels, kernel.name) == 0) kernels.push_back(kernel.name);
  }
  add("TTK kernels", join(kernels, ", "));
  add("promised by", promises_of(op));
  for (const KnownDeviation& deviation : op.known_deviations) {
    add("deviation", fmt::format("on {}: {}", product_list(deviation.products), deviation.reason) +
                         (deviation.example.empty() ? "" : "\n  as in " + deviation.example));
  }
  add("defined in", join(op.files, ", "));
  return text + terminal_table({{""}, {""}}, rows, {width, false});
}

std::string line_for_each(const Catalogue& catalogue, const std::string& glob, size_t width) {
  std::vector<RowCells> rows;
  for (const Op& op : catalogue.ops()) {
    if (!matches_glob(glob, op.name) && !matches_glob(glob, op.symbol)) continue;
    std::vector<std::string> arguments;
    for (const Argument& argument : op.arguments) {
      if (argument.is_a_parameter()) arguments.push_back(argument.name);
    }
    rows.push_back(
        {op.name, op.symbol, join(arguments, ", "), dtypes_of(op.arguments.at(op.first_tensor))});
  }
  if (rows.empty()) throw InputError({"ops"}, "no operator matches " + quote(glob));
  return terminal_table({{"op"}, {"entry point", false, 1}, {"arguments"}, {"dtypes"}}, rows,
                        {width});
}

// Hundreds of operators fit in a screen or two, since an in-place form is only a mark.
std::string index_of_ops(const Catalogue& catalogue, size_t width) {
  const auto is_a_twin = [&](const Op& op) {
    constexpr std::string_view kPrefix = "inplace_";
    return op.name.starts_with(kPrefix) &&
           catalogue.find(op.name.substr(kPrefix.size())) != nullptr;
  };
  std::vector<RowCells> rows;
  for (const Op& op : catalogue.ops()) {
    if (is_a_twin(op)) continue;
    std::string group = replace_all(catalogue.group_of(op), "_", " ");
    if (group.empty()) group = "your own";
    if (rows.empty() || rows.back().front() != group) rows.push_back({group, ""});
    std::string& names = rows.back().back();
    names += fmt::format("{}{}{}", names.empty() ? "" : " ", op.name,
                         catalogue.find("inplace_" + op.name) != nullptr ? "+" : "");
  }
  return terminal_table({{""}, {""}}, rows, {width, false}) +
         wrap_text(fmt::format("\n{} entry points. A + means that inplace_NAME exists too.\n"
                               "For more, try: opgauge ops gelu, or opgauge ops '*norm*'",
                               catalogue.ops().size()),
                   width);
}

}  // namespace

void list_ops(const Catalogue& catalogue, const std::vector<std::string>& names) {
  const size_t width = terminal_width(STDOUT_FILENO);
  std::vector<std::string> parts;
  for (const std::string& name : names) {
    if (name.find_first_of("*?[") != std::string::npos) {
      parts.push_back(line_for_each(catalogue, name, width));
    } else {
      const Op* op = parse_at({"ops"}, [&] { return &catalogue.parse(name); });
      parts.push_back(describe_definition(*op, width));
    }
  }
  // A pipe gets a line for each operator, which suits grep.
  if (names.empty()) {
    parts.push_back(width == kUnlimitedWidth ? line_for_each(catalogue, "*", width)
                                             : index_of_ops(catalogue, width));
  }
  OutputFile::standard_output().write(join(parts, "\n"));
}

}  // namespace opgauge
