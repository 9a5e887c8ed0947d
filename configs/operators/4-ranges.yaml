operators:
  LogSpace:
    name: logspace
    args: {start: scalar = -3, end: scalar = 4, steps: count, base: double = 10, out: output}
    dtypes: [fp16, bf16, fp32]
    default_dtypes: {start: fp32, end: fp32}
    family: logspace
    products: [a2, a3, 950]
    may_accept: ["dtype:start:*", "dtype:end:*", rank]
    may_misreport: ["null:start", "null:end", "null:out", "mismatch:steps"]

  Linspace:
    args: {start: scalar = 1, end: scalar = 100, steps: count, out: output}
    dtypes:
      start: [bool, int8, uint8, int16, int32, int64, fp16, bf16, fp32, fp64]
      out: [int8, uint8, int16, int32, int64, fp16, bf16, fp32, fp64]
    default_dtypes: {start: range end, end: range end}
    family: linspace
    kernel: lin_space
    products: [a2, a3, 950, 910, 310p]
    older_products_lack: [int16, int64]
    may_accept: ["dtype:start:uint*", "dtype:end:uint*", rank]
    may_misreport: ["null:start", "null:end", "null:out"]
