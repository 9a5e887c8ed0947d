# Softmax, its relatives and their gradients.
x-lists:
  - &floats [fp16, bf16, fp32]
  - &usual [950, a3, a2, 310p, 910]

operators:
  Softmax:
    args: {self: tensor, dim: int64 = -1, out: output}
    dtypes: [*floats, fp64]
    formula: softmax(self, dim)
    # A GPU has only exp2, so it rounds the exponent once more.
    also: |
      powers = exp2((self - max(self, axis=dim, keepdims=True)) * 1.4426950408889634)
      powers / sum(powers, dim, keepdims=True)
    kernels:
      name: softmax_v2
      when: {half_to_float: false}
      reads: {axes: [-1]}
      if: len(axes) == 1
      computed: {dim: "axes[0]"}
    products: [950, a3, a2, 310b, 310p, 910]

  LogSoftmax:
    args: {self: tensor, dim: int64 = -1, out: output}
    dtypes: [*floats, fp64]
    formula: log_softmax(self, dim)
    also: self - logsumexp(self, dim, keepdims=True)
    kernels:
      name: log_softmax_v2
      reads: {axes: [-1]}
      if: len(axes) == 1
      computed: {dim: "axes[0]"}
    products: *usual

  SoftmaxBackward:
    args: &backward {gradOutput: tensor, output: tensor, dim: int64 = -1, out: output}
    dtypes: *floats
    formula: |
      assert gradOutput.shape == output.shape
      output * (gradOutput - sum(gradOutput * output, dim, keepdims=True))
    also: output * gradOutput - output * sum(gradOutput * output, dim, keepdims=True)
    data: {output: uniform(0..1)}
    kernels:
      name: softmax_grad
      inputs: [output, gradOutput]
      reads: {axes: [-1]}
      if: len(axes) == 1
      computed: {dim: "axes[0]"}
    products: *usual

  LogSoftmaxBackward:
    args: *backward
    dtypes: *floats
    formula: |
      assert gradOutput.shape == output.shape
      gradOutput - exp(output) * sum(gradOutput, dim, keepdims=True)
    domain: {output: -inf..0}
    kernels:
      name: log_softmax_grad
      reads: {axis: [-1]}
      if: len(axis) == 1
      computed: {dim: "axis[0]"}
    products: *usual

  # Its page multiplies by the mask. The vendor's own reference fills with -10000, as this does.
  ScaledMaskedSoftmax:
    args: {x: tensor, mask: tensor, scale: double = 0.125, fixedTriuMask: bool, y: output}
    dtypes: {x: *floats, mask: bool}
    formula: |
      assert x.ndim == 4 and x.shape[-1] <= 4096 and not fixedTriuMask
      scores = where(broadcast_to(mask, x.shape), -10000, x * scale)
      softmax(scores)
    also: |
      powers = exp2((scores - max(scores, axis=-1, keepdims=True)) * 1.4426950408889634)
      powers / sum(powers, -1, keepdims=True)
    data: {mask: uniform(0..1)}
    products: [a3, a2]

  ScaledMaskedSoftmaxBackward:
    args: {gradOutput: tensor, y: tensor, mask: tensor, scale: double = 0.125, fixTriuMask: bool, out: output}
    dtypes: {gradOutput: *floats, mask: bool}
    formula: |
      assert y.ndim == 4 and y.shape[-1] <= 4096 and gradOutput.shape == y.shape and not fixTriuMask
      gradient = y * (gradOutput - sum(gradOutput * y, -1, keepdims=True))
      where(broadcast_to(mask, y.shape), 0, gradient * scale)
    data: {y: uniform(0..1), mask: uniform(0..1)}
    products: [a3, a2]
