# Every possible input of Sinc and of some comparisons.
# bits(N) is chunk N of the sequence of all bit patterns, or of all pairs.
mode: check

sweeps:
  # All 65,536 values of the 16-bit types
  - op: [sinc, inplace_sinc]
    dtype: [fp16, bf16, int16]
    shape: 2^16
    data: bits
  - op: [lt_scalar, le_scalar, gt_scalar, ge_scalar, eq_scalar, ne_scalar, inplace_lt_scalar,
         inplace_le_scalar, inplace_gt_scalar, inplace_ge_scalar, inplace_eq_scalar,
         inplace_ne_scalar]
    dtype: [fp16, bf16, int16, uint16]
    shape: 2^16
    other: [0, -0, 1, -1, 0.1, 6e-8, 32767, 65504, inf, -inf, nan]
    data: bits

  # All 2^32 pairs of them
  - op: lt_tensor
    dtype: [fp16, bf16, int16, uint16]
    shape: 2^24
    data: bits(0..255)

  # All 2^32 values of fp32
  - op: sinc
    dtype: fp32
    shape: 2^24
    data: bits(0..255)
