operators:
  Sinc:
    args: {self: tensor, out: output}
    dtypes:
      self: [bool, int8, uint8, int16, int32, int64, fp16, bf16, fp32, fp64, complex64, complex128]
      out: [fp16, bf16, fp32, fp64, complex64, complex128]
    result: floating
    promotes: true
    family: sinc
    in_place: [bool, int8, uint8, int16, int32, int64, fp16, bf16, fp32, fp64]
    kernels: sinc
    products: [full, a2, a3, 950, 910]
    may_misreport: ["null:self", "null:out"]
