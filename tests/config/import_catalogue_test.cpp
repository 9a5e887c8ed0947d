// These tests write cases of every shipped operator as the vendor would, and read them back.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>
#include <set>

#include "base/text.h"
#include "config/case_builder.h"
#include "config/ttk_rows.h"

namespace opgauge {
namespace {

std::optional<Case> random_case(const Op& op, std::mt19937& random) {
  const auto any_of = [&](const auto& items) { return items[random() % items.size()]; };
  static const std::vector<Shape> shapes = {{8}, {4, 6}, {2, 4, 6}, {2, 6, 4, 6}};
  std::vector<Choice> choices(op.arguments.size());
  for (size_t i = 0; i < choices.size(); ++i) {
    const Argument& argument = op.arguments[i];
    if (argument.is_read()) choices[i].data = {DataSpec::Form::kConstant, 1, 0};
    if (!argument.values.empty() && random() % 2 == 0) choices[i].value = any_of(argument.values);
    if (argument.starts_a_list()) choices[i].value = Literal{Number(1 + random() % 3)};
    if (argument.is_optional && argument.role != Role::kOutput && random() % 3 == 0)
      choices[i].value = Literal{.is_none = true};
  }
  // ATK does not say what dtype an operator without inputs gives.
  const Argument& first = op.arguments[op.first_tensor];
  if (first.is_read()) choices[op.first_tensor].dtype = any_of(first.dtypes);
  choices[op.first_tensor].shape =
      first.is_read() || counts_of(op).size() > 1 ? any_of(shapes) : shapes.front();
  auto built = build_case(op, choices);
  return std::holds_alternative<Case>(built) ? std::optional(std::get<Case>(built)) : std::nullopt;
}

std::vector<Case> random_cases(const Op& op, size_t count) {
  std::mt19937 random(op.name.size());
  std::vector<Case> cases;
  for (int tries = 0; tries < 200 && cases.size() < count; ++tries) {
    if (const std::optional<Case> found = random_case(op, random)) cases.push_back(*found);
  }
  EXPECT_EQ(cases.size(), count) << op.name;
  return cases;
}

// The text is both JSON and Python.
std::string value_text(const Operand& operand) {
  const Argument& argument = *operand.argument;
  if (argument.is_array()) return fmt::format("[{}]", fmt::join(items_of_array(operand.text), ","));
  if (argument.role == Role::kString) return '"' + unescape_string(operand.text) + '"';
  const std::string number = format_number(operand.value);
  return std::isfinite(operand.value) ? number : '"' + number + '"';
}

std::string shape_text(const Operand& tensor) {
  return fmt::format("[{}]", fmt::join(tensor.shape, ","));
}

std::string atk_object(const char* type, DType dtype, const std::string& shape,
                       const std::string& range) {
  return fmt::format(R"({{"type":"{}","dtype":"{}","shape":{},"range_values":{}}})", type,
                     name_of(dtype), shape, range);
}

std::string atk_input(const Case& test_case, const Operand& operand) {
  const Argument& argument = *operand.argument;
  std::vector<std::string> elements;
  if (operand.is_none()) return "null";
  if (argument.starts_a_list()) {
    for (const Operand* member : test_case.members_of(operand))
      elements.push_back(atk_object("tensors", member->dtype, shape_text(*member), "1"));
  } else if (argument.is_array()) {
    for (const int64_t element : items_of_array(operand.text))
      elements.push_back(atk_object("attrs", DType::kInt64, "null", std::to_string(element)));
  } else if (argument.is_tensor()) {
    return atk_object("tensor", operand.dtype, shape_text(operand), "1");
  } else {
    return atk_object("attr", operand.passed_dtype(), "null", value_text(operand));
  }
  return "[" + join(elements, ",") + "]";
}

std::string atk_case(const Case& test_case) {
  std::vector<std::string> inputs;
  for (const Operand& operand : test_case.operands) {
    const Argument& declared = test_case.op->arguments[test_case.index_of(operand)];
    if (declared.is_a_parameter() && (declared.is_read() || !declared.is_tensor()))
      inputs.push_back(atk_input(test_case, operand));
  }
  return fmt::format(R"({{"aclnn_name":"{}","inputs":[{}]}})", test_case.op->symbol,
                     join(inputs, ","));
}

constexpr const char* kAclnnColumns =
    "api_name,attributes,input_data_ranges,tensor_view_shapes,tensor_dtypes,scalar_dtypes";
constexpr const char* kKernelColumns =
    "op_name,attributes,input_shapes,input_dtypes,output_shapes,output_dtypes";

// This writes a case as one TTK row, in either mode.
class RowWriter {
 public:
  explicit RowWriter(const Case& test_case) : case_(test_case) {}

  std::string in_aclnn_mode() {
    for (const Operand& operand : case_.operands) {
      const Argument& declared = case_.op->arguments[case_.index_of(operand)];
      if (!declared.is_a_parameter()) continue;
      if (declared.is_tensor()) add("tensor_view_shapes", "tensor_dtypes", operand);
      if (declared.role == Role::kScalar) cells_["scalar_dtypes"] += dtype_text(operand) + ",";
      if (!declared.is_tensor())
        attributes_[declared.name] = operand.is_none() ? "None" : value_text(operand);
    }
    return finish(kAclnnColumns, case_.op->symbol);
  }

  std::string in_kernel_mode(const KernelAlias& alias) {
    for (const std::string& name : alias.inputs)
      add("input_shapes", "input_dtypes", name == "_" ? case_.first_tensor() : case_[name]);
    for (const Operand& operand : case_.operands) {
      const Argument& argument = *operand.argument;
      if (argument.is_read() && alias.inputs.empty()) add("input_shapes", "input_dtypes", operand);
      if (argument.is_written()) add("output_shapes", "output_dtypes", operand);
      if (argument.is_tensor() || operand.is_none() || alias.set.contains(argument.name)) continue;
      const auto renamed = std::ranges::find_if(
          alias.attributes, [&](const auto& each) { return each.second == argument.name; });
      attributes_[renamed == alias.attributes.end() ? argument.name : renamed->first] =
          value_text(operand);
    }
    for (const auto& [key, value] : alias.when) attributes_[key] = "'" + value + "'";
    return finish(kKernelColumns, alias.name);
  }

 private:
  static std::string dtype_text(const Operand& operand) {
    return operand.is_none() ? "None" : name_of(operand.dtype);
  }

  void add(const char* shapes, const char* dtypes, const Operand& operand) {
    const bool is_a_list = operand.argument->starts_a_list();
    for (const char* column : {shapes, dtypes}) cells_[column] += is_a_list ? "(" : "";
    for (const Operand* tensor : is_a_list ? case_.members_of(operand) : std::vector{&operand}) {
      cells_[shapes] += (tensor->is_none() ? "None" : shape_text(*tensor)) + ",";
      cells_[dtypes] += dtype_text(*tensor) + ",";
    }
    for (const char* column : {shapes, dtypes}) cells_[column] += is_a_list ? ")," : "";
  }

  std::string finish(const char* columns, const std::string& name) {
    std::string attributes;
    for (const auto& [key, value] : attributes_) attributes += fmt::format("'{}': {},", key, value);
    cells_["attributes"] = "{" + attributes + "}";
    cells_["input_data_ranges"] = "(1,1)";
    std::vector<std::string> row = split(columns, ",");
    for (std::string& cell : row) cell = cell.ends_with("_name") ? name : cells_[cell];
    return format_csv(row);
  }

  const Case& case_;
  Cells attributes_;
  Cells cells_;
};

TEST(ImportCatalogue, EveryOperatorComesBackFromAtkAndFromAclnnMode) {
  std::set<std::string> seen;
  std::vector<std::string> ids;
  std::vector<std::string> atk;
  std::string ttk = fmt::format("{}\n", kAclnnColumns);
  for (const Op& op : shipped_ops().ops()) {
    for (const Case& test_case : random_cases(op, op.is_elementwise ? 1 : 4)) {
      if (!seen.insert(test_case.id).second) continue;
      ids.push_back(test_case.id);
      atk.push_back(atk_case(test_case));
      ttk += RowWriter(test_case).in_aclnn_mode();
    }
  }
  EXPECT_THAT(ids_of("[" + join(atk, ",") + "]", "a.json"), testing::ElementsAreArray(ids));
  EXPECT_THAT(ids_of(ttk, "a.csv"), testing::ElementsAreArray(ids));
}

// ttk_kernels_test.cpp has a row for each of the other aliases.
TEST(ImportCatalogue, EveryElementwiseAliasBinds) {
  std::string text = fmt::format("{}\n", kKernelColumns);
  std::vector<testing::Matcher<std::string>> ids;
  for (const Op& op : shipped_ops().ops()) {
    if (!op.is_elementwise) continue;
    const bool is_flat = !op.arguments[op.first_tensor].is_read() && counts_of(op).size() < 2;
    const Case plain = plain_case(op, default_dtype(op), is_flat ? Shape{8} : Shape{4, 2}).value();
    for (const KernelAlias& alias : op.kernels) {
      text += RowWriter(plain).in_kernel_mode(alias);
      ids.emplace_back(testing::StartsWith(op.name + "/"));
    }
  }
  EXPECT_THAT(ids_of(text, "a.csv"), testing::ElementsAreArray(ids));
}

}  // namespace
}  // namespace opgauge
