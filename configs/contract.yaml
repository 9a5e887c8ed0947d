# Does the library refuse bad calls as documented, and write nothing when it does?
# The misuses follow from each operator's description; `opgauge list` shows them.
sweeps:
  - {op: all, dtype: fp32, shapes: [6, 2x3], misuse: all}

  # Types that are each allowed, but not together
  - {op: all, dtype: all, shape: 6, misuse: "mix:*"}
