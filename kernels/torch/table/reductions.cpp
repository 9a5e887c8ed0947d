// These operators reduce some or all axes of a tensor.
#include <ATen/WrapDimUtilsMulti.h>

#include <numeric>

#include "torch/table/table.h"
#include "torch/types.h"

namespace aclnn::pytorch {
namespace {

// `dim` is one axis or an array of axes. An array that is empty or null stands for every axis.
at::DimVector reduced(const Value& self, const Value& dim, const Value& keep) {
  const std::vector<int64_t> axes = dim.scalar ? std::vector{dim.scalar->toLong()} : dim.integers;
  const auto is_listed = at::dim_list_to_bitset(axes, self.shape.size());
  at::DimVector shape;
  for (size_t axis = 0; axis < self.shape.size(); ++axis) {
    if (!axes.empty() && !is_listed[axis]) {
      shape.push_back(self.shape[axis]);
    } else if (keep.scalar->toBool()) {
      shape.push_back(1);
    }
  }
  return shape;
}

at::DimVector reduced_or_same(const Value& self, const Value& dim, const Value& keep,
                              const Value& noop) {
  if (noop.scalar->toBool() && dim.integers.empty()) return at::DimVector(self.shape);
  return reduced(self, dim, keep);
}

constexpr at::IntArrayRef kRankZero;

// ATen's operators disagree about an empty array, so every axis is named.
std::vector<int64_t> axes_or_all(const at::Tensor& self, at::IntArrayRef dim) {
  if (!dim.empty()) return dim.vec();
  std::vector<int64_t> axes(self.dim());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

// As in PyTorch, the input is cast to `type` first, and the result has that type.
at::Tensor reduce_as(at::ScalarType type, const at::Tensor& self, auto reduce) {
  const at::Tensor input = for_fused_on_gpu(self.to(type), type);
  return reduce(input, input.scalar_type()).to(type);
}

// The dtype that ATen computes in is passed after the listed arguments.
#define REDUCE_AS(type, function, self, ...)                                      \
  reduce_as(type, self, [&](const at::Tensor& input, at::ScalarType input_type) { \
    return at::function(input, __VA_ARGS__ __VA_OPT__(, ) input_type);            \
  })

// A cast to an integer or a bool would turn NaN into a number that counts.
at::Tensor without_nan_for(aclDataType dtype, const at::Tensor& self) {
  return kind_of(dtype) < Kind::kFloating ? self.masked_fill(self.isnan(), 0) : self;
}

// On a GPU, threads race to write the index of a median that occurs more than once. So the first
// place of the value is looked up afterwards.
Results median_along(const at::Tensor& self, int64_t dim, bool keep, bool skips_nan) {
  const auto [values, indices] =
      skips_nan ? at::nanmedian(self, dim, keep) : at::median(self, dim, keep);
  if (self.is_cpu() || self.dim() == 0 || self.numel() == 0) return {values, indices};
  const at::Tensor median = keep ? values : values.unsqueeze(dim);
  const at::Tensor is_median = (self == median) | (self.isnan() & median.isnan());
  return {values, at::argmax(is_median.view(at::kByte), dim, keep)};
}

// ATen rounds both results to the input's dtype, but the two outputs may differ in theirs.
#define MOMENTS(name, function, first_output)                                          \
  GENERAL(name, reduced(self, dim, keepdim),                                           \
          at::function(self, dim, at::Scalar(correction), keepdim), WIDE_TENSOR(self), \
          OPTIONAL_INTS(dim), INT64(correction), BOOL(keepdim), OUTPUT(first_output),  \
          OUTPUT(meanOut))

}  // namespace

// For uint8, ATen's results are uint8 too.
GENERAL(All, reduced(self, dim, keepdim),
        at::all(self, axes_or_all(self, dim), keepdim).to(at::kBool), TENSOR(self), INTS(dim),
        BOOL(keepdim), OUTPUT(out));
GENERAL(Any, reduced(self, dim, keepdim),
        at::any(self, axes_or_all(self, dim), keepdim).to(at::kBool), TENSOR(self), INTS(dim),
        BOOL(keepdim), OUTPUT(out));
GENERAL(Equal, kRankZero, at::scalar_tensor(at::equal(self, other), at::kBool), TENSOR(self),
        TENSOR(other), OUTPUT(out));

GENERAL(Amax, reduced(self, dim, keepDim), ATEN(amax, self, dim, keepDim), TENSOR(self), INTS(dim),
        BOOL(keepDim), OUTPUT(out));
GENERAL(Amin, reduced(self, dim, keepDim), ATEN(amin, self, dim, keepDim), TENSOR(self), INTS(dim),
        BOOL(keepDim), OUTPUT(out));
GENERAL(Aminmax, reduced(self, dim, keepDim),
        std::tuple(at::amin(self, dim, keepDim), at::amax(self, dim, keepDim)), TENSOR(self),
        INTS(dim), BOOL(keepDim), OUTPUT(minOut), OUTPUT(maxOut));
GENERAL(AminmaxAll, kRankZero, at::aminmax(self), TENSOR(self), OUTPUT(minOut), OUTPUT(maxOut));
GENERAL(AminmaxDim, reduced(self, dim, keepDim), at::aminmax(self, dim, keepDim), TENSOR(self),
        INT64(dim), BOOL(keepDim), OUTPUT(minOut), OUTPUT(maxOut));
GENERAL(ArgMax, reduced(self, dim, keepdim), ATEN(argmax, self, dim, keepdim), TENSOR(self),
        INT64(dim), BOOL(keepdim), OUTPUT(out));
GENERAL(ArgMin, reduced(self, dim, keepdim), ATEN(argmin, self, dim, keepdim), TENSOR(self),
        INT64(dim), BOOL(keepdim), OUTPUT(out));
GENERAL(Max, kRankZero, at::max(self), TENSOR(self), OUTPUT(out));
GENERAL(MaxDim, reduced(self, dim, keepdim), at::max(self, dim, keepdim), TENSOR(self), INT64(dim),
        BOOL(keepdim), OUTPUT(out), OUTPUT(indices));
GENERAL(MaxV2, reduced_or_same(self, dims, keepDims, noopWithEmptyDims),
        noopWithEmptyDims&& dims.empty() ? self : ATEN(amax, self, dims, keepDims), TENSOR(self),
        INTS(dims), BOOL(keepDims), BOOL(noopWithEmptyDims), OUTPUT(out));
GENERAL(Min, kRankZero, at::min(self), TENSOR(self), OUTPUT(out));
GENERAL(MinDim, reduced(self, dim, keepdim), at::min(self, dim, keepdim), TENSOR(self), INT64(dim),
        BOOL(keepdim), OUTPUT(out), OUTPUT(indices));

GENERAL(Median, kRankZero, at::median(self), TENSOR(self), OUTPUT(valuesOut));
GENERAL(MedianDim, reduced(self, dim, keepDim), median_along(self, dim, keepDim, false),
        TENSOR(self), INT64(dim), BOOL(keepDim), OUTPUT(valuesOut), OUTPUT(indicesOut));
GENERAL(NanMedian, kRankZero, at::nanmedian(self), TENSOR(self), OUTPUT(out));
GENERAL(NanMedianDim, reduced(self, dim, keepDim), median_along(self, dim, keepDim, true),
        TENSOR(self), INT64(dim), BOOL(keepDim), OUTPUT(valuesOut), OUTPUT(indicesOut));

GENERAL(LogSumExp, reduced(self, dim, keepDim),
        at::logsumexp(self, axes_or_all(self, dim), keepDim), WIDE_TENSOR(self), INTS(dim),
        BOOL(keepDim), OUTPUT(out));
GENERAL(Mean, reduced(self, dim, keepDim), REDUCE_AS(torch_type(dtype), mean, self, dim, keepDim),
        TENSOR(self), INTS(dim), BOOL(keepDim), DTYPE(dtype), OUTPUT(out));
GENERAL(MeanV2, reduced_or_same(self, dim, keepDim, noopWithEmptyAxes),
        noopWithEmptyAxes&& dim.empty() ? self : at::mean(self, dim, keepDim),
        GPU_FUSED_TENSOR(self), INTS(dim), BOOL(keepDim), BOOL(noopWithEmptyAxes), OUTPUT(out));
GENERAL(Prod, kRankZero, REDUCE_AS(require_out_type(dtype, out_type), prod, self), TENSOR(self),
        DTYPE(dtype), OUTPUT(out));
GENERAL(ProdDim, reduced(self, dim, keepDim),
        REDUCE_AS(require_out_type(dtype, out_type), prod, self, dim, keepDim), TENSOR(self),
        INT64(dim), BOOL(keepDim), DTYPE(dtype), OUTPUT(out));
GENERAL(ReduceLogSum, reduced_or_same(data, axes, keepDims, noopWithEmptyAxes),
        noopWithEmptyAxes&& axes.empty() ? data : at::log(at::sum(data, axes, keepDims)),
        WIDE_TENSOR(data), INTS(axes), BOOL(keepDims), BOOL(noopWithEmptyAxes), OUTPUT(reduce));
GENERAL(ReduceNansum, reduced(self, dim, keepDim),
        REDUCE_AS(torch_type(dtype), nansum, without_nan_for(dtype, self), dim, keepDim),
        TENSOR(self), INTS(dim), BOOL(keepDim), DTYPE(dtype), OUTPUT(out));
GENERAL(ReduceSum, reduced(self, dims, keepDims),
        REDUCE_AS(torch_type(dtype), sum, self, dims, keepDims), TENSOR(self), INTS(dims),
        BOOL(keepDims), DTYPE(dtype), OUTPUT(out));
GENERAL(Trace, kRankZero, at::trace(self), WIDE_TENSOR(self), OUTPUT(out));

GENERAL(LinalgVectorNorm, reduced(self, dims, keepDims),
        ATEN(linalg_vector_norm, self, ord, axes_or_all(self, dims), keepDims,
             require_out_type(dtype, out_type)),
        TENSOR(self), SCALAR(ord), OPTIONAL_INTS(dims), BOOL(keepDims), DTYPE(dtype), OUTPUT(out));
GENERAL(Norm, reduced(self, dim, keepdim),
        ATEN(linalg_vector_norm, self, pScalar, axes_or_all(self, dim), keepdim),
        FUSED_TENSOR(self), SCALAR(pScalar), INTS(dim), BOOL(keepdim), OUTPUT(out));
GENERAL(Std, reduced(self, dim, keepdim), ATEN(std, self, dim, at::Scalar(correction), keepdim),
        FUSED_TENSOR(self), OPTIONAL_INTS(dim), INT64(correction), BOOL(keepdim), OUTPUT(out));
GENERAL(Var, reduced(self, dim, keepdim), ATEN(var, self, dim, unbiased, keepdim),
        FUSED_TENSOR(self), OPTIONAL_INTS(dim), BOOL(unbiased), BOOL(keepdim), OUTPUT(out));
GENERAL(VarCorrection, reduced(self, dim, keepdim),
        ATEN(var, self, dim, at::Scalar(correction), keepdim), FUSED_TENSOR(self),
        OPTIONAL_INTS(dim), INT64(correction), BOOL(keepdim), OUTPUT(out));
MOMENTS(StdMeanCorrection, std_mean, stdOut);
MOMENTS(VarMean, var_mean, varOut);

}  // namespace aclnn::pytorch
