// These operators accumulate along one axis.
#include "torch/runtime.h"
#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

at::ScalarType cumprod_type(const at::Tensor& input, aclDataType dtype, at::ScalarType out_type) {
  return dtype == ACL_DT_UNDEFINED ? input.scalar_type() : require_out_type(dtype, out_type);
}

// ATen's CUDA scans keep their running value in the result's dtype, even if that has 16 bits.
bool needs_fp32(at::ScalarType type) { return !on_cpu() && at::isReducedFloatingType(type); }

at::Tensor running_sum(at::Tensor& out, const at::Tensor& self, int64_t dim, at::ScalarType type) {
  if (needs_fp32(type)) return at::cumsum(self.to(type), dim, at::kFloat).to(type);
  return ATEN(cumsum, self, dim, type);
}

at::Tensor running_product(at::Tensor& out, const at::Tensor& self, int64_t dim,
                           at::ScalarType type) {
  if (needs_fp32(type)) return at::cumprod(self.to(type), dim, at::kFloat).to(type);
  return ATEN(cumprod, self, dim, type);
}

at::Tensor cumsum_v2(const at::Tensor& self, int64_t dim, bool exclusive, bool reverse,
                     at::ScalarType type) {
  const auto ordered = [&](const at::Tensor& tensor) {
    return reverse ? tensor.flip(dim) : tensor;
  };
  at::Tensor no_out;
  at::Tensor sums = running_sum(no_out, ordered(at::atleast_1d(self)), dim, type);
  if (exclusive && sums.numel() > 0) {
    sums = sums.roll(1, dim);
    sums.select(dim, 0).zero_();
  }
  return ordered(sums);
}

#define SCALAR_AXIS(name) IN_RANGE(const aclScalar*, name, -kMaxRank, kMaxRank - 1)

}  // namespace

GENERAL(Cummax, self.shape, at::cummax(self, dim), TENSOR(self), INT64(dim), OUTPUT(valuesOut),
        OUTPUT(indicesOut));
GENERAL(Cummin, self.shape, at::cummin(self, dim), TENSOR(self), INT64(dim), OUTPUT(valuesOut),
        OUTPUT(indicesOut));
GENERAL(Cumprod, input.shape,
        running_product(out, input, dim, cumprod_type(input, dtype, out_type)), TENSOR(input),
        SCALAR_AXIS(dim), DTYPE(dtype), OUTPUT(out));
GENERAL(InplaceCumprod, input.shape, running_product(out, input, dim, out_type), INOUT(input),
        SCALAR_AXIS(dim));
GENERAL(Cumsum, self.shape, running_sum(out, self, dim, require_out_type(dtype, out_type)),
        TENSOR(self), INT64(dim), DTYPE(dtype), OUTPUT(out));
GENERAL(CumsumV2, self.shape, cumsum_v2(self, dim, exclusive, reverse, out_type), TENSOR(self),
        INT64(dim), BOOL(exclusive), BOOL(reverse), OUTPUT(out));

}  // namespace aclnn::pytorch
