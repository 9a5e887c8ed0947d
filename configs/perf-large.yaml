# Speed at 2^28 elements, which fill a large accelerator.
# A case takes up to 3 GiB, and its roof as much.
seed: 1
mode: time
rounds: 5
budget: 0.1

sweeps:
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16, bf16]
    shape: 2^28

  # One row against a matrix, and one input transposed
  - op: lt_tensor
    dtype: [fp32, fp16, bf16]
    shape: 16384x16384
    other: {shape: 1x16384}
  - op: lerps
    dtype: [fp32, fp16, bf16]
    shape: 16384x16384
    layout: transposed
