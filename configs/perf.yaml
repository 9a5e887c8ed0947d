# Speed of the tuned entry points, against the speed of a copy.
seed: 1
rounds: 9
budget: 0.6

sweeps:
  # Contiguous tensors
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16, bf16]
    shape: 2^24

  # The rest of their families
  - op: [lt_scalar, gt_scalar, ge_scalar, eq_scalar, ne_scalar, le_tensor, gt_tensor, ge_tensor,
         eq_tensor, ne_tensor, lerp, linspace, inplace_lt_scalar, inplace_gt_scalar,
         inplace_ge_scalar, inplace_eq_scalar, inplace_ne_scalar, inplace_le_tensor,
         inplace_gt_tensor, inplace_ge_tensor, inplace_eq_tensor, inplace_ne_tensor, inplace_lerp]
    shape: 2^24
    weight.data: uniform(0..1)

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

  # The same in the cache
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    shapes: [2^14, 2^17]
    cache: warm

  # In place
  - op: [inplace_lerps, inplace_le_scalar, inplace_lt_tensor, inplace_sinc]
    dtype: [fp32, fp16]
    shape: 2^24

  # Other types, and mixed ones
  - op: [le_scalar, lt_tensor, sinc, eq_tensor, linspace]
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
