# Operators that keep a running result along one axis.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32, fp64]
  - &factors [*ints, uint16, uint32, uint64, *floats]
  - &all [950, a3, a2, 310b, 310p, 910]
  # A long product of other data soon leaves the range of its dtype.
  - &near_one {input: uniform(0.98..1.02)}

operators:
  Cumsum:
    args: {self: tensor, dim: int64 = -1, dtype: dtype = same, out: output}
    dtypes: [*ints, *floats, complex64, complex128]
    result: dtype
    converted: self
    formula: cumsum(self, dim)
    kernels:
      name: cumsum
      inputs: [self, dim]
      attributes: {axis: dim}
      when: {exclusive: false, reverse: false}
    products: *all

  CumsumV2:
    args: {self: tensor, dim: int64 = -1, exclusive: bool, reverse: bool, out: output}
    dtypes: [*ints, *floats, complex64, complex128]
    formula: flip(cumsum(flip(self, dim), dim, exclusive), dim) if reverse else cumsum(self, dim, exclusive)
    kernels:
      name: cumsum
      inputs: [self, dim]
      attributes: {axis: dim}
      set: {exclusive: false, reverse: false}
    products: *all

  Cumprod:
    args: {input: tensor, dim: scalar = -1, dtype: dtype = same, out: output}
    dtypes: {input: *factors, dim: int32}
    result: dtype
    converted: input
    formula: cumprod(input, dim)
    data: *near_one
    values: {dim: [0, 1]}
    products: [a3, a2]

  InplaceCumprod:
    args: {input: inout, dim: scalar = -1}
    dtypes: {input: *factors, dim: int32}
    formula: cumprod(input, dim)
    data: *near_one
    values: {dim: [0, 1]}
    products: [a3, a2]

  Cummax:
    args: &running {self: tensor, dim: int64 = -1, valuesOut: output, indicesOut: output}
    dtypes: &with_indexes {self: [bool, *ints, *floats], indicesOut: [int32, int64]}
    formula: |
      valuesOut = cummax(self, dim)
      indicesOut = argcummax(self, dim)
    products: [a3, a2, 910]

  Cummin:
    args: *running
    dtypes: *with_indexes
    formula: |
      valuesOut = cummin(self, dim)
      indicesOut = argcummin(self, dim)
    products: *all
