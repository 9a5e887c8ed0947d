# The battery of every operator that the backend has or must have, without timing.
mode: check
sweeps:
  - {op: all, battery: [types, ranks, layouts, broadcasts, lengths, values, misuse]}

  # The battery keeps an exponent within its domain, and a floating one need not stay there.
  - op: [pow_tensor_tensor, inplace_pow_tensor_tensor]
    dtype: [fp16, bf16, fp32, fp64]
    shape: 48x48
    data: special
    exponent.data: special
  - {op: pow_scalar_tensor, dtype: [fp16, bf16, fp32, fp64], shape: 48, data: special}
