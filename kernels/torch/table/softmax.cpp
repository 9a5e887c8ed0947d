// These are the softmax operators and their gradients.
#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

constexpr double kMaskedLogit = -10000;

at::IntArrayRef masked_shape(at::IntArrayRef shape, const Value& mask) {
  require_broadcast_to(mask, shape);
  return shape;
}

}  // namespace

GENERAL(Softmax, self.shape, ATEN(_softmax, self, dim, false), GPU_FUSED_TENSOR(self), INT64(dim),
        OUTPUT(out));
GENERAL(LogSoftmax, self.shape, ATEN(_log_softmax, self, dim, false), GPU_FUSED_TENSOR(self),
        INT64(dim), OUTPUT(out));
GENERAL(ScaledMaskedSoftmax, masked_shape(x.shape, mask),
        at::softmax(x.mul(scale).masked_fill(mask, kMaskedLogit), -1), WIDE_TENSOR(x), TENSOR(mask),
        DOUBLE(scale), IN_RANGE(bool, fixedTriuMask, 0, 0), OUTPUT(y));

GENERAL(SoftmaxBackward, common_shape(gradOutput, output),
        ATEN(_softmax_backward_data, gradOutput, output, dim, output.scalar_type()),
        WIDE_TENSOR(gradOutput), WIDE_TENSOR(output), INT64(dim), OUTPUT(out));
GENERAL(LogSoftmaxBackward, common_shape(gradOutput, output),
        ATEN(_log_softmax_backward_data, gradOutput, output, dim, output.scalar_type()),
        WIDE_TENSOR(gradOutput), WIDE_TENSOR(output), INT64(dim), OUTPUT(out));
GENERAL(
    ScaledMaskedSoftmaxBackward, masked_shape(common_shape(gradOutput, y), mask),
    at::_softmax_backward_data(gradOutput, y, -1, y.scalar_type()).mul(scale).masked_fill(mask, 0),
    WIDE_TENSOR(gradOutput), WIDE_TENSOR(y), TENSOR(mask), DOUBLE(scale),
    IN_RANGE(bool, fixTriuMask, 0, 0), OUTPUT(out));

}  // namespace aclnn::pytorch
