# Does the library refuse invalid calls of the tuned entry points as documented?
# The calls follow from each operator's definition; `opgauge list` shows them.
sweeps:
  - {op: tuned, dtype: fp32, shapes: [6, 2x3], misuse: all}

  # Types that are each allowed, but not together
  - {op: tuned, dtype: all, shape: 6, misuse: "mix:*"}

  # An fp32 weight on 16-bit tensors. A library that accepts it must compute the right values.
  - op: lerps
    dtype: [fp16, bf16]
    shape: 48x48
    weight: [0.1, 0.9, 2]
    data: [uniform(-5..5), special]
    misuse: "mix:weight:fp32"
