x-lerp: &lerp
  formula: self + weight * (end - self)
  also:
    - where(abs(weight) < 0.5, self + weight * (end - self), end - (1 - weight) * (end - self))
    - (1 - weight) * self + weight * end
  family: lerp
  result: same
  promotes: true
  in_place: true

operators:
  Lerps:
    <<: *lerp
    args: {self: tensor, end: tensor, weight: scalar = 0.3, out: output}
    dtypes: {self: &floats [fp16, bf16, fp32], weight: *floats, out: [*floats, fp64]}
    values: {weight: [0, 1, 0.75, -2]}
    products: [full, a2, a3, 950, 910]
    may_accept: ["*:weight:*", rank]

  Lerp:
    <<: *lerp
    args: {self: tensor, end: tensor, weight: tensor, out: output}
    dtypes: *floats
    kernels: lerp
    products: [full, a2, a3, 950, 910, 310p]
    may_accept: [rank]
