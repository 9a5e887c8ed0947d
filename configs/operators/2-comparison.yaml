x-scalar: &scalar
  args: {self: tensor, other: scalar, out: output}
  dtypes: [bool, int8, uint8, int16, uint16, int32, int64, fp16, bf16, fp32, fp64]
  default_dtypes: {other: comparand, out: bool}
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
  default_dtypes: {out: bool}
  may_accept: []

x-equality: &equality
  products: [a2, a3, 950, 910]
  lacks: [uint16, uint32, uint64]

x-scalar-equality: &scalar-equality
  <<: [*equality, *scalar]
  may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64", "dtype:*:complex*"]

x-tensor-equality: &tensor-equality
  <<: [*equality, *tensor]
  dtypes: all
  # CANN combines a wide unsigned type with a complex type.
  may_accept: ["mix:*"]

operators:
  LeScalar:
    <<: *scalar
    relation: le
    products: &910-and-310p [a2, a3, 950, 910, 310p]
    lacks: [uint32, uint64]
    may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64"]
  LtTensor: {<<: *tensor, relation: lt, kernel: less, products: &910-and-310b [a2, a3, 950, 910, 310b]}
  LtScalar:
    <<: *scalar
    relation: lt
    products: *910-and-310b
    # CANN's LtScalar converts the scalar before it checks anything.
    may_accept: ["mix:*", "dtype:out:*", "dtype:*:uint64", "dtype:*:uint32", "dtype:other:complex*"]
    may_misreport: ["null:self", "null:other"]
  LeTensor:
    {<<: *tensor, relation: le, kernel: less_equal, products: *910-and-310p, lacks: [uint32, uint64]}
  GtScalar: {<<: *scalar, relation: gt, products: *910-and-310p}
  GtTensor: {<<: *tensor, relation: gt, kernel: greater, products: *910-and-310p}
  GeScalar: {<<: *scalar, relation: ge, products: *910-and-310p}
  GeTensor: {<<: *tensor, relation: ge, kernel: greater_equal, products: *910-and-310p}
  EqScalar: {<<: *scalar-equality, relation: eq}
  EqTensor: {<<: *tensor-equality, relation: eq, kernel: equal}
  NeScalar: {<<: *scalar-equality, relation: ne}
  NeTensor: {<<: *tensor-equality, relation: ne, kernel: not_equal}
