# Twenty cases for a regression gate, short enough for every merge. See docs/gating.md.
sweeps:
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16]
    shapes: [2^16, 2^20]
