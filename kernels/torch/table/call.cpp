#include "torch/table/call.h"

#include <ATen/ScalarOps.h>

#include "api/array.h"
#include "api/job.h"
#include "torch/types.h"

namespace aclnn::pytorch {
namespace {

bool is_pure_output(Role role) { return role == Role::kOutput || role == Role::kOptionalOutput; }

bool is_written(Role role) {
  return is_pure_output(role) || role == Role::kInout || role == Role::kOptionalInout;
}

bool may_be_null(Role role) {
  return role == Role::kOptional || role == Role::kOptionalOutput || role == Role::kOptionalInout;
}

bool is_null(const RawArgument& argument) {
  return std::visit(
      []<class T>(T value) {
        if constexpr (std::is_pointer_v<T>) return value == nullptr;
        return false;
      },
      argument.value);
}

// The result is null if the argument is, or if it has another type.
template <class T>
const T* pointer_to(const RawArgument& argument) {
  const auto* pointer = std::get_if<const T*>(&argument.value);
  return pointer != nullptr ? *pointer : nullptr;
}

void require_not_null(const RawArgument& argument) {
  if (is_null(argument) && !may_be_null(argument.role)) {
    fail(ACLNN_ERR_PARAM_NULLPTR, argument.name, " is null");
  }
  const auto* list = pointer_to<aclTensorList>(argument);
  if (list == nullptr) return;
  for (const aclTensor* member : list->values()) {
    if (member == nullptr) fail(ACLNN_ERR_PARAM_NULLPTR, "a member of ", argument.name, " is null");
  }
}

void require_known_dtype(const char* name, aclDataType dtype) {
  if (size_of(dtype) != 0) return;
  refuse(name, " has dtype ", name_of(dtype), ", which this library lacks");
}

TensorLayout checked_layout(TensorArgument tensor) {
  if (tensor.value == nullptr) return {tensor};
  require_known_dtype(tensor.name, tensor->dtype);
  require_valid_view(tensor);
  return {.tensor = tensor,
          .shape = {tensor->shape.begin(), tensor->shape.end()},
          .strides = {tensor->strides.begin(), tensor->strides.end()}};
}

// A tensor has no value yet, because its address may change.
Value capture(const RawArgument& argument) {
  Value value{.name = argument.name, .is_null = is_null(argument)};
  if (const auto* integer = std::get_if<int64_t>(&argument.value)) value.scalar = *integer;
  if (const auto* real = std::get_if<double>(&argument.value)) value.scalar = *real;
  if (const auto* text = pointer_to<char>(argument)) value.text = text;
  if (const auto* tensor = pointer_to<aclTensor>(argument)) value.shape = tensor->shape;
  if (const auto* array = pointer_to<aclIntArray>(argument)) {
    value.integers.assign(array->values().begin(), array->values().end());
  }
  if (const auto* array = pointer_to<aclBoolArray>(argument)) {
    value.integers.assign(array->values().begin(), array->values().end());
  }
  if (const auto* scalar = pointer_to<aclScalar>(argument)) {
    require_known_dtype(argument.name, scalar->dtype);
    value.scalar = torch_scalar(*scalar);
    if (argument.role == Role::kNumber) {
      value.tensor = at::native::wrapped_scalar_tensor(*value.scalar);
    }
  }
  return value;
}

void add_input(Call& call, const RawArgument& argument) {
  const size_t position = call.values.size();
  if (const auto* list = pointer_to<aclTensorList>(argument)) {
    if (list->values().empty()) refuse(argument.name, " is an empty list");
    for (const aclTensor* member : list->values()) {
      call.inputs.push_back({checked_layout({argument.name, member}), position, true});
    }
  } else if (const auto* tensor = pointer_to<aclTensor>(argument)) {
    const TensorLayout layout = checked_layout({argument.name, tensor});
    if (argument.role == Role::kUnused) {
      call.unused = tensor;
    } else {
      call.inputs.push_back({layout, position, false});
    }
  }
  call.values.push_back(capture(argument));
}

}  // namespace

int64_t Value::integer_in(int64_t lowest, int64_t highest) const {
  if (!scalar->isIntegral(/*includeBool=*/false)) refuse(name, " is not an integer");
  const int64_t integer = scalar->toLong();
  if (integer >= lowest && integer <= highest) return integer;
  if (lowest == highest) refuse(name, " is ", integer, ", but must be ", lowest);
  refuse(name, " is ", integer, ", but must be from ", lowest, " to ", highest);
}

std::array<bool, 3> Value::three_flags() const {
  if (integers.size() != 3) refuse(name, " has ", integers.size(), " values, but must have 3");
  return {integers[0] != 0, integers[1] != 0, integers[2] != 0};
}

Call::Call(std::span<const RawArgument> arguments) {
  // This comes first, since 161001 outranks 161002.
  for (const RawArgument& argument : arguments) require_not_null(argument);
  values.reserve(arguments.size());
  for (const RawArgument& argument : arguments) {
    if (!is_pure_output(argument.role)) add_input(*this, argument);
    if (is_written(argument.role)) {
      outputs.push_back(checked_layout({argument.name, pointer_to<aclTensor>(argument)}));
    }
  }
  if (outputs.empty()) outputs.push_back(checked_layout(inputs.front().tensor));
  for (const TensorLayout& output : outputs) {
    if (output.tensor.value != nullptr) require_valid_output(output.tensor);
  }
}

}  // namespace aclnn::pytorch
