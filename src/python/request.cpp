#include "python/request.h"

#include <fmt/format.h>

#include "ops/tensor_files.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

// JSON has no infinity, NaN or complex number, so a number goes as its text and Python's type.
Json describe_number(DType dtype, Number real, Number imag = 0) {
  constexpr std::array kTypes = {"bool", "int", "float", "complex"};
  return {
      {"type", kTypes.at(static_cast<size_t>(kind_of(dtype)))},
      {"real", is_integral(dtype) ? fmt::format("{:.0f}", real) : fmt::format("{}", double(real))},
      {"imag", fmt::format("{}", double(imag))}};
}

Json describe_value(const Operand& operand) {
  const Argument& argument = *operand.argument;
  if (argument.role == Role::kString) return unescape_string(operand.text);
  if (argument.role == Role::kDtype) return operand.text;
  DType dtype = operand.passed_dtype();
  if (!argument.is_array())
    return describe_number(dtype, operand.passed_value(), nearest_in(part_of(dtype), operand.imag));
  if (argument.role == Role::kBools) dtype = DType::kBool;
  if (argument.role == Role::kFloats) dtype = DType::kFp32;
  Json items = Json::array();
  for (const Number item : operand.passed_items()) items.push_back(describe_number(dtype, item));
  return items;
}

Json describe_tensor(const Case& test_case, const Operand& tensor, uint64_t seed) {
  const size_t index = test_case.index_of(tensor);
  const auto path = [&](const char* kind) {
    return test_case.python.file(test_case.variation, index, kind).path();
  };
  Json description = {
      {"name", tensor.argument->name}, {"index", index},       {"dtype", name_of(tensor.dtype)},
      {"shape", tensor.shape},         {"made", path("made")}, {"value", path("value")},
      {"error", path("error")},        {"own", path("own")},   {"is_result", tensor.is_a_result()}};
  if (!tensor.argument->is_read()) return description;
  write_input(path("input"), test_case, tensor, seed);
  description["input"] = path("input");
  const DataSpec& data = tensor.data;
  if (data.is_range() || data.form == DataSpec::Form::kConstant) {
    description["range"] = {
        describe_number(DType::kFp64, data.first),
        describe_number(DType::kFp64, data.is_range() ? data.second : data.first)};
  }
  return description;
}

Json describe_parameter(const Case& test_case, const Argument& argument, uint64_t seed) {
  const Operand& operand = test_case[argument.name];
  Json parameter = {{"name", argument.name},
                    {"kind", argument.is_number() ? "number" : kRoleNames[argument.role]},
                    {"is_list", argument.starts_a_list()},
                    {"dtype", name_of(operand.passed_dtype())}};
  if (operand.is_none()) return parameter;
  if (!argument.is_tensor()) {
    parameter["value"] = describe_value(operand);
    return parameter;
  }
  for (const Operand* tensor :
       argument.starts_a_list() ? test_case.members_of(operand) : std::vector{&operand})
    parameter["tensors"].push_back(describe_tensor(test_case, *tensor, seed));
  return parameter;
}

}  // namespace

Json describe_call(const PythonFunction& function, const Case& test_case, uint64_t seed) {
  const bool is_a_plugin = function.style != PythonFunction::Style::kKeywords;
  const KernelAlias& kernel = function.kernel;
  Json call = {{"file", function.file},
               {"function", function.name},
               {"style", is_a_plugin ? kStyleNames[function.style] : "keywords"},
               {"is_elementwise",
                test_case.op->is_elementwise && (!is_a_plugin || test_case.op->has_own_model())},
               {"kernel",
                {{"inputs", kernel.inputs},
                 {"outputs", kernel.outputs},
                 {"attributes", kernel.attributes},
                 {"when", kernel.when}}},
               {"parameters", Json::array()}};
  for (const Argument& argument : test_case.op->arguments) {
    if (argument.is_a_parameter())
      call["parameters"].push_back(describe_parameter(test_case, argument, seed));
  }
  return call;
}

}  // namespace opgauge
