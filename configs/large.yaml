# Tensors past 2^31 and 2^32 elements, where a 32-bit index goes wrong. It needs 8 GiB.
# A case that does not fit is skipped, so set require.max_skips if all must run.
mode: check

sweeps:
  - {op: le_scalar, dtype: int8, shapes: [2^31+5, 2^32+5]}
  - {op: inplace_sinc, dtype: int8, shape: 2^32+5}
  - {op: inplace_lerps, dtype: fp16, shape: 2^32+5, end: {shape: 1}}
  - {op: logspace, dtype: bf16, steps: 2^32+5}

  # A column against a row, and few elements that lie far apart
  - {op: lt_tensor, dtype: int8, shape: 65537x1, other: {shape: 1x65537}}
  - op: [le_scalar, inplace_le_scalar]
    dtype: int8
    shape: 3x1000
    layout: strides(2^31+8, 1)
