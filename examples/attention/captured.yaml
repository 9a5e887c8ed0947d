# The files give the shapes and the dtypes. capture.py writes them.
op: fused_attention
data: file(captured)
bias: none
causal: true
sweeps:
  # The golden model judges these inputs.
  - {}
  # The saved results judge them, and no Python runs.
  - {out.expected: file(captured/out.npy), lse.expected: file(captured/lse.npy)}
