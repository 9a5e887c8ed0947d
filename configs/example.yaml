# A tour of the YAML format.
# `opgauge list configs/example.yaml` shows what it expands to.

# A key at the top is a default for every sweep.
seed: 1
tolerance: formula          # or strict
mode: both                  # or check, or time
cache: cold                 # or warm
rounds: 3                   # rounds of timing for each case
budget: 20ms                # time spent timing each case

sweeps:
  # A list is an axis, and a sweep is the product of its axes: 2 x 2 x 2 x 2 cases here.
  - op: [lerps, inplace_lerps]            # or Lerps, aclnnLerps
    dtype: [fp32, bf16]                   # or float32, ACL_FLOAT, half...
    shapes: [4x2, [8, 16, 32]]            # `shapes` is several; `shape` is one
    weight: [0.3, 2]

  # dtype, shape and layout describe the first tensor. Other arguments go by their names.
  - op: lt_tensor
    shape: [64, 64]
    layout: transposed
    other: {shapes: [64x64, 1x64], dtype: [fp32, int32]}
    out: {dtype: uint8, layout: strided}
    data: [uniform(-5..5), special]

  # A range doubles, unless it has a step. `all` is every type that the operator takes.
  - op: sinc
    shapes: [2^10..2^12, 15..17:1]
    data: normal(0, 3)
  - op: inplace_sinc
    dtype: all
    shape: 100

  # Explicit strides and an offset, in elements; a scalar with a type of its own.
  - op: le_scalar
    dtype: int32
    shape: 4x6
    layout: strides(16, 2)+3
    other: {value: [-0.5, 2], dtype: fp32}

  # Every bit pattern of a 16-bit type, held to a tighter bound.
  - {op: sinc, dtype: fp16, shape: 2^16, data: bits, tolerance: strict}

  - {op: logspace, dtype: fp32, start: -3, end: 4, steps: [1, 1000], base: [2, 10]}
