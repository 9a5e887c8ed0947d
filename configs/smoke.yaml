# A quick check and timing of the 32 tuned entry points. It takes seconds.
seed: 1
rounds: 3
budget: 30ms

sweeps:
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16, bf16]
    shape: 2^20

  - op: [inplace_lerps, inplace_le_scalar, inplace_lt_tensor, inplace_sinc]
    dtype: [fp32, fp16]
    shape: 127x65
    layout: [contiguous, transposed]

  - {op: tuned, dtype: fp32, shape: 4099}

  - op: [lerps, lt_tensor]                # one row, and one column, against a matrix
    shape: 256x256
    other: {shapes: [1x256, 256x1]}

  - op: [le_scalar, lt_tensor, sinc]
    dtype: [int8, int64, fp64, complex64]
    shape: 3x5x67
    layout: strided

  - op: [lerps, le_scalar, lt_tensor, sinc]
    dtype: [fp32, fp16]
    shape: 48x48
    data: special
