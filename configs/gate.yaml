# Twenty timed cases for a regression gate: short enough for every merge, and with enough rounds
# for a shared machine. See docs/gating.md.
rounds: 11
interleave: 20
sweeps:
  - op: [lerps, le_scalar, lt_tensor, sinc, logspace]
    dtype: [fp32, fp16]
    shapes: [2^16, 2^20]
