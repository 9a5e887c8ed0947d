// These operators convert, copy or generate values.
#include "torch/table/table.h"
#include "torch/types.h"

namespace aclnn::pytorch {
namespace {

at::Tensor cast_to(at::Tensor& out, const at::Tensor& self, aclDataType dtype) {
  return out.defined() ? out.copy_(self) : self.to(torch_type(dtype));
}

}  // namespace

OPERATOR(Cast, cast_to(out, self, dtype), TENSOR(self), DTYPE(dtype));
ONLY_INPLACE(Copy, broadcast_shape, selfRef.copy_(src), TENSOR(selfRef), TENSOR(src));

ONLY_INPLACE(FillScalar, broadcast_shape, selfRef.fill_(value), TENSOR(selfRef), SCALAR(value));
ONLY_INPLACE(One, broadcast_shape, selfRef.fill_(1), TENSOR(selfRef));
ONLY_INPLACE(Zero, broadcast_shape, selfRef.zero_(), TENSOR(selfRef));
ONLY_INPLACE(MaskedFillScalar, broadcast_shape, selfRef.masked_fill_(mask, value), TENSOR(selfRef),
             TENSOR(mask), SCALAR(value));

// These convert the value as a tensor. As a scalar, it would raise an error if it did not fit.
ONLY_INPLACE(FillTensor, fill_shape, selfRef.copy_(value), TENSOR(selfRef), TENSOR(value));
ONLY_INPLACE(MaskedFillTensor, broadcast_shape, selfRef.masked_fill_(mask, value.to(out_type)),
             TENSOR(selfRef), TENSOR(mask), TENSOR(value));

// Only the dry run has no `out` here, and it asks for the shortest result.
SHAPED_OPERATOR(Arange, arange_shape,
                out.defined() ? at::arange_out(out, start, end, step)
                              : at::arange(start, start, step, at::device(device).dtype(out_type)),
                SCALAR(start), SCALAR(end), SCALAR(step));
SHAPED_OPERATOR(Range, range_shape,
                out.defined() ? at::range_out(out, start, end, step)
                              : at::range(start, start, step, at::device(device).dtype(out_type)),
                SCALAR(start), SCALAR(end), SCALAR(step));
SHAPED_OPERATOR(Eye, eye_shape,
                out.defined() ? at::eye_out(out, n, m)
                              : at::eye(1, at::device(device).dtype(out_type)),
                INT64(n), INT64(m));

}  // namespace aclnn::pytorch
