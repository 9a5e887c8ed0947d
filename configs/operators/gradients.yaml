# The backward forms of the activation functions. Their pages do not promise broadcasting. Most uses
# of `also` are for NaN, at which libraries take either branch.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32]
  - &complex [complex64, complex128]
  - &ascend [950, a3, a2, 310p, 310b, 910]

operators:
  ThresholdBackward:
    args: {gradOutput: tensor, self: tensor, threshold: scalar = 0, out: output}
    dtypes: [int8, uint8, int32, *floats]
    promotes: true
    formula: where(self <= threshold, 0, gradOutput)
    converted: threshold
    result: same
    kernels: {name: relu_grad, set: {threshold: 0}}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  LeakyReluBackward:
    args:
      gradOutput: tensor
      self: tensor
      negativeSlope: scalar = 0.01
      selfIsResult: bool = false
      out: output
    dtypes: [*floats, fp64]
    promotes: true
    formula: where(self > 0, gradOutput, gradOutput * negativeSlope)
    kernels: {name: leaky_relu_grad, set: {negativeSlope: 0, selfIsResult: false}}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  EluBackward:
    args:
      gradOutput: tensor
      alpha: scalar = 1
      scale: scalar = 1
      inputScale: scalar = 1
      isResult: bool = false
      selfOrResult: tensor
      gradInput: output
    dtypes: *floats
    promotes: true
    formula: |
      x = selfOrResult
      slope = x + alpha * scale if isResult else alpha * scale * exp(x * inputScale)
      where(x <= 0, gradOutput * inputScale * slope, gradOutput * scale)
    also: |
      x = selfOrResult
      slope = x + alpha * scale if isResult else alpha * scale * exp(x * inputScale)
      where(x > 0, gradOutput * scale, gradOutput * inputScale * slope)
    kernels:
      - name: elu_grad
        inputs: [gradOutput, selfOrResult]
        set: {alpha: 1, scale: 1, inputScale: 1, isResult: true}
      - name: elu_grad_v2
        inputs: [gradOutput, selfOrResult]
        set: {alpha: 1, scale: 1, inputScale: 1, isResult: false}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        error: inf if isinf(gradOutput * inputScale * (alpha * scale)) and selfOrResult <= 0 and not isResult else 0
        reason: the gradient times alpha and scale overflows
        example: elu_backward/fp32/64/alpha=2.3/scale=1/inputScale=1/isResult=0/data=constant(3e+38)/selfOrResult.data=constant(-5)

  SeluBackward:
    args: {gradOutput: tensor, result: tensor, gradInput: output}
    dtypes: [int8, int32, *floats]
    promotes: true
    formula: gradOutput * where(result <= 0, result + 1.7580993408473766, 1.0507009873554805)
    also: gradOutput * where(result > 0, 1.0507009873554805, result + 1.7580993408473766)
    result: same
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  # Its page gives the erf form, but the vendor's tests use the tanh form.
  GeluBackward:
    args: {gradOutput: tensor, self: tensor, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: |
      t = tanh(0.7978845608028654 * (self + 0.044715 * self ** 3))
      slope = 0.7978845608028654 * (1 + 0.134145 * self ** 2)
      gradOutput * (0.5 * (1 + t) + 0.5 * self * (1 - t * t) * slope)
    kernels: {name: gelu_grad, inputs: [gradOutput, self, _]}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  GeluBackwardV2:
    args: {gradOutput: tensor, self: tensor, approximate: string = none, gradInput: output}
    dtypes: *floats
    formula: |
      t = tanh(0.7978845608028654 * (self + 0.044715 * self ** 3))
      slope = 0.7978845608028654 * (1 + 0.134145 * self ** 2)
      by_tanh = 0.5 * (1 + t) + 0.5 * self * (1 - t * t) * slope
      density = 0.3989422804014327 * exp(-0.5 * self ** 2)
      by_erf = 0.5 * (1 + erf(self * 0.7071067811865476)) + self * density
      gradOutput * (by_tanh if approximate == 'tanh' else by_erf)
    values: {approximate: [tanh]}
    kernels: {name: gelu_grad_v2, set: {approximate: none}}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: *floats
        error: 0 if approximate == 'tanh' else where(abs(self) > 1e19, inf, 6e-7 * abs(gradOutput) + 1.2e-38)
        reason: the erf form has only an absolute bound, and flushes or overflows at the ends of the range
        example: gelu_backward_v2/fp32/64/approximate=none/gradOutput.data=constant(1.67120671)/data=constant(-0.0736208856)

  FastGeluBackward:
    args: {gradOutput: tensor, self: tensor, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: |
      s = sigmoid(1.702 * self)
      gradOutput * s * (1 + 1.702 * self * (1 - s))
    kernels: fast_gelu_grad
    broadcasts: false
    products: [950, a3, a2]

  SigmoidBackward:
    args: {gradOutput: tensor, output: tensor, gradInput: output}
    dtypes: [*floats, fp64, *complex]
    promotes: true
    formula: gradOutput * conj((1 - output) * output)
    also: gradOutput * (1 - output) * output
    kernels: {name: sigmoid_grad, inputs: [output, gradOutput]}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: sigmoid_backward/fp16/1/data=constant(-2.1973)/output.data=constant(-3.3379)

  TanhBackward:
    args: {gradOutput: tensor, output: tensor, gradInput: output}
    dtypes: [*floats, fp64]
    promotes: true
    formula: gradOutput * (1 - output * output)
    kernels: {name: tanh_grad, inputs: [output, gradOutput]}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch-cuda
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: tanh_backward/fp16/1/data=constant(-2.873)/output.data=constant(-1.0215)

  LogSigmoidBackward:
    args: {gradOutput: tensor, self: tensor, buffer: tensor, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: gradOutput * sigmoid(-self)
    kernels: {name: log_sigmoid_grad, inputs: [gradOutput, self]}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  LogitGrad:
    args: {x: tensor, dy: tensor, eps: double = -1, out: output}
    dtypes: *floats
    promotes: true
    formula: |
      slope = dy / (x * (1 - x))
      where(x < 0 or x > 1, nan, slope) if eps < 0 else where(x < eps or x > 1 - eps, 0, slope)
    data: {x: uniform(0..1)}
    values: {eps: [1e-6, 0.1]}
    broadcasts: false
    products: [950, a3, a2]
    deviations:
      - on: torch
        dtypes: [fp16, bf16]
        native: true
        reason: each step is rounded to 16 bits
        example: logit_grad/fp16/1/eps=-1/data=constant(0.14917)/dy.data=constant(-1.8438)
      - on: torch
        error: inf if eps >= 0 and isnan(x) else 0
        reason: with an eps, NaN gives 0
        example: logit_grad/fp32/64/eps=1e-06/data=constant(nan)/dy.data=constant(-29.25)

  SiluBackward:
    args: {gradOutput: tensor, self: tensor, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: |
      s = sigmoid(self)
      gradOutput * s * (1 + self * (1 - s))
    kernels: silu_grad
    broadcasts: false
    products: [950, a3, a2, 910]

  SwishBackward:
    args: {gradOutput: tensor, self: tensor, betaOptional: optional scalar = 1.5, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: |
      x = self if betaOptional is None else betaOptional * self
      gradOutput * sigmoid(x) * (1 + x * (1 - sigmoid(x)))
    kernels:
      name: swish_grad
      inputs: [gradOutput, self, _]
      attributes: {scale: betaOptional}
      set: {betaOptional: 1}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  MishBackward:
    args: {gradOutput: tensor, self: tensor, gradInput: output}
    dtypes: *floats
    formula: |
      t = tanh(softplus(self))
      gradOutput * (t + self * sigmoid(self) * (1 - t * t))
    kernels: {name: mish_grad, inputs: [gradOutput, self, _]}
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  SoftplusBackward:
    args:
      gradOutput: tensor
      self: tensor
      beta: scalar = 1
      threshold: scalar = 20
      gradInput: output
    dtypes:
      self: [bool, *ints, *floats, fp64]
      gradOutput: [*floats, fp64]
      gradInput: [*floats, fp64]
    promotes: true
    formula: where(self * beta > threshold, gradOutput, gradOutput * sigmoid(self * beta))
    broadcasts: false
    products: [950, a3, a2, 910]
    deviations:
      - on: torch
        error: inf if isinf(gradOutput * exp(self * beta)) and self * beta <= threshold else 0
        reason: the gradient times exp(x) overflows
        example: softplus_backward/fp32/1/beta=1/threshold=20/gradOutput.data=constant(-1.70141173e+38)/data=constant(1)

  HardsigmoidBackward:
    args: {gradOutput: tensor, self: tensor, out: output}
    dtypes: *floats
    promotes: true
    formula: where(-3 < self < 3, gradOutput / 6, 0)
    broadcasts: false
    products: [950, a3, a2, 310p, 910]

  HardswishBackward:
    args: {gradOutput: tensor, self: tensor, out: output}
    dtypes: *floats
    promotes: true
    formula: where(self < -3, 0, where(self <= 3, gradOutput * (self / 3 + 0.5), gradOutput))
    broadcasts: false
    products: [950, a3, a2, 910]

  HardswishBackwardV2:
    args: {gradOutput: tensor, self: tensor, out: output}
    dtypes: *floats
    promotes: true
    formula: where(self <= -3, 0, where(self < 3, gradOutput * (self / 3 + 0.5), gradOutput))
    also: where(self >= 3, gradOutput, where(self <= -3, 0, gradOutput * (self / 3 + 0.5)))
    broadcasts: false
    products: [950, a3, a2, 910]

  HardtanhBackward:
    args: {gradOutput: tensor, self: tensor, min: scalar = -1, max: scalar = 2, out: output}
    dtypes: *floats
    promotes: true
    formula: where(self <= min or self >= max, 0, gradOutput)
    also: where(min < self < max, gradOutput, 0)
    kernels: {name: hardtanh_grad, inputs: [self, gradOutput], attributes: {min_val: min, max_val: max}}
    broadcasts: false
    products: [950, a3, a2, 310b, 310p, 910]
    deviations:
      - on: *ascend
        error: inf if self == min or self == max else 0
        reason: its page passes the gradient at the two ends

  HardshrinkBackward:
    args: {gradOutput: tensor, self: tensor, lambd: scalar = 0.5, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: where(-lambd <= self <= lambd, 0, gradOutput)
    also: where(abs(self) > lambd, gradOutput, 0)
    broadcasts: false
    products: [950, a3, a2, 910]

  SoftshrinkBackward:
    args: {gradOutput: tensor, self: tensor, lambda: scalar = 0.5, gradInput: output}
    dtypes: *floats
    promotes: true
    formula: where(-lambda <= self <= lambda, 0, gradOutput)
    also: where(abs(self) > lambda, gradOutput, 0)
    broadcasts: false
    products: [950, a3, a2, 310p, 910]
