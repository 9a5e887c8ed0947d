#include "ops/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "tensor/element.h"

namespace opgauge {

const Argument& no_argument() {
  static const Argument none{"", Role::kNone};
  return none;
}

Number Operand::passed_value() const {
  return nearest_in(argument->role == Role::kScalar ? dtype : argument->c_type, value);
}

std::vector<Number> Operand::passed_items() const {
  std::vector<Number> items = numbers_of_array(text);
  const DType type = argument->role == Role::kFloats ? DType::kFp32 : part_of(passed_dtype());
  for (Number& item : items) item = nearest_in(type, item);
  return items;
}

DataFile PythonResults::file(Variation variation, size_t operand, std::string_view kind) const {
  const int number = forbids_variations ? 0 : static_cast<int>(variation);
  return {fmt::format("{}.{}.{}.npy", number, operand, kind), folder};
}

void Case::adopt(PythonResults results) {
  python = std::move(results);
  for (const size_t i : python.made_inputs)
    operands[i].data = data_from(python.file(Variation::kNone, i, "made"));
}

bool Case::has_expected_files() const {
  return std::ranges::any_of(operands,
                             [](const Operand& each) { return each.expected.has_value(); });
}

bool Case::has_given_data() const {
  return std::ranges::any_of(operands, [](const Operand& each) { return each.data.is_given(); });
}

std::vector<const DataFile*> Case::files() const {
  std::vector<const DataFile*> found;
  for (const Operand& operand : operands) {
    if (operand.data.file) found.push_back(&*operand.data.file);
    if (operand.expected) found.push_back(&*operand.expected);
  }
  return found;
}

const Operand& Case::operator[](std::string_view argument_name) const {
  if (const std::optional<size_t> index = op->find(argument_name)) return operands[*index];
  throw std::logic_error(op->name + " has no argument " + std::string(argument_name));
}

const Operand& Case::first_output() const {
  return *std::ranges::find_if(operands, &Operand::is_a_result);
}

std::vector<const Operand*> Case::outputs() const {
  std::vector<const Operand*> found = operands_where(&Argument::is_written);
  std::erase_if(found, [](const Operand* output) { return output->is_unspecified; });
  return found;
}

std::vector<const Operand*> Case::members_of(const Operand& first_member) const {
  std::vector<const Operand*> members;
  for (const Operand& member : std::span(operands).subspan(index_of(first_member), kMostMembers)) {
    if (!member.is_none()) members.push_back(&member);
  }
  return members;
}

std::vector<const Operand*> Case::operands_where(bool (Argument::*matches)() const) const {
  std::vector<const Operand*> found;
  found.reserve(operands.size());
  for (const Operand& operand : operands) {
    if ((operand.argument->*matches)()) found.push_back(&operand);
  }
  return found;
}

void Case::set_value(size_t index, const Literal& value) {
  Operand& operand = operands[index];
  operand.argument = value.is_none ? &no_argument() : &op->arguments[index];
  operand.value = value.number;
  operand.imag = value.imag;
  operand.text = value.text;
}

int64_t Case::axis_of(const Operand& input) const {
  const std::string& text = input.argument->aligned_at;
  const auto axis = static_cast<int64_t>(
      std::clamp<Number>(op->find(text) ? (*this)[text].value : parse_number(text), -100, 100));
  return axis < 0 ? axis + std::ssize(first_tensor().shape) : axis;
}

int64_t Case::padding_of(const Operand& input) const {
  if (input.argument->aligned_at.empty()) return 0;
  const int64_t axis = axis_of(input);
  return axis < 0 ? -1 : std::ssize(first_tensor().shape) - axis - std::ssize(input.shape);
}

int64_t Case::output_elements() const {
  int64_t count = 0;
  for (const Operand* output : outputs()) count += element_count(output->shape);
  return count;
}

double Case::traffic_bytes() const {
  if (output_elements() == 0) return 0;
  double bytes = 0;
  for (const Operand& operand : operands) {
    if (!operand.argument->is_read() && !operand.is_a_result()) continue;
    const int64_t distinct = operand.view().distinct_elements();
    const int passes = operand.argument->role == Role::kInPlace ? 2 : 1;
    bytes += static_cast<double>(distinct * passes * size_of(operand.dtype));
  }
  return bytes;
}

double Case::storage_bytes() const {
  double bytes = 0;
  for (const Operand& operand : operands) {
    if (!operand.argument->is_tensor() || operand.alias) continue;
    bytes += static_cast<double>(operand.view().storage_size() * size_of(operand.dtype));
  }
  return bytes;
}

std::vector<RawArgument> raw_arguments(const Case& test_case) {
  std::vector<RawArgument> arguments;
  for (const Operand& operand : test_case.operands) {
    const View view = operand.view();
    const Shape storage = operand.layout == Layout{} ? view.shape : Shape{view.storage_size()};
    arguments.push_back({operand.argument, operand.dtype, operand.value, view, storage,
                         operand.text, operand.imag});
    arguments.back().is_null = operand.is_none();
    arguments.back().is_passed =
        test_case.op->arguments[test_case.index_of(operand)].is_a_parameter();
  }
  return arguments;
}

}  // namespace opgauge
