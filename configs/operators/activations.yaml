# Activation functions.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32]
  - &complex [complex64, complex128]
  - &ascend [950, a3, a2, 310p, 310b, 910]

operators:
  Relu:
    args: {self: tensor, out: output}
    dtypes: [int8, int32, int64, *floats]
    formula: relu(self)
    in_place: [int8, uint8, int32, int64, *floats]
    kernels: relu
    products: [950, a3, a2, 910]

  SquaredRelu:
    args: {input: tensor, out: output}
    dtypes: *floats
    formula: relu(input) ** 2
    products: [950, a3, a2]

  LeakyRelu:
    args: {self: tensor, negativeSlope: scalar = 0.01, out: output}
    dtypes: *floats
    formula: where(self > 0, self, self * negativeSlope)
    in_place: [*floats, fp64]
    kernels: {name: leaky_relu, set: {negativeSlope: 0}}
    products: [950, a3, a2, 910]

  Prelu:
    args: {self: tensor, weight: tensor, out: output}
    dtypes: *floats
    formula: where(self > 0, self, self * weight)
    align: {weight: 1}
    products: [950, a3, a2, 310p, 910]

  Elu:
    args: {self: tensor, alpha: scalar = 1, scale: scalar = 1, inputScale: scalar = 1, out: output}
    dtypes: *floats
    formula: where(self > 0, self * scale, alpha * scale * expm1(self * inputScale))
    in_place: [*floats, fp64]
    kernels: {name: elu, set: {alpha: 1, scale: 1, inputScale: 1}}
    products: [950, a3, a2, 310p, 910]

  Celu:
    args: {self: tensor, alpha: scalar = 1, out: output}
    dtypes: *floats
    formula: where(self > 0, self, alpha * expm1(self / alpha))
    in_place: true
    products: [950, a3, a2, 910]

  Selu:
    args: {self: tensor, out: output}
    dtypes: [int8, int32, *floats]
    formula: where(self > 0, 1.0507009873554805 * self, 1.7580993408473766 * expm1(self))
    result: same
    in_place: true
    products: [a3, a2, 910]

  # This is the tanh form. GeluV2 has the erf form too.
  Gelu:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: 0.5 * self * (1 + tanh(0.7978845608028654 * (self + 0.044715 * self ** 3)))
    kernels: gelu
    products: [950, a3, a2, 310p, 910]

  GeluV2:
    args: {x: tensor, approximate: int64 = 0, y: output}
    dtypes: *floats
    formula: |
      by_tanh = tanh(0.7978845608028654 * (x + 0.044715 * x ** 3))
      0.5 * x * (1 + (erf(x * 0.7071067811865476) if approximate == 0 else by_tanh))
    values: {approximate: [1]}
    kernels:
      - {name: gelu_v2, when: {approximate: none}, set: {approximate: 0}}
      - {name: gelu_v2, when: {approximate: tanh}, set: {approximate: 1}}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: *floats
        error: 0 if approximate == 1 else where(abs(x) > 1e38, inf, 4e-7 * abs(x) + 1.2e-38)
        reason: the erf form has only an absolute bound, and flushes or overflows at the ends of the range
        example: gelu_v2/fp32/64/approximate=0/data=constant(-0.0483768806)

  FastGelu:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: self * sigmoid(1.702 * self)
    kernels: fast_gelu
    products: [950, a3, a2]

  Sigmoid:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: sigmoid(self)
    in_place: [*floats, fp64, *complex]
    kernels: sigmoid
    products: [950, a3, a2, 310p, 910]

  LogSigmoid:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: -softplus(-self)
    kernels: log_sigmoid
    products: [950, a3, a2, 910]

  LogSigmoidForward:
    args: {self: tensor, out: output, buffer: scratch}
    dtypes: *floats
    formula: -softplus(-self)
    products: [950, a3, a2, 310p, 910]

  # A negative eps stands for none.
  Logit:
    args: {input: tensor, eps: double = -1, out: output}
    dtypes: *floats
    formula: |
      p = input if eps < 0 else clip(input, eps, 1 - eps)
      log(p / (1 - p))
    data: {input: uniform(0..1)}
    values: {eps: [1e-6, 0.1]}
    products: [950, a3, a2]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: logit/fp16/1/eps=-1/data=constant(0.49878)

  Silu:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: self * sigmoid(self)
    products: [950, a3, a2, 310p, 910]

  Swish:
    args: {self: tensor, betaOptional: optional scalar = 1.5, out: output}
    dtypes: *floats
    formula: self * sigmoid(self if betaOptional is None else betaOptional * self)
    kernels: {name: swish, attributes: {scale: betaOptional}, set: {betaOptional: 1}}
    products: [950, a3, a2, 310p, 910]

  Mish:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: self * tanh(softplus(self))
    in_place: true
    kernels: mish
    products: [950, a3, a2, 910]

  Softplus:
    args: {self: tensor, beta: scalar = 1, threshold: scalar = 20, out: output}
    dtypes: *floats
    formula: where(self * beta > threshold, self, softplus(self * beta) / beta)
    kernels: {name: softplus, set: {beta: 1, threshold: 20}}
    products: [a3, a2, 310p, 910]

  Hardsigmoid:
    args: {self: tensor, out: output}
    dtypes: [int32, *floats]
    formula: clip(self + 3.0, 0, 6) / 6
    also: clip(self / 6 + 0.5, 0, 1)
    result: same
    in_place: true
    kernels: {name: hard_sigmoid, when: {alpha: 0.16666667, beta: 0.5}}
    products: [950, a3, a2, 910]

  Hardswish:
    args: {self: tensor, out: output}
    dtypes: *floats
    formula: self * clip(self + 3, 0, 6) / 6
    also: self * clip(self / 6 + 0.5, 0, 1)
    in_place: true
    products: [950, a3, a2, 910]

  Hardtanh:
    args: {self: tensor, clipValueMin: scalar = -1, clipValueMax: scalar = 2, out: output}
    dtypes: [*ints, *floats, fp64]
    formula: clip(self, clipValueMin, clipValueMax)
    converted: [clipValueMin, clipValueMax]
    result: same
    in_place: true
    products: [950, a3, a2, 310p, 910]

  Hardshrink:
    args: {self: tensor, lambd: scalar = 0.5, out: output}
    dtypes: *floats
    formula: where(-lambd <= self <= lambd, 0, self)
    products: [a3, a2, 310p, 910]

  Softshrink:
    args: {self: tensor, lambd: scalar = 0.5, out: output}
    dtypes: *floats
    formula: where(-lambd <= self <= lambd, 0, self - sign(self) * lambd)
    products: [950, a3, a2, 310p, 910]

  Shrink:
    args: {self: tensor, lambd: scalar = 0.5, bias: scalar = 0.25, out: output}
    dtypes: [fp16, fp32]
    formula: where(self > lambd, self - bias, where(self < -lambd, self + bias, 0))
    products: [950, a3, a2, 310p]

  Threshold:
    args: {self: tensor, threshold: scalar = 1, value: scalar = 20, out: output}
    dtypes: [*ints, *floats]
    formula: where(self <= threshold, value, self)
    converted: [threshold, value]
    result: same
    in_place: true
    kernels: threshold_v2
    products: [950, a3, a2, 910]
    deviations:
      - on: *ascend
        error: inf if isnan(self) else 0
        reason: its page sends NaN to the value
      - on: *ascend
        dtypes: int32
        error: inf if abs(self * 1.0) > 2.0 ** 24 else 0
        reason: int32 is exact only up to 2^24

  Heaviside:
    args: {input: tensor, values: tensor, out: output}
    dtypes: *floats
    formula: where(input == 0, values, input > 0)
    products: [a3, a2]
