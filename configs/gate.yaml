# Twenty timed cases, few enough to gate every pull request.
sweeps:
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16]
    shapes: [2^16, 2^20]
