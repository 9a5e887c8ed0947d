// A plan becomes one call of an ATen operator. ATen promotes the inputs and casts the result
// itself.
#include <ATen/ops/eq.h>
#include <ATen/ops/ge.h>
#include <ATen/ops/gt.h>
#include <ATen/ops/le.h>
#include <ATen/ops/lerp.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/logspace.h>
#include <ATen/ops/lt.h>
#include <ATen/ops/ne.h>
#include <ATen/ops/sinc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "api/dtype.h"
#include "torch/types.h"
#include "torch/view.h"

namespace aclnn::device {
namespace {

using namespace pytorch;

thread_local View out_view;
thread_local std::array<View, kMaxInputs> input_views;

// These are the operands of one launch.
class Tensors {
 public:
  Tensors(const Plan& plan, c10::Device device)
      : plan_(plan), device_(device), out_(place(out_view, plan.out, plan.shape)) {}

  at::Tensor& out() const { return out_; }

  const at::Tensor& input(int index) const {
    const Operand& input = plan_.inputs[index];
    const bool in_place = input.data == plan_.out.data && input.dtype == plan_.out.dtype;
    return in_place ? out_ : place(input_views[index], input, shape_before_broadcast(input));
  }

 private:
  at::Tensor& place(View& view, const Operand& operand, const Dims& shape) const {
    const auto rank = static_cast<size_t>(plan_.rank);
    return view.over(operand.data, {shape.data(), rank}, {operand.strides.data(), rank},
                     torch_type(operand.dtype), device_);
  }

  // Given an expanded input of another type, ATen's CPU side would convert every repeat of it.
  Dims shape_before_broadcast(const Operand& input) const {
    const auto inputs = std::span(plan_.inputs).first(plan_.input_count);
    Dims shape = plan_.shape;
    for (int dim = 0; dim < plan_.rank; ++dim) {
      const auto spans = [&](const Operand& operand) { return operand.strides[dim] != 0; };
      if (!spans(input) && std::ranges::any_of(inputs, spans)) shape[dim] = 1;
    }
    return shape;
  }

  const Plan& plan_;
  c10::Device device_;
  at::Tensor& out_;
};

// `other` is a tensor or a scalar.
void compare(Relation relation, at::Tensor& out, const at::Tensor& self, const auto& other) {
  // clang-format off
  switch (relation) {
    case Relation::kLess: at::lt_out(out, self, other); return;
    case Relation::kLessEqual: at::le_out(out, self, other); return;
    case Relation::kGreater: at::gt_out(out, self, other); return;
    case Relation::kGreaterEqual: at::ge_out(out, self, other); return;
    case Relation::kEqual: at::eq_out(out, self, other); return;
    case Relation::kNotEqual: at::ne_out(out, self, other); return;
  }
  // clang-format on
}

bool overflows(double value, aclDataType dtype) {
  const float largest = dtype == ACL_FLOAT16 ? float{std::numeric_limits<at::Half>::max()}
                        : dtype == ACL_BF16  ? float{std::numeric_limits<at::BFloat16>::max()}
                                             : std::numeric_limits<float>::max();
  return std::isfinite(value) && std::abs(value) > largest;
}

// ATen may count the steps in the result's type, and gives NaN if fp16 cannot hold their number.
bool has_too_many_steps(const Plan& plan) {
  return overflows(static_cast<double>(plan.elements), plan.out.dtype);
}

// ATen raises an error if the result's type cannot hold an end, or the value of a lone step.
bool logspace_needs_fp64(const Plan& plan, const at::Tensor& out) {
  if (out.is_cuda() && has_too_many_steps(plan)) return true;
  const auto [start, end, base] = plan.sequence;
  if (plan.elements == 1) return overflows(std::pow(base, start), plan.out.dtype);
  return overflows(start, plan.out.dtype) || overflows(end, plan.out.dtype);
}

void run_logspace(const Plan& plan, at::Tensor& out) {
  const auto [start, end, base] = plan.sequence;
  if (logspace_needs_fp64(plan, out)) {
    const at::TensorOptions fp64 = out.options().dtype(at::kDouble);
    out.copy_(at::logspace(start, end, plan.elements, base, fp64).view(out.sizes()));
  } else {
    at::logspace_out(out, start, end, plan.elements, base);
  }
}

// An end is a float, unless it is an int64 that no double holds.
at::Scalar linspace_end(long double value) {
  const auto narrow = static_cast<double>(value);
  return narrow == value || std::isnan(narrow) ? at::Scalar(narrow)
                                               : at::Scalar(static_cast<int64_t>(value));
}

// ATen raises an error if the result's type cannot hold an end.
bool linspace_needs_fp64(const Plan& plan) {
  if (has_too_many_steps(plan)) return true;
  return visit_dtype(plan.out.dtype, [&]<class T>(T) {
    const auto is_beyond = [&](long double value) {
      if constexpr (std::is_integral_v<T>) {
        return !(value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max());
      } else {
        return !std::is_same_v<T, double> && overflows(static_cast<double>(value), plan.out.dtype);
      }
    };
    return is_beyond(plan.interval.start) || is_beyond(plan.interval.end);
  });
}

void run_linspace(const Plan& plan, at::Tensor& out) {
  const at::Scalar start = linspace_end(plan.interval.start);
  const at::Scalar end = linspace_end(plan.interval.end);
  if (linspace_needs_fp64(plan)) {
    const at::TensorOptions fp64 = out.options().dtype(at::kDouble);
    out.copy_(at::linspace(start, end, plan.elements, fp64).view(out.sizes()));
  } else {
    at::linspace_out(out, start, end, plan.elements);
  }
}

// This calls `action` with the last operand: input `index`, or the scalar if the plan has no such
// input.
void with_last_operand(const Plan& plan, const Tensors& tensors, int index, auto action) {
  if (index < plan.input_count) {
    action(tensors.input(index));
  } else {
    action(torch_scalar(plan.scalar));
  }
}

void run(const Plan& plan, const Tensors& tensors) {
  switch (plan.op) {
    case Op::kCompare:
      return with_last_operand(plan, tensors, 1, [&](const auto& other) {
        compare(plan.relation, tensors.out(), tensors.input(0), other);
      });
    case Op::kLerp:
      return with_last_operand(plan, tensors, 2, [&](const auto& weight) {
        at::lerp_out(tensors.out(), tensors.input(0), tensors.input(1), weight);
      });
    case Op::kLinspace:
      return run_linspace(plan, tensors.out());
    case Op::kSinc:
      at::sinc_out(tensors.out(), tensors.input(0));
      return;
    case Op::kLogSpace:
      return run_logspace(plan, tensors.out());
  }
}

}  // namespace

void require_supported(const Plan& plan) {
  if (kWideUnsigned.contains(plan.common)) {
    refuse("PyTorch does not compare ", name_of(plan.common));
  }
  if (plan.op == Op::kSinc && kind_of(plan.out.dtype) < Kind::kFloating) {
    refuse("PyTorch has no in-place sinc for ", name_of(plan.out.dtype));
  }
}

void launch(const Plan& plan, Stream* stream) {
  on_stream(stream, [&](c10::Device device) { run(plan, Tensors(plan, device)); });
}

}  // namespace aclnn::device
