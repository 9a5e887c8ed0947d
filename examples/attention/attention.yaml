operators:
  FusedAttention:
    args:
      query: tensor
      key: tensor
      value: tensor
      bias: optional tensor
      scale: double = 0.125
      causal: bool = false
      out: output
      lse: output
    dtypes: {query: [fp16, bf16, fp32], lse: fp32}
    shapes: {query: [B, L, D], key: [B, S, D], value: [B, S, D], bias: [L, S], lse: [B, L]}
    golden: attention.py:reference
    flops: 4 * query.size * key.shape[1]
