// These are the mathematical functions of several tensors or scalars.
#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

// An integer division raises an error if the divisor is 0, and traps for the lowest value over -1.
// The result is undefined in those elements, so they are divided by 1 instead.
at::Tensor safe_divisor(const at::Tensor& dividend, const at::Tensor& divisor) {
  const at::ScalarType type = at::result_type(dividend, divisor);
  if (!c10::isIntegralType(type, /*includeBool=*/false)) return divisor;
  // A scalar lives on the CPU, and may become 0 or -1 only when it is narrowed.
  const c10::Device device = divisor.is_cpu() ? dividend.device() : divisor.device();
  const at::Tensor narrowed = divisor.to(device, type);
  at::Tensor undefined = narrowed == 0;
  // Smaller types are divided as int32, which cannot overflow for them.
  if (type == at::kInt || type == at::kLong) {
    const int64_t lowest = type == at::kInt ? INT32_MIN : INT64_MIN;
    undefined = undefined | ((dividend.to(device, type) == lowest) & (narrowed == -1));
  }
  return at::where(undefined, 1, narrowed);
}

at::Tensor divide(at::Tensor& out, const at::Tensor& self, const at::Tensor& other, int64_t mode) {
  if (mode == 0) return ATEN(div, self, other);
  if (mode != 1 && mode != 2) refuse("mode is ", mode, ", but must be 0, 1 or 2");
  return ATEN(div, self, safe_divisor(self, other), mode == 1 ? "trunc" : "floor");
}

}  // namespace

WITH_INPLACE(Add, ATEN(add, self, other, alpha), TENSOR(self), TENSOR(other), SCALAR(alpha));
WITH_INPLACE(Adds, ATEN(add, self, other, alpha), TENSOR(self), NUMBER(other), SCALAR(alpha));
WITH_INPLACE(AddV3, ATEN(add, self, other, alpha), NUMBER(self), TENSOR(other), SCALAR(alpha));
WITH_INPLACE(Sub, ATEN(sub, self, other, alpha), TENSOR(self), TENSOR(other), SCALAR(alpha));
WITH_INPLACE(Subs, ATEN(sub, self, other, alpha), TENSOR(self), NUMBER(other), SCALAR(alpha));
OPERATOR(Rsub, ATEN(rsub, self, other, alpha), TENSOR(self), TENSOR(other), SCALAR(alpha));
OPERATOR(Rsubs, ATEN(rsub, self, other, alpha), TENSOR(self), SCALAR(other), SCALAR(alpha));
WITH_INPLACE(Mul, ATEN(mul, self, other), TENSOR(self), TENSOR(other));
WITH_INPLACE(Muls, ATEN(mul, self, other), TENSOR(self), NUMBER(other));
WITH_INPLACE(Addcdiv, ATEN(addcdiv, self, tensor1, tensor2, value), TENSOR(self), TENSOR(tensor1),
             TENSOR(tensor2), SCALAR(value));
WITH_INPLACE(Addcmul, ATEN(addcmul, self, tensor1, tensor2, value), TENSOR(self), TENSOR(tensor1),
             TENSOR(tensor2), SCALAR(value));
OPERATOR(MaskedScale, self.mul(mask).mul(scale), WIDE_TENSOR(self), WIDE_TENSOR(mask),
         FLOAT(scale));
// The ranks of scale and bias already say what numAxes and scaleFromBlob say.
SHAPED_OPERATOR(Scale, scale_shape, bias ? x.mul(scale).add(*bias) : x.mul(scale).add(0),
                WIDE_TENSOR(x), WIDE_TENSOR(scale), OPTIONAL_TENSOR(bias), INT64(axis),
                INT64(numAxes), BOOL(scaleFromBlob));

WITH_INPLACE(Div, ATEN(div, self, other), TENSOR(self), TENSOR(other));
WITH_INPLACE(Divs, ATEN(div, self, other), TENSOR(self), NUMBER(other));
WITH_INPLACE(DivMod, divide(out, self, other, mode), TENSOR(self), TENSOR(other), INT(mode));
WITH_INPLACE(DivMods, divide(out, self, other, mode), TENSOR(self), NUMBER(other), INT(mode));
WITH_INPLACE(FloorDivide, ATEN(floor_divide, self, safe_divisor(self, other)), TENSOR(self),
             TENSOR(other));
WITH_INPLACE(FloorDivides, ATEN(floor_divide, self, safe_divisor(self, other)), TENSOR(self),
             NUMBER(other));
WITH_INPLACE(FmodScalar, ATEN(fmod, self, safe_divisor(self, other)), TENSOR(self), NUMBER(other));
WITH_INPLACE(FmodTensor, ATEN(fmod, self, safe_divisor(self, other)), TENSOR(self), TENSOR(other));
OPERATOR(RemainderScalarTensor, ATEN(remainder, self, safe_divisor(self, other)), NUMBER(self),
         TENSOR(other));
WITH_INPLACE(RemainderTensorScalar, ATEN(remainder, self, safe_divisor(self, other)), TENSOR(self),
             NUMBER(other));
WITH_INPLACE(RemainderTensorTensor, ATEN(remainder, self, safe_divisor(self, other)), TENSOR(self),
             TENSOR(other));
OPERATOR(Gcd, ATEN(gcd, self, other), TENSOR(self), TENSOR(other));

WITH_INPLACE(Atan2, ATEN(atan2, self, other), TENSOR(self), TENSOR(other));
OPERATOR(Complex, ATEN(complex, real, imag), TENSOR(real), TENSOR(imag));
OPERATOR(LogAddExp, ATEN(logaddexp, self, other), TENSOR(self), TENSOR(other));
OPERATOR(LogAddExp2, ATEN(logaddexp2, self, other), TENSOR(self), TENSOR(other));
OPERATOR(Polar, ATEN(polar, input, angle), TENSOR(input), TENSOR(angle));
OPERATOR(PowScalarTensor, ATEN(pow, self, exponent), SCALAR(self), TENSOR(exponent));
WITH_INPLACE(PowTensorScalar, ATEN(pow, self, exponent), TENSOR(self), SCALAR(exponent));
WITH_INPLACE(PowTensorTensor, ATEN(pow, self, exponent), TENSOR(self), TENSOR(exponent));
OPERATOR(Xlog1py, ATEN(special_xlog1py, x, y), TENSOR(x), TENSOR(y));
WITH_INPLACE(XLogYScalarOther, ATEN(xlogy, self, other), TENSOR(self), SCALAR(other));
OPERATOR(XLogYScalarSelf, ATEN(xlogy, self, other), SCALAR(self), TENSOR(other));
WITH_INPLACE(XLogYTensor, ATEN(xlogy, self, other), TENSOR(self), TENSOR(other));

}  // namespace aclnn::pytorch
