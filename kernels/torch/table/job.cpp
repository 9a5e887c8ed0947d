// Every operator of the tables goes through both phases here.
#include <ATen/ScalarOps.h>
#include <ATen/ops/ones.h>

#include <algorithm>
#include <array>
#include <memory>

#include "api/executor.h"
#include "torch/table/operator.h"
#include "torch/types.h"
#include "torch/view.h"

namespace aclnn::pytorch {
namespace {

// While one lives, ATen's warnings on this thread stay off the caller's stderr.
class NoWarnings : c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}

  c10::WarningUtils::WarningHandlerGuard guard_{this};
};

void require_not_null(const RawArgument& argument) {
  if (argument.role == Role::kOptional) return;
  std::visit(
      [&]<class T>(T value) {
        if constexpr (std::is_pointer_v<T>) {
          require_pointer(value, argument.name, ACLNN_ERR_PARAM_NULLPTR);
        }
      },
      argument.value);
}

void require_known_dtype(const char* name, aclDataType dtype) {
  if (size_of(dtype) != 0) return;
  refuse(name, " has dtype ", name_of(dtype), ", which this library lacks");
}

// A tensor has no value yet, because its address may change.
Value capture(const RawArgument& argument) {
  Value value;
  if (const auto* integer = std::get_if<int64_t>(&argument.value)) value.scalar = *integer;
  if (const auto* real = std::get_if<double>(&argument.value)) value.scalar = *real;
  if (const auto* text = std::get_if<const char*>(&argument.value)) value.text = *text;
  if (const auto* scalar = std::get_if<const aclScalar*>(&argument.value); scalar && *scalar) {
    require_known_dtype(argument.name, (*scalar)->dtype);
    value.scalar = torch_scalar(**scalar);
    if (argument.role == Role::kNumber) {
      value.tensor = at::native::wrapped_scalar_tensor(*value.scalar);
    }
  }
  return value;
}

// The count runs from the first element to the last, gaps included.
int64_t span_elements(const at::Tensor& tensor) {
  int64_t last = 0;
  for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
    last += (tensor.size(dim) - 1) * tensor.stride(dim);
  }
  return last + 1;
}

bool may_overlap(const at::Tensor& a, const at::Tensor& b) {
  const auto begin = [](const at::Tensor& t) { return reinterpret_cast<uintptr_t>(t.data_ptr()); };
  const auto end = [&](const at::Tensor& t) { return begin(t) + span_elements(t) * t.itemsize(); };
  return begin(a) < end(b) && begin(b) < end(a);
}

// ATen cannot see that two views share memory, so an input that the output would overwrite is
// copied. The copy keeps the strides, since ATen's vector and scalar loops may round differently.
at::Tensor safe_from(const at::Tensor& out, const at::Tensor& input) {
  if (!may_overlap(input, out)) return input;
  if (input.data_ptr() == out.data_ptr() && input.dtype() == out.dtype() &&
      input.sizes() == out.sizes() && input.strides() == out.strides()) {
    return out;
  }
  const at::Tensor span = input.as_strided({span_elements(input)}, {1});
  return span.clone().as_strided(input.sizes(), input.strides());
}

class TableJob : public CustomJob {
 public:
  TableJob(const Operator& op, std::span<const RawArgument> arguments) : kernel_(op.kernel) {
    call_.values.reserve(arguments.size());
    for (const RawArgument& argument : arguments) {
      const auto* tensor = std::get_if<const aclTensor*>(&argument.value);
      if (tensor != nullptr && *tensor != nullptr) add({argument.name, *tensor}, argument.role);
      call_.values.push_back(capture(argument));
    }
    if (call_.out.value == nullptr) call_.out = call_.inputs.front().tensor;
    const TensorArgument out = call_.out;
    require_valid_output(out);
    const at::DimVector shape = op.shape(call_);
    if (!std::ranges::equal(shape, out->shape)) {
      refuse(out.name, " has shape ", format_dims(out->shape), ", but the result has shape ",
             format_dims(shape));
    }
    out_type_ = torch_type(out->dtype);
    result_type_ = dry_run();
    if (!c10::canCast(result_type_, out_type_)) {
      refuse(out.name, " has dtype ", name_of(out->dtype), ", to which PyTorch's ",
             c10::toString(result_type_), " result cannot be cast");
    }
  }

  bool has_tensor(const aclTensor* tensor) const override {
    const auto is_tensor = [&](const Input& input) { return input.tensor.value == tensor; };
    return tensor == call_.out.value || tensor == unused_ ||
           std::ranges::any_of(call_.inputs, is_tensor);
  }

  void run(device::Stream* stream) const override {
    if (require_valid_view(call_.out) == 0) return;
    on_stream(stream, [&](c10::Device device) { run_on(device); });
  }

 private:
  void add(TensorArgument tensor, Role role) {
    require_known_dtype(tensor.name, tensor->dtype);
    require_valid_view(tensor);
    if (role == Role::kOutput) {
      call_.out = tensor;
    } else if (role == Role::kUnused) {
      unused_ = tensor.value;
    } else {
      call_.inputs.push_back({.tensor = tensor,
                              .position = call_.values.size(),
                              .shape = {tensor->shape.begin(), tensor->shape.end()},
                              .strides = {tensor->strides.begin(), tensor->strides.end()}});
    }
  }

  // This returns the result's dtype, or lets ATen raise its error. The small stand-ins keep the
  // ranks, which promotion depends on, and they broadcast along the same dimensions.
  at::ScalarType dry_run() const {
    std::vector<Value> values = call_.values;
    for (const Input& input : call_.inputs) {
      at::DimVector shape = input.shape;
      for (int64_t& size : shape) size = size == 1 ? 1 : 2;
      values[input.position].tensor = at::ones(shape, torch_type(input.tensor->dtype));
    }
    at::Tensor no_out;
    return kernel_(values.data(), no_out, out_type_).scalar_type();
  }

  void run_on(c10::Device device) const {
    thread_local View out_view;
    thread_local std::array<View, kMaxInputs> input_views;
    const NoWarnings quiet;
    at::Tensor out = out_view.over(require_data(call_.out), call_.out->shape, call_.out->strides,
                                   out_type_, device);
    std::vector<Value> values = call_.values;
    size_t next_view = 0;
    for (const auto& [tensor, position, shape, strides] : call_.inputs) {
      View& view = input_views.at(next_view++);
      values[position].tensor = safe_from(
          out, view.over(require_data(tensor), shape, strides, torch_type(tensor->dtype), device));
    }
    // Given an output of another dtype, some `_out` forms raise an error, and some compute in it.
    at::Tensor direct_out = result_type_ == out_type_ ? out : at::Tensor();
    const at::Tensor result = kernel_(values.data(), direct_out, out_type_);
    if (!result.is_same(out)) out.copy_(result);
  }

  Kernel kernel_;
  Call call_;
  const aclTensor* unused_ = nullptr;
  at::ScalarType out_type_{};
  at::ScalarType result_type_{};
};

std::unique_ptr<TableJob> make_table_job(const Operator& op,
                                         std::span<const RawArgument> arguments) {
  const NoWarnings quiet;
  const c10::InferenceMode no_autograd;
  try {
    return std::make_unique<TableJob>(op, arguments);
  } catch (const Error&) {
    throw;
  } catch (const c10::Error& error) {
    refuse("PyTorch: ", error.what_without_backtrace());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    // oneDNN refuses in this way, and some versions report a scalar that overflows its dtype so.
    refuse("PyTorch: ", error.what());
  }
}

}  // namespace

aclnnStatus plan_call(const char* entry_point, const Operator& op,
                      std::initializer_list<RawArgument> arguments, uint64_t* workspace_size,
                      aclOpExecutor** executor) {
  return aclnn_call(entry_point, [&] {
    require_pointer(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
    for (const RawArgument& argument : arguments) require_not_null(argument);
    publish(make_table_job(op, arguments), op.name, workspace_size, executor);
  });
}

}  // namespace aclnn::pytorch
