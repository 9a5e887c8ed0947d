operators:
  LogSpace:
    name: logspace
    args: {start: scalar = -3, end: scalar = 4, steps: count, base: double = 10, out: output}
    dtypes: {start: &floats [fp16, bf16, fp32], end: *floats, out: *floats}
    promotes: true
    family: logspace
    products: [full, a2, a3, 950]
    may_accept: ["dtype:start:*", "dtype:end:*", rank]
    may_misreport: ["null:start", "null:end", "null:out", "mismatch:steps"]

  Linspace:
    args: {start: scalar = 1, end: scalar = 100, steps: count, out: output}
    dtypes:
      start: &reals [bool, int8, uint8, int16, int32, int64, fp16, bf16, fp32, fp64]
      end: *reals
      out: [int8, uint8, int16, int32, int64, fp16, bf16, fp32, fp64]
    promotes: true
    family: linspace
    kernels: lin_space
    products: [full, a2, a3, 950, 910, 310p]
    lacks: {910: [int16, int64], 310p: [int16, int64]}
    may_accept: ["dtype:start:uint*", "dtype:end:uint*", rank]
    may_misreport: ["null:start", "null:end", "null:out"]
