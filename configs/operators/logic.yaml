# Logic, bits, and tests of values.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &unsigned [uint16, uint32, uint64]
  - &floats [fp16, bf16, fp32]
  - &complex [complex64, complex128]

operators:
  BitwiseAndTensor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints, uint16], out: [bool, *ints, *unsigned]}
    promotes: true
    formula: self & other
    data: {self: decades, other: decades}
    in_place: {products: [950, a3, a2, 910]}
    kernels: bitwise_and
    products: [950, a3, a2, 310p, 910]

  BitwiseAndScalar:
    args: {self: tensor, other: scalar = 1, out: output}
    dtypes: {self: [bool, *ints, uint16], out: [bool, *ints, uint16, *floats, fp64]}
    promotes: true
    formula: self & other
    data: {self: decades}
    values: {other: [0, 90, -3]}
    in_place: {products: [950, a3, a2, 910]}
    products: [950, a3, a2, 310p, 910]

  BitwiseOrTensor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *unsigned]
    promotes: true
    formula: self | other
    data: {self: decades, other: decades}
    in_place: true
    kernels: bitwise_or
    products: [950, a3, a2, 310p, 910]

  BitwiseOrScalar:
    args: {self: tensor, other: scalar = 1, out: output}
    dtypes: {self: [bool, *ints, uint16], out: [bool, *ints, uint16, *floats, fp64]}
    promotes: true
    formula: self | other
    data: {self: decades}
    values: {other: [0, 90, -3]}
    in_place: true
    products: [950, a3, a2, 310p, 910]

  BitwiseXorTensor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints], out: [bool, *ints, *floats, fp64]}
    promotes: true
    formula: self ^ other
    data: {self: decades, other: decades}
    in_place: true
    kernels: bitwise_xor
    products: [950, a3, a2, 310p, 910]

  BitwiseXorScalar:
    args: {self: tensor, other: scalar = 1, out: output}
    dtypes: {self: [bool, *ints], out: [bool, *ints, *floats, fp64]}
    promotes: true
    formula: self ^ other
    data: {self: decades}
    values: {other: [0, 90, -3]}
    in_place: true
    products: [950, a3, a2, 310p, 910]

  BitwiseAndTensorOut:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, uint16]
    promotes: true
    formula: self & other
    data: {self: decades, other: decades}
    in_place: true
    products: [950]

  BitwiseNot:
    args: {self: tensor, out: output}
    dtypes: [bool, *ints]
    formula: '~self'
    data: {self: decades}
    kernels: invert
    products: [950, a3, a2, 310p, 910]

  LeftShift:
    args: {self: tensor, shiftBits: tensor, out: output}
    dtypes: [*ints, *unsigned]
    promotes: true
    formula: self << shiftBits
    data: {shiftBits: uniform(0..7)}
    products: [950, a3, a2]

  LeftShifts:
    args: {self: tensor, shiftBits: scalar = 2, out: output}
    dtypes: [*ints, *unsigned]
    promotes: true
    formula: self << shiftBits
    values: {shiftBits: [0, 7]}
    products: [950, a3, a2]

  RightShift:
    args: {input: tensor, shiftBits: tensor, out: output}
    dtypes: [*ints, *unsigned]
    promotes: true
    formula: input >> shiftBits
    data: {shiftBits: uniform(0..7)}
    kernels: {name: right_shift, attributes: {y: shiftBits}}
    products: [950, a3, a2]

  LogicalAnd:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: logical_and(self, other)
    data: {self: uniform(-5..5)+plant(0), other: uniform(-5..5)+plant(0)}
    in_place: true
    kernels: logical_and
    products: [950, a3, a2, 310p, 910]

  LogicalOr:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: logical_or(self, other)
    data: {self: uniform(-5..5)+plant(0), other: uniform(-5..5)+plant(0)}
    in_place: true
    kernels: logical_or
    products: [950, a3, a2, 310p, 910]

  LogicalXor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: logical_xor(self, other)
    data: {self: uniform(-5..5)+plant(0), other: uniform(-5..5)+plant(0)}
    products: [950, a3, a2, 310p, 910]

  LogicalNot:
    args: {self: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64]
    promotes: true
    formula: not self
    data: {self: uniform(-5..5)+plant(0)}
    in_place: true
    kernels: logical_not
    products: [950, a3, a2, 310p, 910]

  IsFinite:
    args: {self: tensor, out: output}
    dtypes: [*floats, fp64]
    formula: isfinite(self)
    data: {self: special}
    kernels: is_finite
    products: [950, a3, a2, 910]

  IsInf:
    args: {x: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64]
    formula: isinf(x * 1.0)
    data: {x: special}
    kernels: is_inf
    products: [950, a3, a2, 310p]

  IsPosInf:
    args: {self: tensor, out: output}
    dtypes: [*floats, fp64]
    formula: self == inf
    data: {self: special}
    kernels: is_pos_inf
    products: [950, a3, a2, 310p]

  IsNegInf:
    args: {self: tensor, out: output}
    dtypes: [*floats, fp64]
    formula: self == -inf
    data: {self: special}
    kernels: is_neg_inf
    products: [950, a3, a2, 310p]

  Signbit:
    args: {self: tensor, out: output}
    dtypes: [bool, *ints, *unsigned, *floats, fp64]
    formula: signbit(self)
    kernels: signbit
    products: [950, a3, a2, 910]

  IsClose:
    args:
      self: tensor
      other: tensor
      rtol: double = 0.1
      atol: double = 0.5
      equalNan: bool = false
      out: output
    dtypes: [bool, *ints, *floats, fp64]
    formula: |
      distance = abs(self * 1.0 - other)
      is_near = isfinite(distance) and distance <= atol + rtol * abs(other * 1.0)
      self == other or is_near or (equalNan and isnan(self) and isnan(other))
    values: {rtol: [1e-5], atol: [1e-8]}
    kernels: {name: is_close, set: {rtol: 1e-5, atol: 1e-8, equalNan: false}}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: is_close/fp16/1/rtol=0.1/atol=0.5/equalNan=0/data=constant(-0.5)/other.data=constant(5.9605e-08)
