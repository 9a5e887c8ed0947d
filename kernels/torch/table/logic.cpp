// These operators work on bits, test values, or choose between values.
#include "torch/table/table.h"

namespace aclnn::pytorch {

WITH_INPLACE(BitwiseAndScalar, ATEN(bitwise_and, self, other), TENSOR(self), SCALAR(other));
WITH_INPLACE(BitwiseAndTensor, ATEN(bitwise_and, self, other), TENSOR(self), TENSOR(other));
WITH_INPLACE(BitwiseAndTensorOut, ATEN(bitwise_and, self, other), TENSOR(self), TENSOR(other));
OPERATOR(BitwiseNot, ATEN(bitwise_not, self), TENSOR(self));
WITH_INPLACE(BitwiseOrScalar, ATEN(bitwise_or, self, other), TENSOR(self), SCALAR(other));
WITH_INPLACE(BitwiseOrTensor, ATEN(bitwise_or, self, other), TENSOR(self), TENSOR(other));
WITH_INPLACE(BitwiseXorScalar, ATEN(bitwise_xor, self, other), TENSOR(self), SCALAR(other));
WITH_INPLACE(BitwiseXorTensor, ATEN(bitwise_xor, self, other), TENSOR(self), TENSOR(other));
OPERATOR(LeftShift, ATEN(bitwise_left_shift, self, shiftBits), TENSOR(self), TENSOR(shiftBits));
OPERATOR(LeftShifts, ATEN(bitwise_left_shift, self, shiftBits), TENSOR(self), SCALAR(shiftBits));
OPERATOR(RightShift, ATEN(bitwise_right_shift, input, shiftBits), TENSOR(input), TENSOR(shiftBits));

WITH_INPLACE(LogicalAnd, ATEN(logical_and, self, other), TENSOR(self), TENSOR(other));
WITH_INPLACE(LogicalNot, ATEN(logical_not, self), TENSOR(self));
WITH_INPLACE(LogicalOr, ATEN(logical_or, self, other), TENSOR(self), TENSOR(other));
OPERATOR(LogicalXor, ATEN(logical_xor, self, other), TENSOR(self), TENSOR(other));

OPERATOR(IsClose, at::isclose(self, other, rtol, atol, equalNan), TENSOR(self), TENSOR(other),
         DOUBLE(rtol), DOUBLE(atol), BOOL(equalNan));
OPERATOR(IsFinite, at::isfinite(self), TENSOR(self));
OPERATOR(IsInf, at::isinf(x), TENSOR(x));
OPERATOR(IsNegInf, ATEN(isneginf, self), TENSOR(self));
OPERATOR(IsPosInf, ATEN(isposinf, self), TENSOR(self));
OPERATOR(Signbit, ATEN(signbit, self), TENSOR(self));

OPERATOR(Clamp, ATEN(clamp, self, clipValueMin, clipValueMax), TENSOR(self),
         OPTIONAL_SCALAR(clipValueMin), OPTIONAL_SCALAR(clipValueMax));
WITH_INPLACE(ClampMax, ATEN(clamp_max, self, clipValueMax), TENSOR(self), SCALAR(clipValueMax));
WITH_INPLACE(ClampMaxTensor, ATEN(clamp_max, self, max), TENSOR(self), TENSOR(max));
OPERATOR(ClampMin, ATEN(clamp_min, self, clipValueMin), TENSOR(self), SCALAR(clipValueMin));
WITH_INPLACE(ClampMinTensor, ATEN(clamp_min, self, clipValueMin), TENSOR(self),
             TENSOR(clipValueMin));
OPERATOR(ClampTensor, ATEN(clamp, self, clipValueMin, clipValueMax), TENSOR(self),
         OPTIONAL_TENSOR(clipValueMin), OPTIONAL_TENSOR(clipValueMax));
OPERATOR(Heaviside, ATEN(heaviside, input, values), TENSOR(input), TENSOR(values));
OPERATOR(Maximum, ATEN(maximum, self, other), TENSOR(self), TENSOR(other));
OPERATOR(Minimum, ATEN(minimum, self, other), TENSOR(self), TENSOR(other));
OPERATOR(SWhere, ATEN(where, condition.to(at::kBool), self, other), TENSOR(condition), TENSOR(self),
         TENSOR(other));

}  // namespace aclnn::pytorch
