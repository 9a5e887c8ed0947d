// These operators normalise over the last axes of a tensor.
#include <numeric>

#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

using OptionalTensor = std::optional<at::Tensor>;

// A statistic keeps the normalised axes, whose sizes are `normalized`, as 1.
at::DimVector statistic_shape(const Value& x, at::IntArrayRef normalized) {
  const size_t rank = x.shape.size();
  const size_t count = normalized.size();
  if (count == 0 || count > rank || x.shape.slice(rank - count) != normalized) {
    refuse(x.name, " has shape ", format_dims(x.shape), ", which cannot be normalised over ",
           format_dims(normalized));
  }
  at::DimVector shape(x.shape.slice(0, rank - count));
  shape.resize(rank, 1);
  return shape;
}

// `kinds` has a letter for each output: x for the shape of `x`, s for a statistic, and w for a
// weight. Each of `weights` must have the normalised shape.
Shapes norm_shapes(std::string_view kinds, const Value& x, at::IntArrayRef normalized,
                   const auto&... weights) {
  const at::DimVector statistic = statistic_shape(x, normalized);
  (require_shape(weights, normalized), ...);
  Shapes shapes;
  for (size_t i = 0; i < kinds.size(); ++i) {
    shapes[i] = at::DimVector(kinds[i] == 'x' ? x.shape : kinds[i] == 's' ? statistic : normalized);
  }
  return shapes;
}

// This returns `x`, once `other` is known to have its shape.
Value alike(const Value& x, const Value& other) {
  require_shape(other, x.shape);
  return x;
}

// This returns `x`, once the statistics are known to be of it.
Value with_statistics(const Value& x, at::IntArrayRef normalized, const auto&... statistics) {
  (require_shape(statistics, statistic_shape(x, normalized)), ...);
  return x;
}

Value with_addend(const Value& x, const Value& addend) {
  require_broadcast_to(addend, x.shape);
  return x;
}

// x is (B..., S, H), and the scale and the shift are (B..., H) or (B..., 1, H).
Shapes ada_layer_norm_shapes(const Value& x, const Value& scale, const Value& shift,
                             const Value& weight, const Value& bias) {
  const size_t rank = x.shape.size();
  if (rank < 2) refuse("x has rank ", rank, ", but must have at least rank 2");
  for (const Value* factor : {&scale, &shift}) {
    at::DimVector shape(x.shape.slice(0, rank - 2));
    if (factor->shape.size() == rank) shape.push_back(1);
    shape.push_back(x.shape.back());
    require_shape(*factor, shape);
  }
  return norm_shapes("x", x, x.shape.slice(rank - 1), weight, bias);
}

// The sizes are taken from the tensor, because a dry run's are not the caller's.
at::IntArrayRef last_sizes(const at::Tensor& x, size_t count) {
  return x.sizes().slice(x.dim() - count);
}

at::Tensor mean_of_last_axes(const at::Tensor& x, size_t count) {
  std::vector<int64_t> axes(count);
  std::iota(axes.begin(), axes.end(), x.dim() - count);
  return x.mean(axes, /*keepdim=*/true);
}

auto normalise_layer(const at::Tensor& x, size_t axis_count, const OptionalTensor& weight,
                     const OptionalTensor& bias, double eps) {
  return at::native_layer_norm(x, last_sizes(x, axis_count), weight, bias, eps);
}

at::Tensor ada_layer_norm(const at::Tensor& x, const at::Tensor& scale, const at::Tensor& shift,
                          const OptionalTensor& weight, const OptionalTensor& bias, double eps) {
  const auto per_row = [&](const at::Tensor& factor) {
    return factor.dim() == x.dim() ? factor : factor.unsqueeze(-2);
  };
  return std::get<0>(normalise_layer(x, 1, weight, bias, eps)) * (per_row(scale) + 1) +
         per_row(shift);
}

Results add_layer_norm(const at::Tensor& sum, const at::Tensor& gamma, const at::Tensor& beta,
                       double eps, bool gives_sum) {
  const auto [y, mean, rstd] = normalise_layer(sum, gamma.dim(), gamma, beta, eps);
  return {y, mean, rstd, gives_sum ? sum : at::Tensor()};
}

Results deep_norm(const at::Tensor& sum, const at::Tensor& gamma, const at::Tensor& beta,
                  double eps) {
  const auto [y, mean, rstd] = normalise_layer(sum, gamma.dim(), gamma, beta, eps);
  return {mean, rstd, y};
}

// ATen takes the shapes of the gradients from the weight and the bias, so both must exist.
auto layer_norm_backward(const at::Tensor& gradient, const at::Tensor& x, size_t axis_count,
                         const at::Tensor& mean, const at::Tensor& rstd,
                         const OptionalTensor& weight, std::array<bool, 3> mask) {
  const at::IntArrayRef sizes = last_sizes(x, axis_count);
  const at::Tensor gamma = weight ? *weight : at::ones(sizes, x.options());
  return at::native_layer_norm_backward(gradient, x, sizes, mean.contiguous(), rstd.contiguous(),
                                        gamma, gamma, mask);
}

// at::rms_norm does not return rstd.
std::tuple<at::Tensor, at::Tensor> normalise_rms(const at::Tensor& x, const at::Tensor& gamma,
                                                 double eps) {
  const at::Tensor rstd = at::rsqrt(mean_of_last_axes(x.square(), gamma.dim()) + eps);
  return {x * rstd * gamma, rstd};
}

Results add_rms_norm(const at::Tensor& sum, const at::Tensor& gamma, double eps) {
  const auto [y, rstd] = normalise_rms(sum, gamma, eps);
  return {y, rstd, sum};
}

Results add_rms_norm_cast(const at::Tensor& sum, const at::Tensor& gamma, double eps) {
  const auto [y, rstd] = normalise_rms(sum, gamma, eps);
  return {y, y, rstd, sum};
}

Results inplace_add_rms_norm(const at::Tensor& sum, const at::Tensor& gamma, double eps) {
  const auto [y, rstd] = normalise_rms(sum, gamma, eps);
  return {y, sum, rstd};
}

Results rms_norm_backward(const at::Tensor& dy, const at::Tensor& x, const at::Tensor& rstd,
                          const at::Tensor& gamma) {
  const at::Tensor weighted = dy * gamma;
  const at::Tensor projection = mean_of_last_axes(weighted * x, gamma.dim());
  return {rstd * (weighted - x * rstd.square() * projection),
          (dy * x * rstd).sum_to_size(gamma.sizes())};
}

// The three forms differ only in a last parameter, and in how a device would compute them.
#define LAYER_NORM(name, ...)                                                                      \
  GENERAL(name, norm_shapes("xss", input, normalizedShape.integers, weightOptional, biasOptional), \
          normalise_layer(input, normalizedShape.size(), weightOptional, biasOptional, eps),       \
          WIDE_TENSOR(input), INTS(normalizedShape), OPTIONAL_WIDE_TENSOR(weightOptional),         \
          OPTIONAL_WIDE_TENSOR(biasOptional), DOUBLE(eps), OUTPUT(out),                            \
          OPTIONAL_OUTPUT(meanOutOptional),                                                        \
          OPTIONAL_OUTPUT(rstdOutOptional) __VA_OPT__(, ) __VA_ARGS__)

}  // namespace

LAYER_NORM(LayerNorm);
LAYER_NORM(FastLayerNorm);
LAYER_NORM(LayerNormWithImplMode, IN_RANGE(int32_t, implMode, 0, 2));
GENERAL(AdaLayerNorm, ada_layer_norm_shapes(x, scale, shift, weightOptional, biasOptional),
        ada_layer_norm(x, scale, shift, weightOptional, biasOptional, epsilon), WIDE_TENSOR(x),
        WIDE_TENSOR(scale), WIDE_TENSOR(shift), OPTIONAL_WIDE_TENSOR(weightOptional),
        OPTIONAL_WIDE_TENSOR(biasOptional), DOUBLE(epsilon), OUTPUT(out));
GENERAL(AddLayerNorm,
        norm_shapes("xssx", with_addend(alike(x1, x2), biasOptional), gamma.shape, beta),
        add_layer_norm(biasOptional ? x1 + x2 + *biasOptional : x1 + x2, gamma, beta, epsilon,
                       additionalOutput),
        WIDE_TENSOR(x1), WIDE_TENSOR(x2), WIDE_TENSOR(gamma), WIDE_TENSOR(beta),
        OPTIONAL_WIDE_TENSOR(biasOptional), DOUBLE(epsilon), BOOL(additionalOutput), OUTPUT(yOut),
        OUTPUT(meanOut), OUTPUT(rstdOut), OUTPUT(xOut));
GENERAL(DeepNorm, norm_shapes("ssx", alike(x, gx), gamma.shape, beta),
        deep_norm(x.mul(alpha) + gx, gamma, beta, epsilon), WIDE_TENSOR(x), WIDE_TENSOR(gx),
        WIDE_TENSOR(beta), WIDE_TENSOR(gamma), DOUBLE(alpha), DOUBLE(epsilon), OUTPUT(meanOut),
        OUTPUT(rstdOut), OUTPUT(yOut));
GENERAL(LayerNormBackward,
        norm_shapes("xww",
                    with_statistics(alike(input, gradOut), normalizedShape.integers, mean, rstd),
                    normalizedShape.integers, weightOptional, biasOptional),
        layer_norm_backward(gradOut, input, normalizedShape.size(), mean, rstd, weightOptional,
                            outputMask),
        WIDE_TENSOR(gradOut), WIDE_TENSOR(input), INTS(normalizedShape), WIDE_TENSOR(mean),
        WIDE_TENSOR(rstd), OPTIONAL_WIDE_TENSOR(weightOptional), OPTIONAL_TENSOR(biasOptional),
        OUTPUT_MASK(outputMask), OPTIONAL_OUTPUT(gradInputOut), OPTIONAL_OUTPUT(gradWeightOut),
        OPTIONAL_OUTPUT(gradBiasOut));

GENERAL(RmsNorm, norm_shapes("xs", x, gamma.shape), normalise_rms(x, gamma, epsilon),
        WIDE_TENSOR(x), WIDE_TENSOR(gamma), DOUBLE(epsilon), OUTPUT(yOut), OUTPUT(rstdOut));
GENERAL(GemmaRmsNorm, norm_shapes("xs", x, gamma.shape), normalise_rms(x, gamma + 1, epsilon),
        WIDE_TENSOR(x), WIDE_TENSOR(gamma), DOUBLE(epsilon), OUTPUT(yOut), OUTPUT(rstdOut));
GENERAL(AddRmsNorm, norm_shapes("xsx", alike(x1, x2), gamma.shape),
        add_rms_norm(x1 + x2, gamma, epsilon), WIDE_TENSOR(x1), WIDE_TENSOR(x2), WIDE_TENSOR(gamma),
        DOUBLE(epsilon), OUTPUT(yOut), OPTIONAL_OUTPUT(rstdOut), OPTIONAL_OUTPUT(xOut));
GENERAL(AddRmsNormCast, norm_shapes("xxsx", alike(x1, x2), gamma.shape),
        add_rms_norm_cast(x1 + x2, gamma, epsilon), WIDE_TENSOR(x1), WIDE_TENSOR(x2),
        WIDE_TENSOR(gamma), DOUBLE(epsilon), OUTPUT(y1Out), OUTPUT(y2Out), OUTPUT(rstdOut),
        OUTPUT(xOut));
GENERAL(InplaceAddRmsNorm, norm_shapes("xxs", alike(x1Ref, x2Ref), gamma.shape),
        inplace_add_rms_norm(widen(x1Ref) + widen(x2Ref), gamma, epsilon), INOUT(x1Ref),
        INOUT(x2Ref), WIDE_TENSOR(gamma), DOUBLE(epsilon), OUTPUT(rstdOut));
GENERAL(RmsNormGrad,
        norm_shapes("xw", with_statistics(alike(x, dy), gamma.shape, rstd), gamma.shape),
        rms_norm_backward(dy, x, rstd, gamma), WIDE_TENSOR(dy), WIDE_TENSOR(x), WIDE_TENSOR(rstd),
        WIDE_TENSOR(gamma), OUTPUT(dxOut), OUTPUT(dgammaOut));

}  // namespace aclnn::pytorch
