# These are the library's operators that the catalogue does not have, as a user would define them.
operators:
  AtomicSum:
    args: {x: tensor, out: output}
    dtypes: [fp16, bf16, fp32]
    formula: sum(x, axis=-1)
    deterministic: false

  FirstMax:
    args: {x: tensor, out: output, index: output}
    dtypes: {x: [fp16, bf16, fp32], index: int64}
    formula: |
      out = max(x, axis=-1)
      index = argmax(x, axis=-1, tie='first')

  MyRmsNorm:
    args: {x: tensor, gamma: tensor, epsilon: double = 1e-6, y: output, rstd: output}
    dtypes: {x: [fp16, bf16, fp32], rstd: fp32}
    shapes: {x: [..., N], gamma: [N]}
    formula: |
      rstd = rsqrt(mean(x * x, axis=-1, keepdims=True) + epsilon)
      y = x * rstd * gamma

  MySwiGlu:
    args: {x: tensor, out: output}
    dtypes: [fp16, bf16, fp32]
    formula: |
      a, b = split(x, 2, axis=-1)
      a * sigmoid(a) * b

  MyAttention:
    args: {q: tensor, k: tensor, v: tensor, scale: double = 0.125, out: output}
    dtypes: [fp16, bf16, fp32]
    shapes: {q: [B, L, D], k: [B, S, D], v: [B, S, D]}
    formula: softmax(q @ k.swapaxes(-1, -2) * scale) @ v

  MyForeachAxpy:
    args: {x: tensors, y: tensors, alpha: float = 0.3, out: outputs}
    dtypes: [fp16, bf16, fp32]
    formula: alpha * x + y
