// These are the products of vectors and matrices.
#include <ATen/ExpandUtils.h>

#include <algorithm>
#include <utility>

#include "torch/table/aliasing.h"
#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

// This follows torch.matmul: a vector is a matrix that loses its extra axis, and batches broadcast.
at::DimVector matmul_shape(at::IntArrayRef a, at::IntArrayRef b) {
  if (a.empty() || b.empty() || a.back() != b[b.size() > 1 ? b.size() - 2 : 0]) {
    refuse("the shapes ", format_dims(a), " and ", format_dims(b), " cannot be multiplied");
  }
  const auto batch = [](at::IntArrayRef shape) {
    return shape.slice(0, std::max<size_t>(shape.size(), 2) - 2);
  };
  at::DimVector shape = at::infer_size_dimvector(batch(a), batch(b));
  if (a.size() > 1) shape.push_back(a[a.size() - 2]);
  if (b.size() > 1) shape.push_back(b.back());
  return shape;
}

at::DimVector product_shape(const Value& a, size_t a_rank, const Value& b, size_t b_rank) {
  require_rank(a, a_rank);
  require_rank(b, b_rank);
  return matmul_shape(a.shape, b.shape);
}

// Unlike in matmul_shape, a batch of 1 does not broadcast.
at::DimVector bmm_shape(at::IntArrayRef a, at::IntArrayRef b) {
  if (a.size() != 3 || b.size() != 3 || a[0] != b[0]) {
    refuse("the shapes ", format_dims(a), " and ", format_dims(b),
           " are not equal batches of matrices");
  }
  return matmul_shape(a, b);
}

at::DimVector addbmm_shape(const Value& a, const Value& b) {
  const at::DimVector shape = bmm_shape(a.shape, b.shape);
  return {shape[1], shape[2]};
}

at::DimVector outer_shape(const Value& a, const Value& b) {
  require_rank(a, 1);
  require_rank(b, 1);
  return {a.shape[0], b.shape[0]};
}

// This returns the product's shape, to which the other tensors must broadcast.
at::DimVector with_terms(at::DimVector shape, const auto&... terms) {
  (require_broadcast_to(terms, shape), ...);
  return shape;
}

at::DimVector gemm_shape(const Value& matrix, const Value& transposed) {
  require_rank(matrix, 2);
  at::DimVector shape(matrix.shape);
  if (transposed.scalar->toBool()) std::swap(shape[0], shape[1]);
  return shape;
}

at::DimVector permuted(at::IntArrayRef shape, const Value& order) {
  if (shape.size() != 3 || order.integers.size() != 3) {
    refuse(order.name, " and the tensor that it permutes must have 3 axes");
  }
  at::DimVector sizes;
  for (const int64_t axis : order.integers) sizes.push_back(shape[at::maybe_wrap_dim(axis, 3)]);
  return sizes;
}

at::DimVector einsum_shape(const Call& call, const std::string& equation) {
  if (call.inputs.size() != 2)
    refuse("tensors has ", call.inputs.size(), " members, but must have 2");
  const at::DimVector& a = call.inputs[0].shape;
  const at::DimVector& b = call.inputs[1].shape;
  if (equation == "a,b->ab") {
    if (a.size() == 1 && b.size() == 1) return {a[0], b[0]};
  } else if (equation == "abcd,abced->abce") {
    if (b.size() == 5 && a == at::DimVector{b[0], b[1], b[2], b[4]})
      return {b[0], b[1], b[2], b[3]};
  } else {
    refuse("equation is ", equation, ", but must be a,b->ab or abcd,abced->abce");
  }
  refuse("the shapes ", format_dims(a), " and ", format_dims(b), " do not fit ", equation);
}

// An Operands gives the tensors of one product a common dtype, and aligns them for the BLAS.
class Operands {
 public:
  Operands(at::ScalarType out_type, const at::Tensor& first, const auto&... others)
      : out_type_(out_type), common_(first.scalar_type()) {
    ((common_ = at::promoteTypes(common_, others.scalar_type())), ...);
  }

  at::Tensor operator()(const at::Tensor& tensor) const {
    const at::Tensor operand = for_fused_on_gpu(tensor.to(common_), out_type_);
    return is_aligned(operand) ? operand : copy_with_strides(operand);
  }

 private:
  at::ScalarType out_type_;
  at::ScalarType common_;
};

// These call an ATen product of two tensors, or one that also adds a third.
#define PRODUCT(function, a, b)                    \
  [&] {                                            \
    const Operands operand(out_type, a, b);        \
    return ATEN(function, operand(a), operand(b)); \
  }()

#define ADD_PRODUCT(function, type, self, a, b, beta, alpha)                   \
  [&] {                                                                        \
    const Operands operand(type, self, a, b);                                  \
    return ATEN(function, operand(self), operand(a), operand(b), beta, alpha); \
  }()

// Mode 4 adds the bias in fp32, but cuBLAS may first round the product to 16 bits.
at::ScalarType sum_type(int64_t cube_math_type, at::ScalarType out_type) {
  return cube_math_type == 4 ? at::kFloat : out_type;
}

// An empty batch stands for a product that is ignored, so that its NaNs are ignored too.
at::Tensor unless_zero(const at::Scalar& alpha, const at::Tensor& batch) {
  return alpha.toComplexDouble() == 0.0 ? batch.narrow(0, 0, 0) : batch;
}

at::Tensor batched_like(const at::Tensor& other, const at::Tensor& batch) {
  return batch.size(0) == 1 ? batch.expand({other.size(0), -1, -1}) : batch;
}

at::Tensor transposed_if(int64_t flag, const at::Tensor& matrix) {
  return flag != 0 ? matrix.t() : matrix;
}

at::Tensor einsum_of(const std::string& equation, at::TensorList tensors, at::ScalarType out_type) {
  const Operands operand(out_type, tensors[0], tensors[1]);
  return at::einsum(equation, {operand(tensors[0]), operand(tensors[1])});
}

at::Tensor fused_matmul(const at::Tensor& x1, const at::Tensor& x2,
                        const std::optional<at::Tensor>& bias, const std::optional<at::Tensor>& x3,
                        const std::string& type, at::ScalarType out_type) {
  const Operands operand(out_type, x1, x2);
  at::Tensor product = at::matmul(operand(x1), operand(x2));
  if (type == "gelu_erf" || type == "gelu_tanh") {
    if (bias) refuse("fusedOpType is ", type, ", which takes no bias");
    return at::gelu(product, type == "gelu_erf" ? "none" : "tanh");
  }
  if (bias) product = product + *bias;
  if (type == "add" || type == "mul") {
    if (!x3) refuse("fusedOpType is ", type, ", which needs x3");
    return type == "add" ? product + *x3 : product * *x3;
  }
  if (type == "relu") return at::relu(product);
  if (type == "16cast32" && out_type != at::kFloat)
    refuse("fusedOpType is 16cast32, but y is not fp32");
  if (!type.empty() && type != "16cast32") refuse("fusedOpType is ", type, ", which is unknown");
  return product;
}

at::DimVector without_extras(at::DimVector shape, const Value& bias, const Value& scale) {
  if (!bias.is_null || !scale.is_null) refuse("this library takes only a null bias and scale");
  return shape;
}

at::Tensor permuted_bmm(const at::Tensor& a, const at::Tensor& b, at::IntArrayRef order,
                        at::ScalarType out_type) {
  const Operands operand(out_type, a, b);
  return at::bmm(operand(a), operand(b)).permute(order);
}

// Each mode allows a device some loss of precision, and none demands it.
#define CUBE_MATH_TYPE IN_RANGE(int8_t, cubeMathType, 0, 4)

}  // namespace

GENERAL(BatchMatMul, product_shape(self, 3, mat2, 3), PRODUCT(matmul, self, mat2), TENSOR(self),
        TENSOR(mat2), OUTPUT(out), CUBE_MATH_TYPE);
GENERAL(Dot, product_shape(self, 1, tensor, 1), PRODUCT(dot, self, tensor), TENSOR(self),
        TENSOR(tensor), OUTPUT(out));
GENERAL(Einsum, einsum_shape(call, equation.text), einsum_of(equation, tensors, out_type),
        TENSORS(tensors), STRING(equation), OUTPUT(output));
GENERAL(Ger, outer_shape(self, vec2), ATEN(outer, self, vec2), FUSED_TENSOR(self),
        FUSED_TENSOR(vec2), OUTPUT(out));
GENERAL(Matmul, matmul_shape(self.shape, mat2.shape), PRODUCT(matmul, self, mat2), TENSOR(self),
        TENSOR(mat2), OUTPUT(out), CUBE_MATH_TYPE);
GENERAL(Mm, product_shape(self, 2, mat2, 2), PRODUCT(mm, self, mat2), TENSOR(self), TENSOR(mat2),
        OUTPUT(out), CUBE_MATH_TYPE);
GENERAL(Mv, product_shape(self, 2, vec, 1), PRODUCT(mv, self, vec), TENSOR(self), TENSOR(vec),
        OUTPUT(out), CUBE_MATH_TYPE);
GENERAL(TransposeBatchMatMul,
        without_extras(permuted(bmm_shape(permuted(x1.shape, permX1), permuted(x2.shape, permX2)),
                                permY),
                       bias, scale),
        permuted_bmm(x1.permute(permX1), x2.permute(permX2), permY, out_type), TENSOR(x1),
        TENSOR(x2), OPTIONAL_TENSOR(bias), OPTIONAL_TENSOR(scale), INTS(permX1), INTS(permX2),
        INTS(permY), CUBE_MATH_TYPE, IN_RANGE(int32_t, batchSplitFactor, 1, 1), OUTPUT(out));

// ATen's addbmm rounds after each matrix of the batch, and its addr after each step.
GENERAL_WITH_INPLACE(Addbmm, with_terms(addbmm_shape(batch1, batch2), self),
                     ADD_PRODUCT(addbmm, out_type, self, unless_zero(alpha, batch1),
                                 unless_zero(alpha, batch2), beta, alpha),
                     WIDE_TENSOR(self), WIDE_TENSOR(batch1), WIDE_TENSOR(batch2), SCALAR(beta),
                     SCALAR(alpha), OUTPUT(out), CUBE_MATH_TYPE);
GENERAL_WITH_INPLACE(Addr, with_terms(outer_shape(vec1, vec2), self),
                     ADD_PRODUCT(addr, out_type, self, vec1, vec2, betaOptional.value_or(1),
                                 alphaOptional.value_or(1)),
                     WIDE_TENSOR(self), WIDE_TENSOR(vec1), WIDE_TENSOR(vec2),
                     OPTIONAL_SCALAR(betaOptional), OPTIONAL_SCALAR(alphaOptional), OUTPUT(out));

GENERAL_WITH_INPLACE(Addmm, with_terms(product_shape(mat1, 2, mat2, 2), self),
                     ADD_PRODUCT(addmm, sum_type(cubeMathType, out_type), self, mat1, mat2, beta,
                                 alpha),
                     TENSOR(self), TENSOR(mat1), TENSOR(mat2), SCALAR(beta), SCALAR(alpha),
                     OUTPUT(out), CUBE_MATH_TYPE);
// If the vector is empty, ATen's addmv does not broadcast `self`.
GENERAL(Addmv, with_terms(product_shape(mat, 2, vec, 1), self),
        ADD_PRODUCT(addmv, sum_type(cubeMathType, out_type), self.expand(mat.size(0)), mat, vec,
                    beta, alpha),
        TENSOR(self), TENSOR(mat), TENSOR(vec), SCALAR(alpha), SCALAR(beta), OUTPUT(out),
        CUBE_MATH_TYPE);
GENERAL(Baddbmm, with_terms(product_shape(batch1, 3, batch2, 3), self),
        ADD_PRODUCT(baddbmm, sum_type(cubeMathType, out_type), self, batched_like(batch2, batch1),
                    batched_like(batch1, batch2), beta, alpha),
        TENSOR(self), TENSOR(batch1), TENSOR(batch2), SCALAR(beta), SCALAR(alpha), OUTPUT(out),
        CUBE_MATH_TYPE);
GENERAL(InplaceBaddbmm, bmm_shape(batch1.shape, batch2.shape),
        ADD_PRODUCT(baddbmm, sum_type(cubeMathType, out_type), selfRef, batch1, batch2, beta,
                    alpha),
        INOUT(selfRef), TENSOR(batch1), TENSOR(batch2), SCALAR(beta), SCALAR(alpha),
        CUBE_MATH_TYPE);
GENERAL(FusedMatmul, with_terms(matmul_shape(x1.shape, x2.shape), bias, x3),
        fused_matmul(x1, x2, bias, x3, fusedOpType, out_type), WIDE_TENSOR(x1), WIDE_TENSOR(x2),
        OPTIONAL_WIDE_TENSOR(bias), OPTIONAL_WIDE_TENSOR(x3), STRING(fusedOpType), CUBE_MATH_TYPE,
        OUTPUT(y));
GENERAL(Gemm, with_terms(matmul_shape(gemm_shape(A, transA), gemm_shape(B, transB)), C),
        ADD_PRODUCT(addmm, sum_type(cubeMathType, out_type), C, transposed_if(transA, A),
                    transposed_if(transB, B), beta, alpha),
        TENSOR(A), TENSOR(B), TENSOR(C), FLOAT(alpha), FLOAT(beta), INT64(transA), INT64(transB),
        OUTPUT(out), CUBE_MATH_TYPE);

}  // namespace aclnn::pytorch
