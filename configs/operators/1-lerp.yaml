operators:
  Lerps:
    args: {self: tensor, end: tensor, weight: scalar = 0.3, out: output}
    dtypes: {self: [fp16, bf16, fp32], out: [fp16, bf16, fp32, fp64]}
    family: lerp
    in_place: true
    products: [a2, a3, 950, 910]
    may_accept: ["*:weight:*", rank]

  Lerp:
    args: {self: tensor, end: tensor, weight: tensor, out: output}
    dtypes: [fp16, bf16, fp32]
    family: lerp
    in_place: true
    kernel: lerp
    products: [a2, a3, 950, 910, 310p]
    may_accept: [rank]
