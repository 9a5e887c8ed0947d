# Operators that pick one of their operands.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32]
  - &ascend [950, a3, a2, 310p, 310b, 910]

operators:
  Maximum:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64]
    promotes: true
    formula: maximum(self, other)
    kernels: maximum
    products: [950, a3, a2, 310p, 910]

  Minimum:
    args: {self: tensor, other: tensor, out: output}
    dtypes: [bool, *ints, *floats, fp64]
    promotes: true
    formula: minimum(self, other)
    kernels: minimum
    products: [950, a3, a2, 310p, 910]

  Clamp:
    args:
      self: tensor
      clipValueMin: optional scalar = -1
      clipValueMax: optional scalar = 2
      out: output
    dtypes: [*ints, *floats, fp64]
    promotes: true
    formula: |
      raised = self if clipValueMin is None else maximum(self, clipValueMin)
      raised if clipValueMax is None else minimum(raised, clipValueMax)
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        error: 0 if clipValueMin is None or clipValueMax is None else where(clipValueMin > clipValueMax, inf, 0)
        reason: its page gives the lower bound where the bounds cross

  ClampTensor:
    args: {self: tensor, clipValueMin: optional tensor, clipValueMax: optional tensor, out: output}
    dtypes:
      self: [*ints, *floats, fp64]
      clipValueMin: [bool, *ints, *floats, fp64]
      clipValueMax: [bool, *ints, *floats, fp64]
    promotes: true
    formula: |
      raised = self if clipValueMin is None else maximum(self, clipValueMin)
      raised if clipValueMax is None else minimum(raised, clipValueMax)
    data: {clipValueMin: uniform(-5..1), clipValueMax: uniform(1..5)}
    kernels: [clip_by_value, clip_by_value_v2]
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: *ascend
        error: 0 if clipValueMin is None or clipValueMax is None else where(clipValueMin > clipValueMax, inf, 0)
        reason: its page gives the lower bound where the bounds cross

  ClampMin:
    args: {self: tensor, clipValueMin: scalar = 1, out: output}
    dtypes: [*ints, *floats, fp64]
    promotes: true
    formula: maximum(self, clipValueMin)
    products: [950, a3, a2, 310p, 910]

  ClampMax:
    args: {self: tensor, clipValueMax: scalar = 2, out: output}
    dtypes: [*ints, *floats, fp64]
    promotes: true
    formula: minimum(self, clipValueMax)
    in_place: true
    products: [950, a3, a2, 310p, 910]

  ClampMinTensor:
    args: {self: tensor, clipValueMin: tensor, out: output}
    dtypes: {self: [*ints, *floats, fp64], clipValueMin: [bool, *ints, *floats, fp64]}
    promotes: true
    formula: maximum(self, clipValueMin)
    in_place: true
    products: [950, a3, a2, 910]

  ClampMaxTensor:
    args: {self: tensor, max: tensor, out: output}
    dtypes: {self: [*ints, *floats, fp64], max: [bool, *ints, *floats, fp64]}
    promotes: true
    formula: minimum(self, max)
    in_place: true
    products: [950, a3, a2, 310p, 910]

  SWhere:
    args: {condition: tensor, self: tensor, other: tensor, out: output}
    dtypes: {self: all, condition: [bool, uint8]}
    promotes: true
    formula: where(condition, self, other)
    data: {condition: uniform(0..1)}
    kernels: [select_v2, select]
    products: [950, a3, a2, 310p, 910]

  InplaceMaskedFillScalar:
    args: {self: inout, mask: tensor, value: scalar = 7}
    dtypes: {self: [bool, int8, int32, int64, *floats], mask: bool}
    formula: where(mask, value, self)
    converted: value
    result: same
    data: {mask: uniform(0..1)}
    products: [950, a3, a2, 310p, 910]

  InplaceMaskedFillTensor:
    args: {self: inout, mask: tensor, value: tensor}
    dtypes: {self: [bool, int8, int32, int64, *floats], mask: bool}
    formula: where(mask, value, self)
    result: same
    data: {mask: uniform(0..1)}
    single: value
    kernels: masked_fill
    products: [950, a3, a2, 910]

  NanToNum:
    args: {self: tensor, nan: float = 0, posinf: float = 60000, neginf: float = -60000, out: output}
    dtypes: [bool, *ints, *floats]
    formula: where(isnan(self), nan, where(self == inf, posinf, where(self == -inf, neginf, self)))
    result: same
    data: {self: special}
    in_place: true
    kernels: nan_to_num
    products: [950, a3, a2]
