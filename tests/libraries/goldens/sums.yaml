# These operators of tests/libraries/sums have no formula here.
operators:
  MyAttention:
    args: {q: tensor, k: tensor, v: tensor, scale: double = 0.125, out: output}
    dtypes: [fp16, bf16, fp32]
    shapes: {q: [B, L, D], k: [B, S, D], v: [B, S, D]}
    golden: goldens.py:attention

  MyForeachAxpy:
    args: {x: tensors, y: tensors, alpha: float = 0.3, out: outputs}
    dtypes: [fp16, bf16, fp32]
    golden: goldens.py:foreach_axpy

  FirstMax:
    args: {x: tensor, out: output, index: output}
    dtypes: {x: [fp16, bf16, fp32], index: int64}
    shapes: {x: [..., N], out: [...], index: [...]}
    golden: goldens.py:first_max
