# Speed, out of the cache, against the copy bandwidth measured in the same run.
seed: 1
rounds: 9
budget: 0.6

sweeps:
  # Contiguous tensors
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16, bf16]
    shape: 2^24

  # One row against a matrix, and one input transposed
  - op: lt_tensor
    dtype: [fp32, fp16, bf16]
    shape: 4096x4096
    other: {shape: 1x4096}
  - op: lerps
    dtype: [fp32, fp16, bf16]
    shape: 4096x4096
    layout: transposed

  # Smaller sizes, down to the cost of a call
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    shapes: [8, 2^12, 2^16, 2^20]

  # In place
  - op: [inplace_lerps, inplace_le_scalar, inplace_lt_tensor, inplace_sinc]
    dtype: [fp32, fp16]
    shape: 2^24

  # Other types, and mixed ones
  - op: [le_scalar, lt_tensor, sinc]
    dtype: [int8, int32, int64, fp64, complex64]
    shape: 2^22
  - op: lt_tensor
    shape: 2^22
    other: {dtype: [fp16, int32]}

  # A column against a matrix, a short inner dimension, and every second element
  - op: [lerps, lt_tensor]
    shape: 4096x4096
    other: {shape: 4096x1}
  - op: [lerps, lt_tensor]
    shape: 2^22x3
    other: {shape: 1x3}
  - op: [lerps, le_scalar, sinc]
    shape: 2^23
    layout: strided
