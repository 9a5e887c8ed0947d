// These are the mathematical functions of one tensor.
#include "torch/table/table.h"

namespace aclnn::pytorch {

OPERATOR(Abs, ATEN(abs, self), TENSOR(self));
WITH_INPLACE(Acos, ATEN(acos, input), TENSOR(input));
WITH_INPLACE(Acosh, ATEN(acosh, self), TENSOR(self));
OPERATOR(AngleV2, ATEN(angle, x), TENSOR(x));
WITH_INPLACE(Asin, ATEN(asin, self), TENSOR(self));
WITH_INPLACE(Asinh, ATEN(asinh, input), TENSOR(input));
WITH_INPLACE(Atan, ATEN(atan, input), TENSOR(input));
WITH_INPLACE(Atanh, ATEN(atanh, input), TENSOR(input));
WITH_INPLACE(Ceil, ATEN(ceil, self), TENSOR(self));
WITH_INPLACE(Cos, ATEN(cos, input), TENSOR(input));
WITH_INPLACE(Cosh, ATEN(cosh, self), TENSOR(self));
OPERATOR(Digamma, ATEN(digamma, self), TENSOR(self));
WITH_INPLACE(Erf, ATEN(erf, self), TENSOR(self));
WITH_INPLACE(Erfc, ATEN(erfc, self), TENSOR(self));
WITH_INPLACE(Erfinv, ATEN(erfinv, self), TENSOR(self));
WITH_INPLACE(Exp, ATEN(exp, self), TENSOR(self));
WITH_INPLACE(Exp2, ATEN(exp2, self), TENSOR(self));
WITH_INPLACE(Expm1, ATEN(expm1, self), TENSOR(self));
WITH_INPLACE(Floor, ATEN(floor, self), TENSOR(self));
WITH_INPLACE(Frac, ATEN(frac, input), TENSOR(input));
OPERATOR(Lgamma, ATEN(lgamma, self), TENSOR(self));
WITH_INPLACE(Log, ATEN(log, self), TENSOR(self));
WITH_INPLACE(Log10, ATEN(log10, self), TENSOR(self));
WITH_INPLACE(Log1p, ATEN(log1p, self), TENSOR(self));
WITH_INPLACE(Log2, ATEN(log2, self), TENSOR(self));
WITH_INPLACE(NanToNum, ATEN(nan_to_num, self, nan, posinf, neginf), TENSOR(self), FLOAT(nan),
             FLOAT(posinf), FLOAT(neginf));
WITH_INPLACE(Neg, ATEN(neg, self), TENSOR(self));
OPERATOR(Real, at::real(self), TENSOR(self));
WITH_INPLACE(Reciprocal, ATEN(reciprocal, self), TENSOR(self));
WITH_INPLACE(Round, ATEN(round, self), TENSOR(self));
WITH_INPLACE(RoundDecimals, ATEN(round, self, decimals), TENSOR(self), INT64(decimals));
WITH_INPLACE(Rsqrt, ATEN(rsqrt, self), TENSOR(self));
OPERATOR(Sign, ATEN(sign, self), TENSOR(self));
WITH_INPLACE(Sin, ATEN(sin, self), TENSOR(self));
WITH_INPLACE(Sinh, ATEN(sinh, self), TENSOR(self));
WITH_INPLACE(Sqrt, ATEN(sqrt, self), TENSOR(self));
OPERATOR(Square, ATEN(square, self), TENSOR(self));
WITH_INPLACE(Tan, ATEN(tan, self), TENSOR(self));
WITH_INPLACE(Trunc, ATEN(trunc, self), TENSOR(self));

}  // namespace aclnn::pytorch
