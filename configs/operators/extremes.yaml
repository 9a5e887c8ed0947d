# Operators that pick an element along some axes, or its index. None of their pages says which of
# several equal elements is picked, so the index of any is right.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32]
  - &reals [bool, *ints, *floats, fp64]
  - &indexes [int32, int64]
  - &usual [950, a3, a2, 310p, 910]

operators:
  Max:
    args: {self: tensor, out: output}
    dtypes: *reals
    formula: max(self).reshape(1)
    products: *usual

  Min:
    args: {self: tensor, out: output}
    dtypes: *reals
    formula: min(self).reshape(1)
    products: *usual

  Amax:
    args: {self: tensor, dim: ints, keepDim: bool, out: output}
    dtypes: *reals
    formula: amax(self, dim if dim else None, keepDim)
    kernels:
      name: reduce_max
      inputs: [self, axes]
      reads: &reduce {axes: [], keep_dims: false, noop_with_empty_axes: true}
      if: &reduces len(axes) > 0 or not noop_with_empty_axes
      computed: {dim: axes, keepDim: keep_dims}
    products: *usual

  Amin:
    args: {self: tensor, dim: ints, keepDim: bool, out: output}
    dtypes: *reals
    formula: amin(self, dim if dim else None, keepDim)
    kernels:
      name: reduce_min
      inputs: [self, axes]
      reads: *reduce
      if: *reduces
      computed: {dim: axes, keepDim: keep_dims}
    products: *usual

  MaxV2:
    args: {self: tensor, dims: ints, keepDims: bool, noopWithEmptyDims: bool, out: output}
    dtypes: *reals
    formula: self if noopWithEmptyDims and not dims else amax(self, dims if dims else None, keepDims)
    kernels:
      name: reduce_max
      inputs: [self, axes]
      reads: *reduce
      computed: {dims: axes, keepDims: keep_dims, noopWithEmptyDims: noop_with_empty_axes}
    products: *usual

  Aminmax:
    args: {self: tensor, dim: ints, keepDim: bool, minOut: output, maxOut: output}
    dtypes: *reals
    formula: |
      minOut = amin(self, dim if dim else None, keepDim)
      maxOut = amax(self, dim if dim else None, keepDim)
    products: *usual

  AminmaxDim:
    args: {self: tensor, dim: int64 = -1, keepDim: bool, minOut: output, maxOut: output}
    dtypes: *reals
    formula: |
      minOut = amin(self, dim, keepDim)
      maxOut = amax(self, dim, keepDim)
    products: [950, a3, a2, 910]

  AminmaxAll:
    args: {self: tensor, minOut: output, maxOut: output}
    dtypes: *reals
    formula: |
      minOut = min(self)
      maxOut = max(self)
    products: [950, a3, a2, 910]

  ArgMax:
    args: {self: tensor, dim: int64 = -1, keepdim: bool, out: output}
    dtypes: {self: [*ints, *floats, fp64], out: *indexes}
    formula: argmax(self, dim, keepdim)
    kernels: {name: arg_max_v2, inputs: [self, dim], attributes: {dimension: dim}, set: {keepdim: false}}
    products: *usual

  ArgMin:
    args: {self: tensor, dim: int64 = -1, keepdim: bool, out: output}
    dtypes: {self: [*ints, *floats, fp64], out: *indexes}
    formula: argmin(self, dim, keepdim)
    kernels: {name: arg_min, inputs: [self, dim], attributes: {dimension: dim}, set: {keepdim: false}}
    products: *usual

  MaxDim:
    args: {self: tensor, dim: int64 = -1, keepdim: bool, out: output, indices: output}
    dtypes: {self: [bool, int64, *floats], indices: *indexes}
    formula: |
      out = amax(self, dim, keepdim)
      indices = argmax(self, dim, keepdim)
    kernels:
      name: arg_max_with_value
      outputs: [indices, out]
      attributes: {dimension: dim, keep_dims: keepdim}
      set: {keepdim: false}
    products: *usual

  MinDim:
    args: {self: tensor, dim: int64 = -1, keepdim: bool, out: output, indices: output}
    dtypes: {self: [bool, int64, *floats], indices: *indexes}
    formula: |
      out = amin(self, dim, keepdim)
      indices = argmin(self, dim, keepdim)
    kernels:
      name: arg_min_with_value
      outputs: [indices, out]
      attributes: {dimension: dim, keep_dims: keepdim}
      set: {keepdim: false}
    products: *usual

  Median:
    args: {self: tensor, valuesOut: output}
    dtypes: [*ints, *floats]
    formula: median_low(self)
    products: *usual

  NanMedian:
    args: {self: tensor, out: output}
    dtypes: [*ints, *floats]
    formula: nanmedian_low(self)
    products: [950, a3, a2, 910]
    deviations:
      - on: torch-cuda
        dtypes: *floats
        error: inf if any(isnan(self) and signbit(self)) else 0
        reason: a NaN with its sign bit set is sorted first, and counted as last
        example: nan_median/fp32/256x256/data=bits

  MedianDim:
    args: &middle {self: tensor, dim: int64 = -1, keepDim: bool, valuesOut: output, indicesOut: output}
    dtypes: {self: [*ints, *floats], indicesOut: int64}
    formula: |
      valuesOut = median_low(self, dim, keepDim)
      indicesOut = argfind(self, median_low(self, dim, keepdims=True), dim, keepDim)
    products: *usual

  NanMedianDim:
    args: *middle
    dtypes: {self: [*ints, *floats], indicesOut: int64}
    formula: |
      valuesOut = nanmedian_low(self, dim, keepDim)
      indicesOut = argfind(self, nanmedian_low(self, dim, keepdims=True), dim, keepDim)
    products: [950, a3, a2, 910]
