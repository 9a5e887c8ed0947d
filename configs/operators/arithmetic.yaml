# Sums, products, quotients and powers.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &unsigned [uint16, uint32, uint64]
  - &floats [fp16, bf16, fp32]
  - &complex [complex64, complex128]
  - &ascend [950, a3, a2, 310p, 310b, 910]

operators:
  Add:
    args: {self: tensor, other: tensor, alpha: scalar = 1, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self + alpha * other
    converted: alpha
    values: {alpha: [2, -0.37]}
    in_place: true
    kernels: [{name: add, set: {alpha: 1}}, axpy, axpy_v2]
    products: [950, a3, a2, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: add/fp16/1/alpha=-0.37/data=constant(0.55908)/other.data=constant(1.373)

  Adds:
    args: {self: tensor, other: scalar = 3, alpha: scalar = 1, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self + alpha * other
    converted: alpha
    values: {other: [-3, 0.37], alpha: [2, -0.37]}
    in_place: {dtypes: [bool, *ints, *floats, fp64], products: [950, a3, a2, 910]}
    kernels: {name: adds, attributes: {value: other}, set: {alpha: 1}}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: adds/bf16/1/other=3/alpha=-0.37/data=constant(0.6484)

  AddV3:
    args: {self: scalar = 3, other: tensor, alpha: scalar = 1, out: output}
    dtypes: [int8, int32, *floats]
    promotes: true
    formula: self + alpha * other
    converted: alpha
    values: {self: [0.37], alpha: [2, -0.37]}
    in_place: true
    products: [950]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: add_v3/fp16/1/self=3/alpha=-0.37/data=constant(-4.9453)

  AddRelu:
    args: {self: tensor, other: tensor, alpha: scalar = 1, out: output}
    dtypes: [*ints, *floats]
    promotes: true
    formula: relu(self + alpha * other)
    converted: alpha
    values: {alpha: [2, -0.37]}
    in_place: true
    products: [950, a3, a2, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: add_relu/fp16/1/alpha=-0.37/data=constant(0.55908)/other.data=constant(1.373)

  Sub:
    args: {self: tensor, other: tensor, alpha: scalar = 1, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self - alpha * other
    converted: alpha
    values: {alpha: [2, -0.37]}
    in_place: true
    kernels: {name: sub, set: {alpha: 1}}
    products: [950, a3, a2, 310b, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: sub/fp16/1/alpha=-0.37/data=constant(0.5791)/other.data=constant(-1.5898)

  Subs:
    args: {self: tensor, other: scalar = 3, alpha: scalar = 1, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self - alpha * other
    converted: alpha
    values: {other: [-3, 0.37], alpha: [2, -0.37]}
    in_place: true
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: subs/bf16/1/other=3/alpha=-0.37/data=constant(-1.211)

  Rsub:
    args: {self: tensor, other: tensor, alpha: scalar = 1, out: output}
    dtypes: [*ints, *floats, fp64, *complex]
    promotes: true
    formula: other - alpha * self
    converted: alpha
    values: {alpha: [2, -0.37]}
    products: [950, a3, a2, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: rsub/fp16/1/alpha=-0.37/data=constant(-4.3945)/other.data=constant(1.3828)

  Rsubs:
    args: {self: tensor, other: scalar = 3, alpha: scalar = 1, out: output}
    dtypes: [*ints, *floats, fp64, *complex]
    promotes: true
    formula: other - alpha * self
    converted: alpha
    values: {other: [-3, 0.37], alpha: [2, -0.37]}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: past the last whole vector, the product is rounded to 16 bits
        example: rsubs/bf16/1/other=3/alpha=-0.37/data=constant(-2.562)

  Mul:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self * other
    in_place: true
    kernels: mul
    products: [950, a3, a2, 310p, 910]

  Muls:
    args: {self: tensor, other: scalar = 3, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self * other
    values: {other: [-28, 0.37]}
    in_place: true
    kernels: {name: muls, attributes: {value: other}}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        dtypes: [int32, int64]
        error: abs(out) * 2.0 ** -23 if abs(out) > 2.0 ** 24 else 0
        reason: large integers lose bits

  Addcmul:
    args: {self: tensor, tensor1: tensor, tensor2: tensor, value: scalar = 2, out: output}
    dtypes: [int8, uint8, int32, int64, *floats, fp64]
    promotes: true
    formula: self + value * tensor1 * tensor2
    also: self + value * (tensor1 * tensor2)
    converted: value
    in_place: true
    kernels: {name: addcmul, attributes: {input_data: self, x1: tensor1, x2: tensor2}}
    products: [950, a3, a2, 910]

  Addcdiv:
    args: {self: tensor, tensor1: tensor, tensor2: tensor, value: scalar = 2, out: output}
    dtypes: [int64, *floats, fp64]
    formula: self + value * tensor1 / tensor2
    also: self + value * (tensor1 / tensor2)
    converted: value
    result: promoted
    in_place: true
    kernels: {name: addcdiv, attributes: {input_data: self, x1: tensor1, x2: tensor2}}
    products: [950, a3, a2, 910]

  MaskedScale:
    args: {self: tensor, mask: tensor, scale: float = 1.25, out: output}
    dtypes: {self: *floats, mask: [int8, uint8, fp16, fp32]}
    formula: self * mask * scale
    result: same
    kernels: {name: masked_scale, attributes: {value: scale}}
    broadcasts: false
    products: [950]

  Scale:
    args:
      x: tensor
      scale: tensor
      bias: optional tensor
      axis: int64 = 1
      numAxes: int64 = 1
      scaleFromBlob: bool = true
      y: output
    dtypes: *floats
    formula: x * scale + (0 if bias is None else bias)
    values: {axis: [0]}
    align: {scale: axis, bias: axis}
    products: [950, a3, a2, 310p]

  Div:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self / other
    in_place: true
    kernels: [real_div, div]
    products: [950, a3, a2, 310b, 910]

  Divs:
    args: {self: tensor, other: scalar = 3, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self / other
    values: {other: [-28, 0.37]}
    in_place: true
    products: [950, a3, a2, 910]

  DivMod:
    args: {self: tensor, other: tensor, mode: int32 = 0, out: output}
    dtypes: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self / other if mode == 0 else trunc_divide(self, other) if mode == 1 else self // other
    values: {mode: [1, 2]}
    in_place: [bool, *ints, fp16, fp32, fp64, *complex]
    kernels: {name: truncate_div, set: {mode: 1}}
    products: [950, a3, a2, 910]
    deviations:
      - on: *ascend
        dtypes: [fp16, bf16]
        error: 0 if mode == 0 else abs(out) * 2.0 ** -7 + 1
        reason: a 16-bit quotient is rounded before it is cut
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: a 16-bit quotient is rounded before it is cut
        example: div_mod/fp16/64/args.mode=1/data=constant(-2.8438)/other.data=constant(0.012001)

  DivMods:
    args: {self: tensor, other: scalar = 28, mode: int32 = 0, out: output}
    dtypes:
      self: [bool, *ints, *floats, fp64, *complex]
      out: [bool, *ints, *floats, fp64, *complex]
    promotes: true
    formula: self / other if mode == 0 else trunc_divide(self, other) if mode == 1 else self // other
    values: {other: [0.37], mode: [1, 2]}
    in_place: true
    products: [950, a3, a2, 910]
    lacks: bf16
    deviations:
      - on: *ascend
        dtypes: [fp16, bf16]
        error: 0 if mode == 0 else abs(out) * 2.0 ** -7 + 1
        reason: a 16-bit quotient is rounded before it is cut
      - on: torch-cuda
        dtypes: [fp16, bf16, fp32, fp64]
        error: 1 if mode == 1 and self != 0 and fmod(self, other) == 0 else 0
        reason: it multiplies by the reciprocal, so a whole quotient may be cut to the one before
        example: div_mods/fp32/1/other=41/args.mode=1/data=constant(41)
      - on: torch-cuda
        dtypes: fp32
        error: abs(out) * 2.0 ** -22 + 1 if mode != 0 and abs(out) >= 2.0 ** 21 else 0
        reason: it multiplies by the reciprocal, so a large whole quotient is inexact
        example: div_mods/fp32/1/other=28/args.mode=1/data=constant(1.25422872e+23)
      - on: torch-cuda
        dtypes: [fp16, bf16]
        native: true
        reason: a 16-bit quotient is rounded before it is corrected
        example: div_mods/bf16/1/other=28/args.mode=2/data=constant(-14144)

  FloorDivide:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64], out: [*ints, *floats, fp64, *complex]}
    promotes: true
    formula: self // other
    in_place: true
    kernels: floor_div
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        dtypes: [fp16, bf16]
        error: abs(out) * 2.0 ** -7 + 1
        reason: a 16-bit quotient is rounded before it is cut
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: a 16-bit quotient is rounded before it is cut
        example: floor_divide/fp16/64/data=constant(2.4844)/other.data=constant(-0.00042152)

  FloorDivides:
    args: {self: tensor, other: scalar = 28, out: output}
    dtypes: [bool, *ints, *floats, fp64]
    promotes: true
    formula: self // other
    values: {other: [-3, 0.37]}
    in_place: true
    products: [950, a3, a2, 910]
    deviations:
      - on: *ascend
        dtypes: [fp16, bf16]
        error: abs(out) * 2.0 ** -7 + 1
        reason: a 16-bit quotient is rounded before it is cut
      - on: torch-cuda
        dtypes: fp32
        error: abs(out) * 2.0 ** -22 + 1 if abs(out) >= 2.0 ** 21 else 0
        reason: it multiplies by the reciprocal, so a large whole quotient is inexact
        example: floor_divides/fp32/1/other=28/data=constant(3.71276784e+37)
      - on: torch-cuda
        dtypes: [fp16, bf16]
        native: true
        reason: a 16-bit quotient is rounded before it is corrected
        example: floor_divides/bf16/1/other=28/data=constant(-14144)

  FmodTensor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [int8, uint8, int32, int64, *floats, fp64]
    promotes: true
    formula: fmod(self, other)
    in_place: true
    kernels: [mod, truncate_mod]
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(self / other) and isfinite(self * 1.0) and other != 0 else 0
        reason: the result is NaN where the quotient overflows
        example: fmod_tensor/bf16/64/data=constant(-3.39e+38)/other.data=constant(1.175e-38)

  FmodScalar:
    args: {self: tensor, other: scalar = 2, out: output}
    dtypes: [int8, uint8, int32, int64, *floats, fp64]
    promotes: true
    formula: fmod(self, other)
    values: {other: [-28, 0.37]}
    in_place: true
    products: [950, a3, a2, 910]
    deviations:
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(self / other) and isfinite(self * 1.0) and other != 0 else 0
        reason: the result is NaN where the quotient overflows
        example: fmod_scalar/bf16/64/other=0.37/data=constant(3.39e+38)

  RemainderTensorTensor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [int32, int64, *floats, fp64], out: [*ints, *floats, fp64, *complex]}
    promotes: true
    formula: self % other
    in_place: true
    kernels: floor_mod
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        dtypes: int32
        error: inf if maximum(abs(self * 1.0), abs(other * 1.0)) > 2.0 ** 24 else 0
        reason: int32 is exact only up to 2^24
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(self / other) and isfinite(self * 1.0) and other != 0 else 0
        reason: the result is NaN where the quotient overflows
        example: remainder_tensor_tensor/bf16/64/data=constant(-3.39e+38)/other.data=constant(1.175e-38)

  RemainderTensorScalar:
    args: {self: tensor, other: scalar = 2, out: output}
    dtypes: {self: [int32, int64, *floats, fp64], out: [*ints, *floats, fp64, *complex]}
    promotes: true
    formula: self % other
    values: {other: [-28, 0.37]}
    in_place: true
    products: [950, a3, a2, 910]
    deviations:
      - on: *ascend
        dtypes: int32
        error: inf if maximum(abs(self * 1.0), abs(other * 1.0)) > 2.0 ** 24 else 0
        reason: int32 is exact only up to 2^24
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(self / other) and isfinite(self * 1.0) and other != 0 else 0
        reason: the result is NaN where the quotient overflows
        example: remainder_tensor_scalar/bf16/64/other=0.37/data=constant(3.39e+38)

  RemainderScalarTensor:
    args: {self: scalar = 17, other: tensor, out: output}
    dtypes: [int32, int64, *floats, fp64]
    promotes: true
    formula: self % other
    products: [950, a3, a2, 910]
    deviations:
      - on: *ascend
        dtypes: int32
        error: inf if maximum(abs(self * 1.0), abs(other * 1.0)) > 2.0 ** 24 else 0
        reason: int32 is exact only up to 2^24
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(self / other) and isfinite(self * 1.0) and other != 0 else 0
        reason: the result is NaN where the quotient overflows
        example: remainder_scalar_tensor/bf16/64/self=17/data=constant(9.184e-41)

  Gcd:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: *ints, out: [*ints, *unsigned]}
    promotes: true
    formula: gcd(self, other)
    data: {self: uniform(-100..100)}
    kernels: gcd
    products: [950, a3, a2, 310p, 910]

  Neg:
    args: {self: tensor, out: output}
    dtypes: [int8, int32, int64, *floats, fp64, *complex]
    formula: -self
    in_place: true
    kernels: neg
    products: [950, a3, a2, 310b, 910]

  Abs:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, complex64], out: [bool, *ints, *floats, fp64]}
    promotes: true
    formula: abs(self)
    kernels: abs
    products: [950, a3, a2, 310p, 910]

  # NaN gives 0 in PyTorch, and NaN in NumPy.
  Sign:
    args: {self: tensor, result: output}
    dtypes: [bool, int32, int64, *floats, fp64, *complex]
    formula: where(self != self, 0, sign(self))
    also: sign(self)
    kernels: sign
    products: [950, a3, a2]

  Reciprocal:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: 1 / self
    in_place: [*floats, fp64, *complex]
    products: [950, a3, a2, 310p, 910]

  Square:
    args: {self: tensor, out: output}
    dtypes: [int32, int64, *floats]
    formula: self * self
    kernels: square
    products: [950]

  # A huge integer exponent can time out on Ascend.
  PowTensorTensor:
    args: {self: tensor, exponent: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: all}
    promotes: true
    formula: self ** exponent
    domain: {exponent: -8..40}
    data: {self: uniform(-1..5)}
    in_place: [*ints, *floats, fp64, *complex]
    kernels: {name: pow, attributes: {x2: exponent}}
    products: [950, a3, a2, 310b, 310p, 910]
    deviations:
      - on: torch-cuda
        dtypes: complex64
        error: |
          modulus = hypot(real(self), imag(self))
          inf if isinf(modulus) or 0 < modulus < 2.0 ** -126 else 0
        reason: a modulus overflows, or is subnormal and loses digits
        example: pow_tensor_tensor/complex64/48x48/data=encodings/exponent.data=decades(-8..40)
      - on: torch-cuda
        dtypes: complex128
        error: |
          modulus = hypot(real(self), imag(self))
          inf if isinf(modulus) or 0 < modulus < 2.0 ** -1022 else 0
        reason: a modulus overflows, or is subnormal and loses digits
        example: pow_tensor_tensor/complex128/48x48/data=encodings/exponent.data=decades(-8..40)

  PowTensorScalar:
    args: {self: tensor, exponent: scalar = 2, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: all}
    promotes: true
    formula: self ** exponent
    values: {exponent: [0, 3, 5, -1, -2, 0.5, -0.5, 1.7]}
    in_place: [*ints, *floats, fp64, *complex]
    products: [950, a3, a2, 310b, 310p, 910]
    deviations:
      - on: torch
        dtypes: bf16
        native: true
        reason: each step is rounded to 16 bits
        example: pow_tensor_scalar/bf16/1/exponent=3/data=constant(1.422)
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: abs(out) if exponent == -2 and isinf(self * self) else 0
        reason: a power of -2 is 0 where the square overflows
        example: pow_tensor_scalar/fp32/1/exponent=-2/data=constant(-2.03477227e+19)
      - on: torch
        dtypes: *complex
        error: inf if real(exponent) < 0 and not 1e-18 <= abs(self) <= 1e18 else 0
        reason: a negative power overflows on the way
        example: pow_tensor_scalar/complex64/64/exponent=-1/data=constant(2e+38)
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if abs(exponent) == 0.5 and signbit(self) and (self == 0 or self == -inf) else 0
        reason: a power of 0.5 or -0.5 is a root, which differs at -0 and -inf
        example: pow_tensor_scalar/bf16/1/exponent=0.5/data=constant(-inf)
      - on: torch-cuda
        dtypes: fp16
        native: true
        reason: each step is rounded to 16 bits
        example: pow_tensor_scalar/fp16/1/exponent=3/data=constant(0.1969)
      - on: torch-cuda
        dtypes: fp16
        error: abs(out) if exponent == -2 and abs(self) >= 256 else 0
        reason: a power of -2 is 0 where the square overflows
        example: pow_tensor_scalar/fp16/1/exponent=-2/data=constant(260.75)
      - on: torch-cuda
        dtypes: fp16
        error: inf if abs(exponent) == 0.5 and signbit(self) and (self == 0 or self == -inf) else 0
        reason: a power of 0.5 or -0.5 is a root, which differs at -0 and -inf
        example: pow_tensor_scalar/fp16/1/exponent=0.5/data=constant(-inf)
      - on: torch-cuda
        dtypes: complex64
        error: |
          modulus = hypot(real(self), imag(self))
          inf if real(exponent) == 0.5 and (isinf(modulus) or 0 < modulus < 2.0 ** -126) else 0
        reason: a modulus overflows, or is subnormal and loses digits
        example: pow_tensor_scalar/complex64/48x48/exponent=0.5/data=special
      - on: torch-cuda
        dtypes: complex128
        error: |
          modulus = hypot(real(self), imag(self))
          inf if real(exponent) == 0.5 and (isinf(modulus) or 0 < modulus < 2.0 ** -1022) else 0
        reason: a modulus overflows, or is subnormal and loses digits
        example: pow_tensor_scalar/complex128/48x48/exponent=0.5/data=special

  PowScalarTensor:
    args: {self: scalar = 2, exponent: tensor, out: output}
    dtypes:
      exponent: [*ints, *floats, fp64, *complex]
      out: [*ints, *unsigned, *floats, fp64, *complex]
    promotes: true
    formula: self ** exponent
    domain: {exponent: -8..40}
    values: {self: [1, -3, 0.37]}
    products: [950, a3, a2, 310b, 310p, 910]
