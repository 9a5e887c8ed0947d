# Operators that read no tensor, or just one element.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &unsigned [uint16, uint32, uint64]
  - &floats [fp16, bf16, fp32]
  - &complex [complex64, complex128]

operators:
  Arange:
    args: {start: scalar = -3, end: scalar, step: scalar = 2, out: output}
    dtypes: [int32, int64, *floats, fp64]
    promotes: true
    formula: start + index * step
    family: arange
    values: {start: [0.1], step: [-3, 0.37]}
    kernels: {name: range, attributes: {limit: end, delta: step}, when: {is_closed: false}}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch
        dtypes: fp16
        error: (abs(out) + 64 * abs(step)) * 2.0 ** -11
        reason: in fp16, the first term of each vector is rounded, and so are the others again
        example: arange/fp16/1056/start=-3/end=2108/step=2
      - on: torch
        dtypes: bf16
        error: (abs(out) + 64 * abs(step)) * 2.0 ** -8
        reason: in bf16, the first term of each vector is rounded, and so are the others again
        example: arange/bf16/160/start=-3/end=316/step=2

  Range:
    args: {start: scalar = -3, end: scalar, step: scalar = 2, out: output}
    dtypes: [int32, int64, *floats, fp64]
    promotes: true
    formula: start + index * step
    family: range
    values: {start: [0.1], step: [-3, 0.37]}
    kernels: {name: range, attributes: {limit: end, delta: step}, when: {is_closed: true}}
    products: [950, a3, a2, 310b, 310p, 910]

  Eye:
    args: {n: count, m: count, out: output}
    dtypes: [bool, *ints, *floats]
    formula: index // m == index % m
    kernels:
      # A square matrix may have 0 for its columns.
      - {name: eye, attributes: {num_rows: n}, when: {num_columns: 0, batch_shape: none}}
      - {name: eye, attributes: {num_rows: n, num_columns: m}, when: {batch_shape: none}}
    products: [950, a3, a2, 310p, 910]

  InplaceFillScalar:
    args: {self: inout, value: scalar = 7}
    dtypes: all
    formula: value
    result: same
    values: {value: [0, -0.37]}
    kernels: [fills, {name: fill, inputs: [_, value], attributes: {dims: self}}]
    products: [950, a3, a2, 310p, 910]

  InplaceFillTensor:
    args: {self: inout, value: tensor}
    dtypes: [bool, *ints, *unsigned, *floats]
    promotes: true
    formula: value
    result: same
    single: value
    products: [950, a3, a2, 310p, 910]

  InplaceZero:
    args: {self: inout}
    dtypes: [bool, *ints, uint16, *floats, fp64, *complex]
    formula: 0
    result: same
    kernels: zeros_like
    products: [950, a3, a2, 310p, 910]

  InplaceOne:
    args: {self: inout}
    dtypes: [bool, *ints, uint16, *floats, fp64]
    formula: 1
    result: same
    kernels: ones_like
    products: [950, a3, a2, 310p, 910]
