# Rounding to whole numbers, and casts.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &unsigned [uint16, uint32, uint64]
  - &floats [fp16, bf16, fp32]
  - &ascend [950, a3, a2, 310p, 310b, 910]

operators:
  Ceil:
    args: {self: tensor, out: output}
    dtypes: [*floats, fp64]
    formula: ceil(self)
    in_place: true
    kernels: ceil
    products: [950, a3, a2, 310p, 910]

  Floor:
    args: {self: tensor, out: output}
    dtypes: [*ints, *unsigned, *floats, fp64]
    formula: floor(self)
    in_place: true
    kernels: floor
    products: [950, a3, a2, 910]

  Trunc:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: trunc(self)
    in_place: true
    kernels: trunc
    products: [950, a3, a2, 310p, 910]

  Round:
    args: {self: tensor, out: output}
    dtypes: [int32, int64, *floats, fp64]
    formula: round(self)
    in_place: true
    products: [950, a3, a2, 910]

  RoundDecimals:
    args: {self: tensor, decimals: int64 = 2, out: output}
    dtypes: [int32, int64, *floats, fp64]
    formula: |
      scale = 10.0 ** decimals
      is_whole = abs(self * scale) > 2.0 ** 60
      round(self) if decimals == 0 else where(is_whole, self / scale * scale, round(self * scale) / scale)
    result: same
    values: {decimals: [0, 1, -1]}
    in_place: true
    kernels: {name: round, set: {decimals: 0}}
    products: [950, a3, a2, 910]
    deviations:
      - on: *ascend
        error: inf if decimals != 0 and abs(self * 1.0) > 347000 else 0
        reason: decimals are promised only up to 347000
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(self * 10.0 ** decimals) and isfinite(self * 1.0) else 0
        reason: the scaled value overflows
        example: round_decimals/bf16/1/decimals=2/data=constant(1.695e+38)
      - on: torch-cuda
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: round_decimals/fp16/1/decimals=2/data=constant(0.71484)

  Frac:
    args: {input: tensor, out: output}
    dtypes: [*ints, *floats]
    formula: input - trunc(input)
    in_place: true
    products: [950, a3, a2, 910]

  Cast:
    args: {self: tensor, dtype: dtype = fp16, out: output}
    dtypes: all
    promotes: true
    formula: self
    result: dtype
    kernels: {name: cast, attributes: {dst_type: dtype}}
    products: [950, a3, a2, 310p, 910]

  InplaceCopy:
    args: {self: inout, src: tensor}
    dtypes: all
    promotes: true
    formula: src
    result: same
    products: [950, a3, a2, 310b, 310p, 910]
