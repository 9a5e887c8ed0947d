// These are the activation functions and their gradients.
#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

constexpr double kFastGeluSlope = 1.702;
constexpr double kSeluAlpha = 1.6732632423543772;
constexpr double kSeluScale = 1.0507009873554805;

const char* gelu_form(int64_t approximate) {
  if (approximate == 0) return "none";
  if (approximate == 1) return "tanh";
  refuse("approximate is ", approximate, ", but must be 0 or 1");
}

// ATen may hand the erf form to oneDNN, and then leaves a strided output unwritten.
bool is_dense(const at::Tensor& out) { return out.defined() && out.is_contiguous(); }

at::Tensor gelu_v2(at::Tensor& out, const at::Tensor& x, const char* form) {
  return is_dense(out) ? at::gelu_out(out, x, form) : at::gelu(x, form);
}

at::Tensor gelu_backward_v2(at::Tensor& out, const at::Tensor& gradient, const at::Tensor& self,
                            const std::string& form) {
  return is_dense(out) ? at::gelu_backward_out(out, gradient, self, form)
                       : at::gelu_backward(gradient, self, form);
}

std::optional<double> unless_negative(double eps) {
  return eps < 0 ? std::nullopt : std::optional(eps);
}

at::Tensor fast_gelu_backward(const at::Tensor& gradient, const at::Tensor& self) {
  const at::Tensor scaled = self * kFastGeluSlope;
  const at::Tensor gate = at::sigmoid(scaled);
  return gradient * gate * (scaled * at::rsub(gate, 1) + 1);
}

// Unlike ATen's hardswish_backward, this takes the middle branch at -3 and at 3.
at::Tensor closed_hardswish_backward(const at::Tensor& gradient, const at::Tensor& self) {
  return at::where(self < -3, 0, at::where(self <= 3, gradient * (self / 3 + 0.5), gradient));
}

at::Tensor shrink(const at::Tensor& self, const at::Scalar& lambd, const at::Scalar& bias) {
  // Python negates a bool as an int, while ATen would raise an error.
  const at::Scalar lower = lambd.isBoolean() ? at::Scalar(-lambd.toLong()) : -lambd;
  return at::where(self > lambd, self - bias, at::where(self < lower, self + bias, 0));
}

}  // namespace

WITH_INPLACE(AddRelu, at::relu(at::add(self, other, alpha)), TENSOR(self), TENSOR(other),
             SCALAR(alpha));
WITH_INPLACE(Celu, ATEN(celu, self, alpha), TENSOR(self), SCALAR(alpha));
WITH_INPLACE(Elu, ATEN(elu, self, alpha, scale, inputScale), TENSOR(self), SCALAR(alpha),
             SCALAR(scale), SCALAR(inputScale));
OPERATOR(FastGelu, ATEN(mul, self, at::sigmoid(self.mul(kFastGeluSlope))), WIDE_TENSOR(self));
OPERATOR(Gelu, ATEN(gelu, self, "tanh"), TENSOR(self));
OPERATOR(GeluV2, gelu_v2(out, x, gelu_form(approximate)), TENSOR(x), INT64(approximate));
OPERATOR(Hardshrink, ATEN(hardshrink, self, lambd), TENSOR(self), SCALAR(lambd));
WITH_INPLACE(Hardsigmoid, ATEN(hardsigmoid, self), TENSOR(self));
WITH_INPLACE(Hardswish, ATEN(hardswish, self), TENSOR(self));
WITH_INPLACE(Hardtanh, ATEN(hardtanh, self, clipValueMin, clipValueMax), TENSOR(self),
             SCALAR(clipValueMin), SCALAR(clipValueMax));
WITH_INPLACE(LeakyRelu, ATEN(leaky_relu, self, negativeSlope), TENSOR(self), SCALAR(negativeSlope));
OPERATOR(Logit, ATEN(logit, input, unless_negative(eps)), TENSOR(input), DOUBLE(eps));
OPERATOR(LogSigmoid, ATEN(log_sigmoid, self), TENSOR(self));
DEFINE_OPERATOR(LogSigmoidForward, broadcast_shape, ATEN(log_sigmoid, self), TENSOR(self));
EXPORT(aclnnLogSigmoidForward, LogSigmoidForward, TENSOR(self), OUTPUT(out), UNUSED_TENSOR(buffer));
WITH_INPLACE(Mish, ATEN(mish, self), TENSOR(self));
SHAPED_OPERATOR(Prelu, prelu_shape, at::prelu(self, weight), TENSOR(self), TENSOR(weight));
WITH_INPLACE(Relu, ATEN(relu, self), TENSOR(self));
WITH_INPLACE(Selu, at::selu(self), TENSOR(self));
OPERATOR(Shrink, shrink(self, lambd, bias), TENSOR(self), SCALAR(lambd), SCALAR(bias));
WITH_INPLACE(Sigmoid, ATEN(sigmoid, self), TENSOR(self));
OPERATOR(Silu, ATEN(silu, self), TENSOR(self));
OPERATOR(Softplus, ATEN(softplus, self, beta, threshold), TENSOR(self), SCALAR(beta),
         SCALAR(threshold));
OPERATOR(Softshrink, ATEN(softshrink, self, lambd), TENSOR(self), SCALAR(lambd));
OPERATOR(SquaredRelu, ATEN(pow, at::relu(input), 2), TENSOR(input));
OPERATOR(Swish, ATEN(mul, self, at::sigmoid(self.mul(betaOptional.value_or(1)))), WIDE_TENSOR(self),
         OPTIONAL_SCALAR(betaOptional));
WITH_INPLACE(Tanh, ATEN(tanh, self), TENSOR(self));
WITH_INPLACE(Threshold, ATEN(threshold, self, threshold, value), TENSOR(self), SCALAR(threshold),
             SCALAR(value));

OPERATOR(EluBackward,
         ATEN(elu_backward, gradOutput, alpha, scale, inputScale, isResult, selfOrResult),
         TENSOR(gradOutput), SCALAR(alpha), SCALAR(scale), SCALAR(inputScale), BOOL(isResult),
         TENSOR(selfOrResult));
OPERATOR(FastGeluBackward, fast_gelu_backward(gradOutput, self), WIDE_TENSOR(gradOutput),
         WIDE_TENSOR(self));
OPERATOR(GeluBackward, ATEN(gelu_backward, gradOutput, self, "tanh"), TENSOR(gradOutput),
         TENSOR(self));
OPERATOR(GeluBackwardV2, gelu_backward_v2(out, gradOutput, self, approximate), TENSOR(gradOutput),
         TENSOR(self), STRING(approximate));
OPERATOR(HardshrinkBackward, ATEN(hardshrink_backward, gradOutput, self, lambd), TENSOR(gradOutput),
         TENSOR(self), SCALAR(lambd));
OPERATOR(HardsigmoidBackward, ATEN(hardsigmoid_backward, gradOutput, self), TENSOR(gradOutput),
         TENSOR(self));
OPERATOR(HardswishBackward, closed_hardswish_backward(gradOutput, self), WIDE_TENSOR(gradOutput),
         WIDE_TENSOR(self));
OPERATOR(HardswishBackwardV2, ATEN(hardswish_backward, gradOutput, self), TENSOR(gradOutput),
         TENSOR(self));
OPERATOR(HardtanhBackward, ATEN(hardtanh_backward, gradOutput, self, min, max), TENSOR(gradOutput),
         TENSOR(self), SCALAR(min), SCALAR(max));
OPERATOR(LeakyReluBackward,
         ATEN(leaky_relu_backward, gradOutput, self, negativeSlope, selfIsResult),
         TENSOR(gradOutput), TENSOR(self), SCALAR(negativeSlope), BOOL(selfIsResult));
OPERATOR(LogitGrad, ATEN(logit_backward, dy, x, unless_negative(eps)), TENSOR(x), TENSOR(dy),
         DOUBLE(eps));
OPERATOR(LogSigmoidBackward, ATEN(mul, gradOutput, at::sigmoid(-self)), WIDE_TENSOR(gradOutput),
         WIDE_TENSOR(self), UNUSED_TENSOR(buffer));
OPERATOR(MishBackward, at::mish_backward(gradOutput, self), TENSOR(gradOutput), TENSOR(self));
OPERATOR(SeluBackward, ATEN(elu_backward, gradOutput, kSeluAlpha, kSeluScale, 1, true, result),
         TENSOR(gradOutput), TENSOR(result));
OPERATOR(SigmoidBackward, ATEN(sigmoid_backward, gradOutput, output), TENSOR(gradOutput),
         TENSOR(output));
OPERATOR(SiluBackward, ATEN(silu_backward, gradOutput, self), TENSOR(gradOutput), TENSOR(self));
OPERATOR(SoftplusBackward, ATEN(softplus_backward, gradOutput, self, beta, threshold),
         TENSOR(gradOutput), TENSOR(self), SCALAR(beta), SCALAR(threshold));
OPERATOR(SoftshrinkBackward, ATEN(softshrink_backward, gradOutput, self, lambda),
         TENSOR(gradOutput), TENSOR(self), SCALAR(lambda));
OPERATOR(SwishBackward, ATEN(silu_backward, gradOutput, self.mul(betaOptional.value_or(1))),
         WIDE_TENSOR(gradOutput), WIDE_TENSOR(self), OPTIONAL_SCALAR(betaOptional));
OPERATOR(TanhBackward, ATEN(tanh_backward, gradOutput, output), TENSOR(gradOutput), TENSOR(output));
OPERATOR(ThresholdBackward, ATEN(threshold_backward, gradOutput, self, threshold),
         TENSOR(gradOutput), TENSOR(self), SCALAR(threshold));

}  // namespace aclnn::pytorch
