x-scalar: &scalar
  args: {self: tensor, other: scalar = 0, out: output}
  dtypes:
    self: &listed [bool, int8, uint8, int16, uint16, int32, int64, fp16, bf16, fp32, fp64]
    other: *listed
    out: *listed
  result: bool
  promotes: true
  family: comparison
  in_place: true
  exact: true
  # Without ties and near ties, `<` and `<=` would pass for each other.
  ties: true
  may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64", "dtype:*:uint32"]

x-tensor: &tensor
  <<: *scalar
  args: {self: tensor, other: tensor, out: output}
  dtypes:
    self: [bool, int8, uint8, int16, uint16, int32, uint32, int64, uint64, fp16, bf16, fp32, fp64]
    out: all
  may_accept: []

x-equality: &equality
  products: [full, a2, a3, 950, 910]
  lacks: [uint16, uint32, uint64]

x-scalar-equality: &scalar-equality
  <<: [*equality, *scalar]
  may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64", "dtype:*:complex*"]

x-tensor-equality: &tensor-equality
  <<: [*equality, *tensor]
  dtypes: {self: all, out: all}
  # CANN combines a wide unsigned type with a complex type.
  may_accept: ["mix:*"]

operators:
  LeScalar:
    <<: *scalar
    formula: self <= other
    products: &910-and-310p [full, a2, a3, 950, 910, 310p]
    lacks: [uint32, uint64]
    may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64"]
  LtTensor:
    <<: *tensor
    formula: self < other
    kernels: less
    products: &910-and-310b [full, a2, a3, 950, 910, 310b]
  LtScalar:
    <<: *scalar
    formula: self < other
    products: *910-and-310b
    # CANN's LtScalar converts the scalar before it checks anything.
    may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64", "dtype:*:uint32", "dtype:other:complex*"]
    may_misreport: ["null:self", "null:other"]
  LeTensor:
    <<: *tensor
    formula: self <= other
    kernels: less_equal
    products: *910-and-310p
    lacks: [uint32, uint64]
  GtScalar: {<<: *scalar, formula: self > other, products: *910-and-310p}
  GtTensor: {<<: *tensor, formula: self > other, kernels: greater, products: *910-and-310p}
  GeScalar: {<<: *scalar, formula: self >= other, products: *910-and-310p}
  GeTensor: {<<: *tensor, formula: self >= other, kernels: greater_equal, products: *910-and-310p}
  EqScalar: {<<: *scalar-equality, formula: self == other}
  EqTensor: {<<: *tensor-equality, formula: self == other, kernels: equal}
  NeScalar: {<<: *scalar-equality, formula: self != other}
  NeTensor: {<<: *tensor-equality, formula: self != other, kernels: not_equal}
