# Matrix products. cubeMathType 0 keeps the operands' dtype. 1 and 2 allow fp16 in place of it, and 3
# allows HF32. 4 asks that a bias be added in fp32, where it may otherwise be added in 16 bits.
x-lists:
  - &ints [int8, uint8, int16, int32, int64]
  - &floats [fp16, bf16, fp32]
  - &reals [bool, *ints, *floats, fp64]
  - &usual [950, a3, a2, 310p, 910]
  - &factors {beta: [0.37, 0], alpha: [-2.3]}
  # BLAS may scale either operand by alpha first, which can overflow where the product does not.
  # These forms leave such an element unjudged, and widen no other bound.
  - &alpha_first
    - |
      early = matmul(alpha * left, right, cubeMathType)
      result if -1 <= alpha <= 1 else where(isfinite(early), result, early if beta == 0 else early + bias)
    - |
      early = matmul(left, alpha * right, cubeMathType)
      result if -1 <= alpha <= 1 else where(isfinite(early), result, early if beta == 0 else early + bias)

operators:
  Matmul:
    args: &two_matrices {self: tensor, mat2: tensor, out: output, cubeMathType: int8}
    dtypes: *floats
    promotes: true
    shapes: {self: [..., M, K], mat2: [..., K, N]}
    any_shape: [self, mat2]
    formula: |
      assert self.ndim <= 6 and mat2.ndim <= 6
      matmul(self, mat2, cubeMathType)
    kernels:
      name: batch_mat_mul_v3
      inputs: [self, mat2, none, none]
      transposed: {self: adj_x1, mat2: adj_x2}
      # An opImplMode of 64 asks for HF32, and offset_x concerns only quantised operands.
      reads: &precision {enable_hf32: false, opImplMode: 1, offset_x: 0}
      if: self.ndim != 3 or mat2.ndim != 3
      computed: &hf32 {cubeMathType: 3 if enable_hf32 or opImplMode == 64 else 0}
    products: *usual

  Mm:
    args: *two_matrices
    dtypes: *floats
    promotes: true
    shapes: {self: [M, K], mat2: [K, N]}
    formula: matmul(self, mat2, cubeMathType)
    kernels:
      name: mat_mul_v3
      inputs: [self, mat2, none, none]
      transposed: {self: transpose_x1, mat2: transpose_x2}
      reads: *precision
      computed: *hf32
    products: *usual

  BatchMatMul:
    args: *two_matrices
    dtypes: *floats
    promotes: true
    shapes: {self: [B, M, K], mat2: [B, K, N]}
    any_shape: [self, mat2]
    formula: |
      assert self.ndim == mat2.ndim == 3
      matmul(self, mat2, cubeMathType)
    kernels:
      name: batch_mat_mul_v3
      inputs: [self, mat2, none, none]
      transposed: {self: adj_x1, mat2: adj_x2}
      reads: *precision
      computed: *hf32
    products: *usual

  Mv:
    args: {self: tensor, vec: tensor, out: output, cubeMathType: int8}
    dtypes: *floats
    promotes: true
    shapes: {self: [M, K], vec: [K]}
    formula: matmul(self, vec, cubeMathType)
    products: *usual

  Dot:
    args: {self: tensor, tensor: tensor, out: output}
    dtypes: [int8, uint8, int32, *floats]
    shapes: {self: [K], tensor: [K]}
    formula: self @ tensor
    kernels: dot
    products: *usual

  Ger:
    args: {self: tensor, vec2: tensor, out: output}
    dtypes: [bool, *ints, fp16, fp32, fp64, complex64, complex128]
    promotes: true
    shapes: {self: [M], vec2: [N]}
    formula: outer(self, vec2)
    kernels: ger
    products: [950, a3, a2, 910]

  Addr:
    args:
      self: tensor
      vec1: tensor
      vec2: tensor
      betaOptional: optional scalar = 1
      alphaOptional: optional scalar = 1
      out: output
    dtypes: *reals
    promotes: true
    shapes: {self: [M, N], vec1: [M], vec2: [N]}
    any_shape: self
    formula: |
      assert broadcast_to(self, vec1.shape + vec2.shape).ndim == 2
      beta = True if betaOptional is None else betaOptional
      scaled = outer(vec1, vec2) if alphaOptional is None else alphaOptional * outer(vec1, vec2)
      scaled if beta == 0 else beta * self + scaled
    also: |
      rows = (vec1 if alphaOptional is None else alphaOptional * vec1)[:, None]
      rows * vec2 if beta == 0 else beta * self + rows * vec2
    converted: [betaOptional, alphaOptional]
    values: {betaOptional: [2, 0], alphaOptional: [3]}
    in_place: true
    products: [950, a3, a2, 910]

  Addmm:
    args: {self: tensor, mat1: tensor, mat2: tensor, beta: scalar, alpha: scalar, out: output, cubeMathType: int8}
    dtypes: *floats
    promotes: true
    shapes: {mat1: [M, K], mat2: [K, N], self: [M, N]}
    any_shape: self
    formula: |
      left = mat1; right = mat2
      product = matmul(left, right, cubeMathType)
      assert broadcast_to(self, product.shape).ndim == 2
      scaled = alpha * product; bias = beta * broadcast_to(self, product.shape)
      result = scaled if beta == 0 else scaled + bias if cubeMathType == 4 else maybe_round(scaled) + maybe_round(bias)
      result
    also: *alpha_first
    values: *factors
    in_place: true
    kernels:
      name: mat_mul_v3
      inputs: [mat1, mat2, self, none]
      transposed: {mat1: transpose_x1, mat2: transpose_x2}
      set: {beta: 1, alpha: 1}
      reads: *precision
      computed: *hf32
    products: *usual

  # Here alpha comes before beta.
  Addmv:
    args: {self: tensor, mat: tensor, vec: tensor, alpha: scalar, beta: scalar, out: output, cubeMathType: int8}
    dtypes: [*ints, *floats, fp64]
    promotes: true
    shapes: {mat: [M, K], vec: [K], self: [M]}
    any_shape: self
    formula: |
      left = mat; right = vec
      product = matmul(left, right, cubeMathType)
      assert broadcast_to(self, product.shape).ndim == 1
      scaled = alpha * product; bias = beta * broadcast_to(self, product.shape)
      result = scaled if beta == 0 else scaled + bias if cubeMathType == 4 else maybe_round(scaled) + maybe_round(bias)
      result
    also: *alpha_first
    converted: [alpha, beta]
    values: {beta: [2, 0], alpha: [3]}
    products: *usual

  Baddbmm:
    args: &batches
      self: tensor
      batch1: tensor
      batch2: tensor
      beta: scalar
      alpha: scalar
      out: output
      cubeMathType: int8
    dtypes: *floats
    promotes: true
    shapes: {batch1: [B, M, K], batch2: [B, K, N], self: [B, M, N]}
    any_shape: [self, batch1, batch2]
    formula: |
      left = batch1; right = batch2
      product = matmul(left, right, cubeMathType)
      assert batch1.ndim == batch2.ndim == broadcast_to(self, product.shape).ndim == 3
      scaled = alpha * product; bias = beta * broadcast_to(self, product.shape)
      result = scaled if beta == 0 else scaled + bias if cubeMathType == 4 else maybe_round(scaled) + maybe_round(bias)
      result
    also: *alpha_first
    values: *factors
    kernels:
      name: batch_mat_mul_v3
      inputs: [batch1, batch2, self, none]
      transposed: {batch1: adj_x1, batch2: adj_x2}
      set: {beta: 1, alpha: 1}
      reads: *precision
      if: batch1.ndim == batch2.ndim == 3
      computed: *hf32
    products: *usual

  # In place, a batch of 1 does not broadcast.
  InplaceBaddbmm:
    args: {self: inout, batch1: tensor, batch2: tensor, beta: scalar, alpha: scalar, cubeMathType: int8}
    dtypes: *floats
    promotes: true
    shapes: {batch1: [B, M, K], batch2: [B, K, N], self: [B, M, N]}
    formula: |
      left = batch1; right = batch2
      product = matmul(left, right, cubeMathType)
      scaled = alpha * product; bias = beta * broadcast_to(self, product.shape)
      result = scaled if beta == 0 else scaled + bias if cubeMathType == 4 else maybe_round(scaled) + maybe_round(bias)
      result
    also: *alpha_first
    values: *factors
    products: *usual

  # The batch is one more axis of the sum.
  Addbmm:
    args: *batches
    dtypes: *floats
    promotes: true
    shapes: {batch1: [B, M, K], batch2: [B, K, N], self: [M, N]}
    any_shape: self
    formula: |
      b, m, k = batch1.shape
      left = batch1.swapaxes(0, 1).reshape(m, b * k); right = batch2.reshape(b * k, batch2.shape[2])
      product = matmul(left, right, cubeMathType)
      assert broadcast_to(self, product.shape).ndim == 2
      scaled = broadcast_to(0.0, product.shape) if alpha == 0 else alpha * product
      bias = beta * broadcast_to(self, product.shape)
      result = scaled if beta == 0 else scaled + bias if cubeMathType == 4 else maybe_round(scaled) + maybe_round(bias)
      result
    also: *alpha_first
    values: {beta: [0.37, 0], alpha: [-2.3, 0]}
    in_place: true
    products: *usual

  Gemm:
    args:
      A: tensor
      B: tensor
      C: tensor
      alpha: float
      beta: float
      transA: int64
      transB: int64
      out: output
      cubeMathType: int8
    dtypes: *floats
    promotes: true
    shapes:
      A: (K, M) if transA else (M, K)
      B: (N, K) if transB else (K, N)
      C: [M, N]
    any_shape: C
    formula: |
      left = A.T if transA else A; right = B.T if transB else B
      product = matmul(left, right, cubeMathType)
      assert broadcast_to(C, product.shape).ndim == 2
      scaled = alpha * product; bias = beta * broadcast_to(C, product.shape)
      result = scaled if beta == 0 else scaled + bias if cubeMathType == 4 else maybe_round(scaled) + maybe_round(bias)
      result
    also: *alpha_first
    values: {beta: [0.37, 0], alpha: [-2.3], transA: [1], transB: [1]}
    products: *usual

  # With 16cast32, the output is fp32.
  FusedMatmul:
    args:
      x1: tensor
      x2: tensor
      bias: optional tensor = none
      x3: optional tensor = none
      fusedOpType: string = %00
      cubeMathType: int8
      y: output
    dtypes: {x1: *floats, bias: *floats, y: *floats}
    shapes: {x1: [..., M, K], x2: [..., K, N], bias: [N], x3: [..., M, N]}
    any_shape: [x1, x2, x3]
    formula: |
      adds = fusedOpType == 'add'; multiplies = fusedOpType == 'mul'
      by_erf = fusedOpType == 'gelu_erf'; by_tanh = fusedOpType == 'gelu_tanh'
      product = matmul(x1, x2, cubeMathType)
      assert x3 is not None and x3.shape == product.shape if adds or multiplies else x3 is None
      assert bias is None or not (by_erf or by_tanh)
      t = product if bias is None else product + bias
      wave = erf(t * sqrt(0.5)) if by_erf else tanh(sqrt(2 / pi) * (t + 0.044715 * t ** 3))
      activated = 0.5 * t * (1 + wave) if by_erf or by_tanh else relu(t) if fusedOpType == 'relu' else t
      t + x3 if adds else t * x3 if multiplies else activated
    kernels:
      - name: fused_mat_mul
        inputs: [x1, x2, bias, x3]
        transposed: {x1: transpose_x1, x2: transpose_x2}
        set: &unfused {fusedOpType: "%00"}
        reads: *precision
        computed: *hf32
      - name: batch_mat_mul_v3
        inputs: [x1, x2, bias, none]
        transposed: {x1: adj_x1, x2: adj_x2}
        set: *unfused
        reads: *precision
        computed: *hf32
    products: [950]
    deviations:
      - on: torch
        error: where(abs(t) > 1e38, inf, 4e-7 * abs(t) + 1.2e-38) if by_erf else 0
        reason: the erf form of Gelu has only an absolute bound, and flushes or overflows at the ends of the range
        example: fused_matmul/fp32/1x1/x2.shape=1x64/fusedOpType=gelu_erf/cubeMathType=0/data=constant(-0.0483768806)/x2.data=constant(1)

  # A bias, a scale or a split batch would change the shape of the output, in a way that is not known.
  TransposeBatchMatMul:
    args:
      x1: tensor
      x2: tensor
      bias: optional tensor = none
      scale: optional tensor = none
      permX1: ints = 0:1:2
      permX2: ints = 0:1:2
      permY: ints = 1:0:2
      cubeMathType: int8
      batchSplitFactor: int32 = 1
      out: output
    dtypes: *floats
    shapes:
      x1: (M, B, K) if permX1 == (1, 0, 2) else (B, M, K)
      x2: (B, N, K) if permX2 == (0, 2, 1) else (B, K, N)
    formula: |
      assert bias is None and scale is None and batchSplitFactor == 1
      matmul(x1.transpose(permX1), x2.transpose(permX2), cubeMathType).transpose(permY)
    values: {permX1: [[1, 0, 2]], permX2: [[0, 2, 1]]}
    products: [950, a3, a2]

  # Its page allows only these two equations.
  Einsum:
    args: {tensors: tensors, equation: "string = abcd,abced->abce", output: output}
    dtypes: [int16, uint16, int32, uint32, int64, uint64, fp16, fp32]
    shapes:
      tensors.1: tensors[0].shape if equation == 'a,b->ab' else tensors[0].shape[:3] + (5, tensors[0].shape[-1])
    any_shape: tensors.1
    formula: |
      a = tensors[0]; b = tensors[1]; is_outer = equation == 'a,b->ab'
      assert len(tensors) == 2 and (is_outer or equation == 'abcd,abced->abce')
      assert a.ndim == b.ndim == 1 if is_outer else a.ndim == 4 and b.ndim == 5 and a.shape[:3] == b.shape[:3]
      outer(a, b) if is_outer else (b @ a[..., None])[..., 0]
    products: [950, a3, a2, 310p]
