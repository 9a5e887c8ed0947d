#include "config/given_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "tensor/tensor_file.h"

namespace opgauge {
namespace {

using DataForm = DataSpec::Form;

bool names_a_folder(const std::optional<DataSpec>& data) {
  return data && data->file && data->file->is_a_folder();
}

DataFile file_in(const DataFile& folder, const std::string& npy_name) {
  std::filesystem::path name = std::filesystem::path(folder.name) / npy_name;
  const std::filesystem::path raw = std::filesystem::path(name).replace_extension(".bin");
  if (!is_present(folder.base / name) && is_present(folder.base / raw)) name = raw;
  return find_data_file(name, {folder.base});
}

// If the operator writes a list, a list with no stated length is as long as the first list.
bool is_passed(const Op& op, const std::vector<Choice>& choices, size_t index) {
  const size_t member = op.arguments[index].member;
  const Argument& start = op.arguments[index - member];
  std::optional<Literal> value = choices[index - member].value;
  if (!value && start.starts_a_list() && writes_a_list(op)) {
    const auto first_list = std::ranges::find_if(op.arguments, &Argument::starts_a_list);
    value = choices[first_list - op.arguments.begin()].value.value_or(first_list->default_value);
  }
  const Literal chosen = value.value_or(start.default_value);
  return !chosen.is_none && (member == 0 || Number(member) < chosen.number);
}

void open_folders(const Op& op, std::vector<Choice>& choices) {
  const std::optional<DataSpec> of_first = choices[op.first_tensor].data;
  const auto first_output = std::ranges::find_if(op.arguments, &Argument::is_written);
  const std::optional<DataFile> of_output = choices[first_output - op.arguments.begin()].expected;
  for (size_t i = 0; i < choices.size(); ++i) {
    const Argument& argument = op.arguments[i];
    Choice& choice = choices[i];
    if (!argument.is_tensor()) continue;
    if (!is_passed(op, choices, i)) {
      choice.data.reset();
      choice.expected.reset();
      continue;
    }
    if (argument.is_read() && !choice.data && names_a_folder(of_first)) choice.data = of_first;
    if (names_a_folder(choice.data))
      choice.data->file = file_in(*choice.data->file, dump_file(op, argument, "input"));
    if (argument.is_written() && !choice.expected && of_output && of_output->is_a_folder())
      choice.expected = of_output;
    if (choice.expected && choice.expected->is_a_folder())
      choice.expected = file_in(*choice.expected, dump_file(op, argument, "golden"));
  }
}

// A bf16 tensor is saved as fp32, so the other tensors and the operator's dtypes tell which it is.
std::optional<DType> dtype_by_file(const TensorFile& file, const Argument& argument,
                                   std::optional<DType> first) {
  const bool suggests_bf16 = first == DType::kBf16 || !contains(argument.dtypes, DType::kFp32);
  if (file.dtype() == DType::kFp32 && suggests_bf16 && contains(argument.dtypes, DType::kBf16) &&
      file.holds_elements_of(DType::kBf16))
    return DType::kBf16;
  return file.dtype();
}

void complete_input(const Op& op, std::vector<Choice>& choices, size_t i) {
  const Argument& argument = op.arguments[i];
  Choice& choice = choices[i];
  const std::optional<DataSpec>& data = choice.data ? choice.data : argument.data;
  if (!argument.is_read() || !data || !is_passed(op, choices, i)) return;
  const bool is_first = i == op.first_tensor;
  if (data->form == DataForm::kValues && !choice.shape && (is_first || data->values.size() > 1) &&
      find_rule(op.shapes, argument) == nullptr)
    choice.shape = Shape{std::ssize(data->values)};
  if (!data->file) return;
  const TensorFile file(*data->file);
  if (!choice.shape) choice.shape = file.shape();
  if (!choice.dtype) choice.dtype = dtype_by_file(file, argument, choices[op.first_tensor].dtype);
}

OptionalError misfit_of_input(const Operand& input) {
  const std::string& name = input.argument->name;
  const DataSpec& data = input.data;
  if (!data.is_given()) return std::nullopt;
  if (!input.view().is_nested())
    return fmt::format(
        "the strides of {} overlap or interleave, so it cannot be given its elements", name);
  if (data.file) return TensorFile(*data.file).misfit_as_input(name, input.dtype, input.shape);
  if (element_count(input.shape) % std::ssize(data.values) == 0) return std::nullopt;
  return fmt::format("{} values do not fill {} of shape {}", data.values.size(), name,
                     format_shape(input.shape));
}

OptionalError misfit_of_results(const Case& test_case, const Operand& output) {
  const Op& op = *test_case.op;
  if (!output.expected) {
    const auto has_results = [](const Operand* other) { return other->expected.has_value(); };
    if (op.has_own_model() || !op.goldens.empty() || !output.is_a_result() ||
        std::ranges::none_of(test_case.outputs(), has_results))
      return std::nullopt;
    return fmt::format("nothing would judge {0}: give '{0}.expected' too, or a golden model",
                       output.argument->name);
  }
  for (const Operand* input : test_case.inputs()) {
    if (input->data.is_given() || input->data.form == DataForm::kConstant) continue;
    return fmt::format("{} has expected results, so {} needs a file or values as its data",
                       output.argument->name, input->argument->name);
  }
  return TensorFile(*output.expected)
      .misfit_as_results(output.argument->name, output.dtype, output.shape);
}

}  // namespace

bool gives_data(const Op& op, const std::vector<Choice>& choices) {
  const auto has_elements = [](const auto& each) { return each.data && each.data->is_given(); };
  return std::ranges::any_of(op.arguments, has_elements) ||
         std::ranges::any_of(choices,
                             [&](const Choice& c) { return c.expected || has_elements(c); });
}

void complete_from_data(const Op& op, std::vector<Choice>& choices) {
  open_folders(op, choices);
  complete_input(op, choices, op.first_tensor);
  for (size_t i = 0; i < choices.size(); ++i) {
    if (i != op.first_tensor) complete_input(op, choices, i);
    Choice& choice = choices[i];
    if (choice.expected && !choice.shape && takes_a_shape(op, i))
      choice.shape = TensorFile(*choice.expected).shape();
  }
}

OptionalError misfit_of_given_data(const Case& test_case) {
  for (const Operand* input : test_case.inputs()) {
    if (OptionalError error = misfit_of_input(*input)) return error;
  }
  for (const Operand* output : test_case.outputs()) {
    if (OptionalError error = misfit_of_results(test_case, *output)) return error;
  }
  return std::nullopt;
}

}  // namespace opgauge
