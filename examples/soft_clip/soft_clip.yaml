operators:
  SoftClip:
    args: {x: tensor, bias: tensor, limit: double = 3, out: output}
    dtypes: [fp16, fp32]
    formula: limit * tanh((x + bias) / limit)
