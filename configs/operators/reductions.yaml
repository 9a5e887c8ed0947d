# Operators that reduce some axes of a tensor, or all of them. Unless a flag says otherwise, an empty
# list of axes means every axis.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32]
  - &reals [bool, *ints, *floats, fp64]
  - &numbers [*ints, *floats, fp64, complex64, complex128]
  - &usual [950, a3, a2, 310p, 910]
  # A long product of other data soon leaves the range of its dtype.
  - &near_one uniform(0.98..1.02)

operators:
  ReduceSum:
    args: {self: tensor, dims: ints, keepDims: bool, dtype: dtype = same, out: output}
    dtypes: [bool, *numbers]
    result: dtype
    converted: self
    formula: sum(self, dims if dims else None, keepDims)
    kernels:
      name: reduce_sum
      inputs: [self, axes]
      reads: &reduce {axes: [], keep_dims: false, noop_with_empty_axes: true}
      if: &reduces len(axes) > 0 or not noop_with_empty_axes
      computed: {dims: axes, keepDims: keep_dims}
    products: *usual

  ReduceNansum:
    args: {self: tensor, dim: ints, keepDim: bool, dtype: dtype = same, out: output}
    dtypes: [bool, *ints, *floats]
    result: dtype
    converted: self
    formula: nansum(self, dim if dim else None, keepDim)
    products: [950, a3, a2]

  ReduceLogSum:
    args: {data: tensor, axes: ints, keepDims: bool, noopWithEmptyAxes: bool, reduce: output}
    dtypes: [fp16, fp32]
    formula: data if noopWithEmptyAxes and not axes else log(sum(data, axes if axes else None, keepDims))
    data: {data: uniform(0..5)}
    products: [950, a3, a2, 310p]

  Mean:
    args: {self: tensor, dim: ints, keepDim: bool, dtype: dtype = same, out: output}
    dtypes: *numbers
    result: dtype
    converted: self
    formula: mean(self, dim if dim else None, keepDim)
    kernels:
      name: reduce_mean
      inputs: [self, axes]
      reads: *reduce
      if: *reduces
      computed: {dim: axes, keepDim: keep_dims}
    products: *usual

  MeanV2:
    args: {self: tensor, dim: ints, keepDim: bool, noopWithEmptyAxes: bool, out: output}
    dtypes: *numbers
    result: same
    formula: self if noopWithEmptyAxes and not dim else mean(self, dim if dim else None, keepDim)
    kernels:
      name: reduce_mean
      inputs: [self, axes]
      reads: *reduce
      computed: {dim: axes, keepDim: keep_dims, noopWithEmptyAxes: noop_with_empty_axes}
    products: *usual

  Trace:
    args: {self: tensor, out: output}
    dtypes: [bool, *numbers]
    result: wide
    formula: trace(self)
    products: *usual

  Prod:
    args: {self: tensor, dtype: dtype = same, out: output}
    dtypes: [bool, *numbers]
    result: dtype
    converted: self
    formula: prod(self)
    data: {self: *near_one}
    kernels:
      name: reduce_prod
      inputs: [self, axes]
      reads: *reduce
      if: len(axes) == self.ndim if axes else not noop_with_empty_axes
    products: *usual

  ProdDim:
    args: {self: tensor, dim: int64 = -1, keepDim: bool, dtype: dtype = same, out: output}
    dtypes: [bool, *numbers]
    result: dtype
    converted: self
    formula: prod(self, dim, keepDim)
    data: {self: *near_one}
    kernels:
      name: reduce_prod
      inputs: [self, axes]
      reads: *reduce
      if: len(axes) == 1
      computed: {dim: "axes[0]", keepDim: keep_dims}
    products: *usual

  LogSumExp:
    args: {self: tensor, dim: ints, keepDim: bool, out: output}
    dtypes: [bool, *ints, *floats]
    formula: logsumexp(self * 1.0, dim if dim else None, keepDim)
    kernels:
      name: reduce_log_sum_exp
      inputs: [self, axes]
      reads: *reduce
      if: *reduces
      computed: {dim: axes, keepDim: keep_dims}
    products: *usual

  # A 2-norm may first divide by the largest size, so that no square overflows.
  Norm:
    args: {self: tensor, pScalar: scalar = 2, dim: ints, keepdim: bool, out: output}
    dtypes: {self: *floats, pScalar: fp32}
    formula: |
      p = pScalar; axes = dim if dim else None; a = abs(self)
      power = sum(a, axes, keepdim) if p == 1 else sum(a ** p, axes, keepdim) ** (1 / p)
      finite = sqrt(sum(a * a, axes, keepdim)) if p == 2 else sum(a != 0, axes, keepdim) if p == 0 else power
      plain = amax(a, axes, keepdim) if p == inf else amin(a, axes, keepdim) if p == -inf else finite
      plain
    also: &scaled_norm |
      top = amax(a, axes, keepdims=True) if a.size > 0 else broadcast_to(1.0, (1,) * a.ndim)
      unit = where((0 < top) & (top < inf), top, 1); b = a / unit
      scaled = (unit * sqrt(sum(b * b, axes, keepdims=True))).reshape(finite.shape)
      scaled if p == 2 else plain
    values: {pScalar: &orders [1, 0, 3, 0.5, inf, -inf]}
    kernels:
      name: lp_norm_v2
      attributes: {p: pScalar, axes: dim}
      set: {pScalar: 2, dim: empty, keepdim: false}
      reads: {epsilon: 0}
      if: epsilon <= 1e-5
    products: [950, a3, a2, 310b, 310p, 910]

  LinalgVectorNorm:
    args:
      self: tensor
      ord: scalar = 2
      dims: optional ints = -1
      keepDims: bool
      dtype: dtype = same
      out: output
    dtypes: {self: *floats, ord: fp32}
    result: dtype
    converted: self
    formula: |
      p = ord; axes = dims if dims else None; a = abs(self)
      power = sum(a, axes, keepDims) if p == 1 else sum(a ** p, axes, keepDims) ** (1 / p)
      finite = sqrt(sum(a * a, axes, keepDims)) if p == 2 else sum(a != 0, axes, keepDims) if p == 0 else power
      plain = amax(a, axes, keepDims) if p == inf else amin(a, axes, keepDims) if p == -inf else finite
      plain
    also: *scaled_norm
    values: {ord: *orders}
    products: [950, a3, a2, 310b, 910]

  Var:
    args: {self: tensor, dim: optional ints = -1, unbiased: bool = 1, keepdim: bool, out: output}
    dtypes: *floats
    formula: var(self, dim if dim else None, unbiased, keepdim)
    products: [950, a3, a2, 910]

  VarCorrection:
    args: &corrected {self: tensor, dim: optional ints = -1, correction: int64 = 1, keepdim: bool, out: output}
    dtypes: *floats
    formula: var(self, dim if dim else None, correction, keepdim)
    values: &corrections {correction: [0, 3]}
    kernels:
      name: reduce_var
      outputs: [out, _]
      reads: &with_mean {is_mean_out: true}
      if: not is_mean_out
      set: &statistic {dim: empty, correction: 1, keepdim: false}
    products: *usual

  Std:
    args: *corrected
    dtypes: *floats
    formula: std(self, dim if dim else None, correction, keepdim)
    values: *corrections
    kernels:
      name: reduce_std_v2
      outputs: [out, _]
      reads: *with_mean
      if: not is_mean_out
      set: *statistic
    products: *usual

  VarMean:
    args:
      self: tensor
      dim: optional ints = -1
      correction: int64 = 1
      keepdim: bool
      varOut: output
      meanOut: output
    dtypes: *floats
    formula: |
      varOut = var(self, dim if dim else None, correction, keepdim)
      meanOut = mean(self, dim if dim else None, keepdim)
    values: *corrections
    kernels:
      name: reduce_var
      outputs: [varOut, meanOut]
      reads: *with_mean
      set: *statistic
    products: [950, a3, a2, 910]

  StdMeanCorrection:
    args:
      self: tensor
      dim: optional ints = -1
      correction: int64 = 1
      keepdim: bool
      stdOut: output
      meanOut: output
    dtypes: *floats
    formula: |
      stdOut = std(self, dim if dim else None, correction, keepdim)
      meanOut = mean(self, dim if dim else None, keepdim)
    values: *corrections
    kernels:
      name: reduce_std_v2
      outputs: [stdOut, meanOut]
      reads: *with_mean
      set: *statistic
    products: [950, a3, a2, 910]

  All:
    name: reduce_all
    args: {self: tensor, dim: ints, keepdim: bool, out: output}
    dtypes: {self: *reals, out: [bool, uint8]}
    formula: all(self, dim if dim else None, keepdim)
    kernels:
      name: reduce_all
      inputs: [self, axes]
      reads: &logical {axes: [], keep_dims: false}
      computed: {dim: axes, keepdim: keep_dims}
    products: [950, a3, a2, 310b, 310p, 910]

  Any:
    name: reduce_any
    args: {self: tensor, dim: ints, keepdim: bool, out: output}
    dtypes: *reals
    formula: |
      assert len(dim) > 0    # Its page does not say what an empty list does.
      any(self, dim, keepdim)
    kernels:
      name: reduce_any
      inputs: [self, axes]
      reads: *logical
      computed: {dim: axes, keepdim: keep_dims}
    products: [950, a3, a2, 310b, 310p, 910]

  Equal:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [*reals, uint16, uint32, uint64], out: bool}
    promotes: true
    formula: reshape(all(self == other) if self.shape == other.shape else False, 1)
    kernels: tensor_equal
    products: *usual

  # These four work across the tensors of a list, element by element.
  AddN:
    args: &list {tensors: tensors = 3, out: output}
    dtypes: [int32, int64, *floats]
    formula: sum(tensors, axis=0)
    kernels: add_n
    products: [a3, a2]

  Sum:
    args: *list
    dtypes: [int8, uint8, int32, fp16, fp32]
    formula: sum(tensors, axis=0)
    products: *usual

  MaxN:
    args: *list
    dtypes: [int8, int32, int64, *floats]
    formula: max(tensors, axis=0)
    products: *usual

  MinN:
    args: *list
    dtypes: [int8, int32, int64, *floats]
    formula: min(tensors, axis=0)
    products: *usual
