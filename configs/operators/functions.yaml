# The functions of a maths library.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &unsigned [uint16, uint32, uint64]
  - &floats [fp16, bf16, fp32]
  - &complex [complex64, complex128]
  - &ascend [950, a3, a2, 310p, 310b, 910]

operators:
  Sqrt:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: sqrt(self)
    data: {self: uniform(0..10)}
    in_place: [*floats, fp64, *complex]
    kernels: sqrt
    products: [950, a3, a2, 910]
    deviations:
      - on: torch-cuda
        dtypes: complex64
        error: &extreme_modulus_64 |
          modulus = hypot(real(self), imag(self))
          inf if isinf(modulus) or 0 < modulus < 2.0 ** -126 else 0
        reason: a modulus overflows, or is subnormal and loses digits
        example: sqrt/complex64/48x48/data=special
      - on: torch-cuda
        dtypes: complex128
        error: &extreme_modulus_128 |
          modulus = hypot(real(self), imag(self))
          inf if isinf(modulus) or 0 < modulus < 2.0 ** -1022 else 0
        reason: a modulus overflows, or is subnormal and loses digits
        example: sqrt/complex128/48x48/data=special

  Rsqrt:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: rsqrt(self)
    data: {self: uniform(0..10)}
    in_place: [*floats, fp64, *complex]
    kernels: rsqrt
    products: [950, a3, a2, 310b, 310p, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: rsqrt/fp16/1/data=constant(1.0342)

  Exp:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, int64, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: exp(self)
    in_place: [*floats, fp64, *complex]
    kernels: {name: exp, when: {base: -1, scale: 1, shift: 0}}
    products: [950, a3, a2]

  Exp2:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: exp2(self)
    in_place: [*floats, fp64]
    kernels: {name: exp, when: {base: 2, scale: 1, shift: 0}}
    products: [950, a3, a2, 310b, 910]

  Expm1:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, int64, *floats], out: [*floats, fp64]}
    promotes: true
    formula: expm1(self)
    in_place: *floats
    kernels: expm1
    products: [950, a3, a2, 310p, 910]

  Log:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: log(self)
    data: {self: uniform(0..10)}
    in_place: [*floats, fp64, *complex]
    kernels: {name: log, when: {base: -1, scale: 1, shift: 0}}
    products: [950, a3, a2]
    deviations:
      - on: torch-cuda
        dtypes: complex64
        error: *extreme_modulus_64
        reason: a modulus overflows, or is subnormal and loses digits
        example: log/complex64/48x48/data=special
      - on: torch-cuda
        dtypes: complex128
        error: *extreme_modulus_128
        reason: a modulus overflows, or is subnormal and loses digits
        example: log/complex128/48x48/data=special

  Log2:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: log2(self)
    data: {self: uniform(0..10)}
    in_place: [*floats, fp64, *complex]
    kernels: {name: log, when: {base: 2, scale: 1, shift: 0}}
    products: [950, a3, a2]
    deviations:
      - on: torch-cuda
        dtypes: complex64
        error: *extreme_modulus_64
        reason: a modulus overflows, or is subnormal and loses digits
        example: log2/complex64/48x48/data=special
      - on: torch-cuda
        dtypes: complex128
        error: *extreme_modulus_128
        reason: a modulus overflows, or is subnormal and loses digits
        example: log2/complex128/48x48/data=special

  Log10:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: log10(self)
    data: {self: uniform(0..10)}
    in_place: [*floats, fp64, *complex]
    kernels: {name: log, when: {base: 10, scale: 1, shift: 0}}
    products: [950, a3, a2]
    lacks: fp64
    deviations:
      - on: torch-cuda
        dtypes: complex64
        error: *extreme_modulus_64
        reason: a modulus overflows, or is subnormal and loses digits
        example: log10/complex64/48x48/data=special
      - on: torch-cuda
        dtypes: complex128
        error: *extreme_modulus_128
        reason: a modulus overflows, or is subnormal and loses digits
        example: log10/complex128/48x48/data=special

  Log1p:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: log1p(self)
    data: {self: uniform(-1..9)}
    in_place: [*floats, fp64]
    kernels: log1p
    products: [950, a3, a2, 310p, 910]

  LogAddExp:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints, *unsigned, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: logaddexp(self, other)
    products: [950, a3, a2, 310p, 910]
    lacks: fp64

  LogAddExp2:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints, *unsigned, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: logaddexp2(self, other)
    products: [950, a3, a2, 310p, 910]
    lacks: fp64

  XLogYTensor:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats], out: *floats}
    promotes: true
    formula: xlogy(self, other)
    data: {other: uniform(0..10)}
    in_place: *floats
    products: [a3, a2, 310p, 910]
    lacks: {a2: [bool, *ints, bf16]}
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: x_log_y_tensor/fp16/1/data=constant(-1.875)/other.data=constant(0.34644)

  XLogYScalarOther:
    args: {self: tensor, other: scalar = 3, out: output}
    dtypes: {self: [bool, *ints, *floats], out: *floats}
    promotes: true
    formula: xlogy(self, other)
    in_place: *floats
    products: [a3, a2, 910]
    lacks: {a2: [bool, *ints, bf16]}
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: x_log_y_scalar_other/fp16/1/other=3/data=constant(3)

  XLogYScalarSelf:
    args: {self: scalar = 3, other: tensor, out: output}
    dtypes: {other: [bool, *ints, *floats], out: *floats}
    promotes: true
    formula: xlogy(self, other)
    data: {other: uniform(0..10)}
    values: {self: [0, -0.37]}
    products: [a3, a2, 310p, 910]
    lacks: {a2: [bool, *ints, bf16]}
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: x_log_y_scalar_self/fp16/1/self=3/data=constant(2.9492)

  Xlog1py:
    args: {x: tensor, y: tensor, z: output}
    dtypes: *floats
    formula: xlog1py(x, y)
    data: {y: uniform(-1..9)}
    products: [950]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: xlog1py/fp16/1/data=constant(-0.21228)/y.data=constant(-0.12378)

  Sin:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: sin(self)
    in_place: *floats
    kernels: sin
    products: [950, a3, a2, 310b, 310p, 910]
    deviations:
      - on: [a2, a3]
        error: inf if abs(self * 1.0) > 1e7 else 0
        reason: the angle is promised only up to 1e7

  Cos:
    args: {input: tensor, out: output}
    dtypes: {input: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: cos(input)
    in_place: [*floats, fp64, *complex]
    kernels: cos
    products: [a3, a2, 310b, 310p, 910]
    deviations:
      - on: [a2, a3]
        error: inf if abs(input * 1.0) > 1e7 else 0
        reason: the angle is promised only up to 1e7

  Tan:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: tan(self)
    in_place: [*floats, fp64, *complex]
    products: [a3, a2, 310p, 910]
    deviations:
      - on: [a2, a3]
        error: inf if abs(self * 1.0) > 65504 else 0
        reason: the angle is promised only up to 65504

  Asin:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: asin(self)
    data: {self: uniform(-1..1)}
    in_place: [*floats, fp64]
    kernels: asin
    products: [950, a3, a2, 310p, 910]
    lacks: {a2: bf16}

  Acos:
    args: {input: tensor, out: output}
    dtypes: {input: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: acos(input)
    data: {input: uniform(-1..1)}
    in_place: [*floats, fp64]
    kernels: acos
    products: [a3, a2, 310p, 910]
    lacks: {a2: bf16}

  Atan:
    args: {input: tensor, out: output}
    dtypes: {input: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: atan(input)
    in_place: [*floats, fp64]
    kernels: atan
    products: [950, a3, a2, 310p, 910]

  Atan2:
    args: {self: tensor, other: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: atan2(self, other)
    in_place: true
    products: [950, a3, a2, 310p, 910]

  Sinh:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats, fp64, *complex], out: [*floats, fp64, *complex]}
    promotes: true
    formula: sinh(self)
    in_place: [*floats, fp64, *complex]
    products: [a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(exp(abs(self * 1.0))) and isfinite(exp(abs(self * 1.0) - 1)) else 0
        reason: it overflows where exp(x) does, which is too early
        example: sinh/fp32/64/data=constant(-89)

  Cosh:
    args: {self: tensor, out: output}
    dtypes: [*floats, fp64]
    formula: cosh(self)
    in_place: true
    products: [a3, a2, 310p, 910]
    lacks: {a2: bf16}
    deviations:
      - on: torch
        dtypes: [bf16, fp32, fp64]
        error: inf if isinf(exp(abs(self * 1.0))) and isfinite(exp(abs(self * 1.0) - 1)) else 0
        reason: it overflows where exp(x) does, which is too early
        example: cosh/fp32/64/data=constant(89.3682098)

  Tanh:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats], out: *floats}
    promotes: true
    formula: tanh(self)
    in_place: *floats
    kernels: tanh
    products: [950, a3, a2, 910]

  Asinh:
    args: {input: tensor, out: output}
    dtypes: {input: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: asinh(input)
    in_place: [*floats, fp64]
    products: [a3, a2, 310p, 910]
    lacks: {a2: bf16}

  Acosh:
    args: {self: tensor, out: output}
    dtypes: [*floats, fp64]
    formula: acosh(self)
    data: {self: uniform(1..10)}
    in_place: true
    products: [a3, a2, 310p, 910]
    lacks: {a2: bf16}

  Atanh:
    args: {input: tensor, out: output}
    dtypes: {input: [bool, *ints, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: atanh(input)
    data: {input: uniform(-1..1)}
    in_place: [*floats, fp64]
    kernels: atanh
    products: [a3, a2, 310p, 910]
    lacks: {a2: bf16}

  Erf:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, int64, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: erf(self)
    in_place: [*floats, fp64]
    kernels: erf
    products: [950, a3, a2, 910]
    lacks: {a2: bf16}
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        error: 5e-7
        reason: a small result has only an absolute bound
        example: erf/fp16/1/data=constant(-0.00015581)

  Erfc:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, int64, *floats, fp64], out: [*floats, fp64]}
    promotes: true
    formula: erfc(self)
    in_place: [*floats, fp64]
    kernels: erfc
    products: [950, a3, a2, 310p, 910]
    lacks: {a2: bf16}

  Erfinv:
    args: {self: tensor, out: output}
    dtypes: {self: [bool, *ints, *floats], out: *floats}
    promotes: true
    formula: erfinv(self)
    data: {self: uniform(-1..1)}
    in_place: *floats
    products: [950, a3, a2, 910]

  Lgamma:
    args: {self: tensor, out: output}
    dtypes: [fp16, fp32, fp64]
    formula: lgamma(self)
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        error: inf if self < 0 else 0
        reason: its page takes the gamma function of |x|
      - on: torch
        dtypes: fp32
        error: inf if 4e36 < self < 4.1e36 else 0
        reason: it overflows just before the result does
        example: lgamma/fp32/1/data=constant(4.06846629e+36)
      - on: torch-cuda
        dtypes: fp32
        error: (lgamma(1 - self) + 2) * 2.0 ** -22 if -12 < self < -2 else 0
        reason: it loses digits between its negative poles
        example: lgamma/fp32/1/data=constant(-4.99883509)

  Digamma:
    args: {self: tensor, out: output}
    dtypes: [fp16, fp32, fp64]
    formula: digamma(self)
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        error: inf if self < 0 else 0
        reason: its page takes the gamma function of |x|
      - on: torch
        dtypes: fp32
        error: 2e-6 * (1 + abs(out))
        reason: it is off by up to 16 ULP of the result, or of 1
        example: digamma/fp32/1/data=constant(0.290019602)
      - on: torch
        dtypes: fp64
        error: 2e-15 * (log(2 + abs(self)) + (out ** 2 if self < 0 else abs(out)) + 2)
        reason: it loses digits near its poles and its zeros
        example: digamma/fp64/1/data=constant(-1.9968677615902506)

  # Libraries differ on the angle of -0.
  AngleV2:
    args: {x: tensor, out: output}
    dtypes: {x: [bool, *ints, *floats, complex64], out: *floats}
    promotes: true
    formula: where(x == 0, 0, atan2(imag(x), real(x)))
    also: atan2(imag(x), real(x))
    products: [950, a3, a2]

  Real:
    args: {self: tensor, out: output}
    dtypes: {self: [fp16, fp32, *complex], out: [fp16, fp32, fp64]}
    promotes: true
    formula: real(self)
    products: [a3, a2, 910]

  Complex:
    args: {real: tensor, imag: tensor, out: output}
    dtypes: {real: [fp32, fp64], out: *complex}
    promotes: true
    formula: complex(real, imag)
    products: [950, a3, a2, 310p, 910]

  Polar:
    args: {input: tensor, angle: tensor, out: output}
    dtypes: fp32
    formula: complex(input * cos(angle), input * sin(angle))
    products: [950, a3, a2, 310p]
