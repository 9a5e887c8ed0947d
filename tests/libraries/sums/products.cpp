// These operators multiply matrices. They ignore cubeMathType, so that a test can pair each mode
// with each precision of the operands.
#include <algorithm>
#include <bit>
#include <cmath>

#include "api/scalar.h"
#include "libraries/sums/entry.h"
#include "libraries/sums/summation.h"

namespace sums {
namespace {

float as_operand(float value) {
  constexpr uint32_t kTf32Bits = ~uint32_t{0x1FFF};
  const auto bits = std::bit_cast<uint32_t>(value);
  if (std::isnan(value)) return value;
  if (is_planted("tf32_operands") || is_planted("tf32_second_operand"))
    return std::bit_cast<float>((bits + 0x1000) & kTf32Bits);
  if (is_planted("truncated_tf32_operands")) return std::bit_cast<float>(bits & kTf32Bits);
  if (is_planted("fp16_operands")) return rounded_to(ACL_FLOAT16, value);
  return is_planted("bf16_operands") ? rounded_to(ACL_BF16, value) : value;
}

View broadcast_to(View tensor, const example::Shape& shape) {
  tensor.strides.insert(tensor.strides.begin(), shape.size() - tensor.shape.size(), 0);
  tensor.shape.insert(tensor.shape.begin(), shape.size() - tensor.shape.size(), 1);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (tensor.shape[axis] == 1) tensor.strides[axis] = 0;
  }
  tensor.shape = shape;
  return tensor;
}

example::Shape batch_of(const View& matrices) {
  return {matrices.shape.begin(), matrices.shape.end() - 2};
}

// This gives the rows or the columns of each matrix in the batch.
Rows read_operand(const View& matrices, example::Shape batch, int64_t axis) {
  batch.insert(batch.end(), matrices.shape.end() - 2, matrices.shape.end());
  Rows rows = read_rows(broadcast_to(matrices, batch), {axis});
  if (is_planted("tf32_second_operand") && axis == -1) return rows;
  for (Row& row : rows) std::ranges::transform(row, row.begin(), as_operand);
  return rows;
}

// Each fault is in a kernel that a library would pick only for some shapes.
bool loses_a_term(size_t m, size_t k, size_t n, const View& right) {
  if (is_planted("whole_tiles_lose_a_term")) return k > 0 && (m | k | n) % 128 == 0;
  if (is_planted("one_row_loses_a_term")) return m == 1 && k > 512 && n > 32;
  if (is_planted("split_depth_loses_a_term")) return m > 32 && k > 1024 && n > 32;
  return is_planted("transposed_loses_a_term") && k > 512 && n > 32 && right.strides.back() > 1;
}

// Each accumulator starts from its element of `firsts`, if there are any.
Row multiply(View left, View right, const Row& firsts = {}, float factor = 1) {
  if (left.shape.size() == 1) left = broadcast_to(left, {1, left.shape[0]});
  if (right.shape.size() == 1) {
    right.shape.push_back(1);
    right.strides.push_back(0);
  }
  const example::Shape batch = *example::broadcast(batch_of(left), batch_of(right));
  Rows rows = read_operand(left, batch, -1);
  for (Row& row : rows) std::ranges::for_each(row, [&](float& x) { x *= factor; });
  const Rows columns = read_operand(right, batch, -2);
  const size_t m = left.shape.end()[-2];
  const size_t n = right.shape.back();
  if (loses_a_term(m, left.shape.back(), n, right))
    std::ranges::for_each(rows, [](Row& row) { row.back() = 0; });
  Row product(rows.size() * n);
  for (size_t i = 0; i < product.size(); ++i)
    product[i] = dot(rows[i / n], columns[i / n / m * n + i % n], firsts.empty() ? 0 : firsts[i]);
  return product;
}

}  // namespace

SUMS_OPERATOR(Matmul, const aclTensor* self, const aclTensor* mat2, aclTensor* out,
              int8_t /*mode*/) {
  const auto work = [=] { write_all(View(out), multiply(View(self), View(mat2))); };
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(Addmm, const aclTensor* self, const aclTensor* mat1, const aclTensor* mat2,
              const aclScalar* beta_scalar, const aclScalar* alpha_scalar, aclTensor* out,
              int8_t /*mode*/) {
  const auto work = [=, beta = aclnn::value_as<float>(*beta_scalar),
                     alpha = aclnn::value_as<float>(*alpha_scalar)] {
    const View result(out);
    Row biases = read_all(broadcast_to(View(self), result.shape));
    const bool has_bias = beta != 0 || is_planted("reads_an_unused_bias");
    for (float& bias : biases) bias = has_bias ? beta * bias : 0;
    if (alpha == 1 && is_planted("bias_starts_the_sum"))
      return write_all(result, multiply(View(mat1), View(mat2), biases));
    const float early = is_planted("alpha_scales_an_operand") ? alpha : 1;
    Row product = multiply(View(mat1), View(mat2), {}, early);
    for (size_t i = 0; i < product.size(); ++i) product[i] = alpha / early * product[i] + biases[i];
    write_all(result, product);
  };
  return example::make_executor(work, size, executor);
}

}  // namespace sums
