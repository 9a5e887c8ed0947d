// Every operator of the tables goes through both phases here.
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <c10/util/accumulate.h>

#include <algorithm>
#include <memory>

#include "api/executor.h"
#include "torch/table/aliasing.h"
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

// Older versions of ATen have no type of their own for this error.
bool is_missing_kernel(const c10::Error& error) {
  return error.msg().find("not implemented for") != std::string::npos;
}

bool has_elements(const TensorLayout& layout) {
  return layout.tensor.value != nullptr && require_valid_view(layout.tensor) > 0;
}

// An empty tensor may have no memory, so ATen makes one of its own.
at::Tensor present(View& view, const TensorLayout& layout, c10::Device device) {
  const at::ScalarType type = torch_type(layout.tensor->dtype);
  if (!has_elements(layout)) return at::empty(layout.shape, at::TensorOptions(type).device(device));
  return view.over(require_data(layout.tensor), layout.shape, layout.strides, type, device);
}

void set_value(std::vector<Value>& values, const Input& input, at::Tensor tensor) {
  Value& value = values[input.position];
  if (input.is_member) {
    value.members.push_back(std::move(tensor));
  } else {
    value.tensor = std::move(tensor);
  }
}

// A result may be a view of an input, which writing an output could change before it is copied.
void write_results(Results& results, std::span<const at::Tensor> outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    at::Tensor& result = results[i];
    const auto overlaps = [&](const at::Tensor& output) { return may_overlap(result, output); };
    if (!outputs[i].defined() || result.is_same(outputs[i])) result.reset();
    if (std::ranges::any_of(outputs, overlaps)) result = result.clone();
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!results[i].defined()) continue;
    const bool same_shape = results[i].sizes() == outputs[i].sizes();
    outputs[i].copy_(same_shape ? results[i] : results[i].reshape(outputs[i].sizes()));
  }
}

class TableJob : public CustomJob {
 public:
  TableJob(const Operator& op, std::span<const RawArgument> arguments) : op_(op), call_(arguments) {
    const Shapes shapes = op.shapes(call_);
    for (size_t i = 0; i < call_.outputs.size(); ++i) fit_shape(call_.outputs[i], shapes[i]);
    const TensorArgument first = call_.outputs.front().tensor;
    out_type_ = first.value != nullptr ? torch_type(first->dtype) : at::kFloat;

    // ATen may check no dtypes for empty tensors, but a reduction has errors that only they raise.
    const Results results = dry_run(at::kCPU, /*empty_size=*/2);
    if (!op.is_elementwise && !std::ranges::all_of(call_.inputs, has_elements)) {
      dry_run(at::kCPU, /*empty_size=*/0);
    }
    for (size_t i = 0; i < call_.outputs.size(); ++i) {
      require_castable(results[i], call_.outputs[i].tensor);
    }
    if (!on_cpu()) require_kernels_on_card();
    // Given an output of another dtype, some `_out` forms raise an error, and some compute in it.
    offers_out_ =
        first.value != nullptr && results[0].defined() && results[0].scalar_type() == out_type_;
  }

  bool has_tensor(const aclTensor* tensor) const override {
    const auto is_it = [&](const TensorLayout& layout) { return layout.tensor.value == tensor; };
    return tensor == call_.unused || std::ranges::any_of(call_.inputs, is_it) ||
           std::ranges::any_of(call_.outputs, is_it);
  }

  void run(device::Stream* stream) const override {
    if (std::ranges::none_of(call_.outputs, has_elements)) return;
    on_stream(stream, [&](c10::Device device) { run_on(device); });
  }

 private:
  void fit_shape(TensorLayout& output, const at::DimVector& shape) const {
    if (output.tensor.value == nullptr || output.shape == shape) return;
    // Some operators document rank 0 for a lone result and some shape (1), so both are taken.
    const bool is_lone = output.shape.size() <= 1 && c10::multiply_integers(output.shape) == 1 &&
                         std::ranges::all_of(shape, [](int64_t size) { return size == 1; });
    if (op_.is_elementwise || !is_lone) {
      refuse(output.tensor.name, " has shape ", format_dims(output.shape),
             ", but the result has shape ", format_dims(shape));
    }
    output.shape = shape;
    output.strides.assign(shape.size(), 1);
  }

  static void require_castable(const at::Tensor& result, TensorArgument output) {
    if (output.value == nullptr || !result.defined()) return;
    if (c10::canCast(result.scalar_type(), torch_type(output->dtype))) return;
    refuse(output.name, " has dtype ", name_of(output->dtype), ", to which PyTorch's ",
           c10::toString(result.scalar_type()), " result cannot be cast");
  }

  // This finds the results' dtypes, or lets ATen raise its error. The small stand-ins keep the
  // ranks, which promotion depends on, and they broadcast along the same dimensions.
  Results dry_run(c10::Device device, int64_t empty_size) const {
    std::vector<Value> values = call_.values;
    for (const Input& input : call_.inputs) {
      at::DimVector shape = input.shape;
      for (int64_t& size : shape) size = size == 0 ? empty_size : std::min<int64_t>(size, 2);
      set_value(values, input,
                at::ones(shape, at::device(device).dtype(torch_type(input.tensor->dtype))));
    }
    at::Tensor no_out;
    return op_.kernel(values.data(), no_out, out_type_, device);
  }

  // ATen has some dtypes only on the CPU. No other error is a refusal, or a card that is broken or
  // full would have its cases skipped.
  void require_kernels_on_card() const {
    try {
      dry_run(current_device(), /*empty_size=*/2);
    } catch (const c10::Error& error) {
      if (is_missing_kernel(error)) throw;
      fail(ACLNN_ERR_RUNTIME_ERROR, "PyTorch: ", error.what_without_backtrace());
    } catch (const std::runtime_error& error) {
      fail(ACLNN_ERR_RUNTIME_ERROR, "PyTorch: ", error.what());
    }
  }

  // An operator that is not elementwise always writes dense, aligned memory that no input shares.
  // Its bits then depend on neither the output's address nor its strides.
  at::Tensor kernel_out(const at::Tensor& out, bool overlaps_an_input) const {
    if (!offers_out_) return {};
    if (op_.is_elementwise || (!overlaps_an_input && out.is_contiguous() && is_aligned(out))) {
      return out;
    }
    return at::empty(out.sizes(), out.options());
  }

  void run_on(c10::Device device) const {
    thread_local std::array<View, kMaxOutputs> output_views;
    thread_local std::vector<View> input_views;
    const NoWarnings quiet;
    std::array<at::Tensor, kMaxOutputs> outputs;
    for (size_t i = 0; i < call_.outputs.size(); ++i) {
      if (call_.outputs[i].tensor.value == nullptr) continue;
      outputs[i] = present(output_views[i], call_.outputs[i], device);
    }

    std::vector<Value> values = call_.values;
    input_views.resize(std::max(input_views.size(), call_.inputs.size()));
    bool overlaps_an_input = false;
    for (size_t i = 0; i < call_.inputs.size(); ++i) {
      at::Tensor input = present(input_views[i], call_.inputs[i], device);
      if (op_.is_elementwise) {
        input = safe_from(outputs[0], input);
      } else if (may_overlap(outputs[0], input)) {
        overlaps_an_input = true;
      }
      set_value(values, call_.inputs[i], std::move(input));
    }

    at::Tensor out = kernel_out(outputs[0], overlaps_an_input);
    Results results = op_.kernel(values.data(), out, out_type_, device);
    write_results(results, std::span(outputs).first(call_.outputs.size()));
  }

  Operator op_;
  Call call_;
  at::ScalarType out_type_{};
  bool offers_out_ = false;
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

Shapes to_shapes(at::IntArrayRef shape) {
  Shapes shapes;
  for (at::DimVector& each : shapes) each.assign(shape.begin(), shape.end());
  return shapes;
}

Results to_results(at::Tensor result) { return {std::move(result)}; }

aclnnStatus plan_call(const char* entry_point, const Operator& op,
                      std::initializer_list<RawArgument> arguments, uint64_t* workspace_size,
                      aclOpExecutor** executor) {
  return aclnn_call(entry_point, [&] {
    require_pointer(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
    publish(make_table_job(op, arguments), op.name, workspace_size, executor);
  });
}

}  // namespace aclnn::pytorch
