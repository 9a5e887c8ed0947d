// These operators normalise each channel of a tensor, or each group of channels.
#include <c10/util/accumulate.h>

#include <numeric>

#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

// This returns (C) for an `x` of (N, C, ...). Each of `per_channel` must have that shape.
at::DimVector channel_shape(const Value& x, const auto&... per_channel) {
  if (x.shape.size() < 2) refuse(x.name, " has rank ", x.shape.size(), ", so it has no channels");
  (require_shape(per_channel, x.shape[1]), ...);
  return {x.shape[1]};
}

Shapes batch_norm_shapes(const Value& input, const auto&... per_channel) {
  const at::DimVector channels = channel_shape(input, per_channel...);
  return {channels, channels, at::DimVector(input.shape), channels, channels};
}

Shapes gradient_shapes(const Value& gradient, const Value& input, const auto&... per_channel) {
  const at::DimVector channels = channel_shape(input, per_channel...);
  return {at::DimVector(common_shape(input, gradient)), channels, channels};
}

Shapes group_norm_shapes(const Value& self, const Value& group, const auto&... per_channel) {
  const int64_t channels = channel_shape(self, per_channel...).front();
  const int64_t groups = group.integer_in(1, INT64_MAX);
  if (channels % groups != 0)
    refuse("group is ", groups, ", but there are ", channels, " channels");
  const at::DimVector statistic = {self.shape[0], groups};
  return {at::DimVector(self.shape), statistic, statistic};
}

int64_t plane_size(at::IntArrayRef shape) { return c10::multiply_integers(shape.slice(2)); }

// This returns `x`, once the three numbers are known to repeat its shape.
Value with_sizes(const Value& x, const Value& batch, const Value& channels, const Value& plane) {
  channel_shape(x);
  batch.integer_in(x.shape[0], x.shape[0]);
  channels.integer_in(x.shape[1], x.shape[1]);
  plane.integer_in(plane_size(x.shape), plane_size(x.shape));
  return x;
}

Shapes group_norm_backward_shapes(const Value& gradient, const Value& input, const Value& mean,
                                  const Value& rstd, const Value& gamma, const Value& group) {
  const at::DimVector statistic = group_norm_shapes(input, group)[1];
  require_shape(mean, statistic);
  require_shape(rstd, statistic);
  return gradient_shapes(gradient, input, gamma);
}

bool has_channels_last(const std::string& format) {
  if (format != "NCHW" && format != "NHWC")
    refuse("dataFormat is ", format, ", but must be NCHW or NHWC");
  return format == "NHWC";
}

Shapes instance_norm_shapes(const Value& x, const Value& gamma, const Value& beta,
                            const Value& format) {
  require_rank(x, 4);
  const size_t axis = has_channels_last(format.text) ? 3 : 1;
  require_shape(gamma, x.shape[axis]);
  require_shape(beta, x.shape[axis]);
  at::DimVector statistic = {x.shape[0], 1, 1, 1};
  statistic[axis] = x.shape[axis];
  return {at::DimVector(x.shape), statistic, statistic};
}

// ATen's training form returns an inverse deviation, from which a small variance cannot be had. So
// its two halves are called instead: the statistics, and then the form that is given them.
Results normalise_batch(const at::Tensor& input, const std::optional<at::Tensor>& weight,
                        const std::optional<at::Tensor>& bias,
                        const std::optional<at::Tensor>& running_mean,
                        const std::optional<at::Tensor>& running_var, bool training,
                        double momentum, double eps) {
  const auto normalise = [&](const at::Tensor& mean, const at::Tensor& variance) {
    return std::get<0>(at::native_batch_norm(input, weight, bias, mean, variance, false, 0, eps));
  };
  const auto wide_copy = [](const std::optional<at::Tensor>& running) {
    return running ? widen(*running).clone(at::MemoryFormat::Contiguous) : at::Tensor();
  };
  const at::Tensor new_mean = wide_copy(running_mean);
  const at::Tensor new_var = wide_copy(running_var);
  if (!training) {
    if (!running_mean || !running_var)
      refuse("outside training, runningMean and runningVar are needed");
    return {at::Tensor(), at::Tensor(), normalise(new_mean, new_var)};
  }
  const auto [mean, variance] = at::batch_norm_update_stats(input, new_mean, new_var, momentum);
  return {new_mean, new_var, normalise(mean, variance), mean, variance};
}

// ATen divides by zero if the input is empty, and misreads some strided tensors.
Results batch_norm_backward(const at::Tensor& gradient, const at::Tensor& input,
                            const at::Tensor& weight, const at::Tensor& mean,
                            const at::Tensor& variance, bool training, double eps,
                            std::array<bool, 3> mask) {
  if (input.numel() == 0) return {input, at::zeros_like(weight), at::zeros_like(weight)};
  const at::Tensor dense_mean = mean.contiguous();
  return to_results(at::native_batch_norm_backward(
      gradient.contiguous(), input.contiguous(), weight.contiguous(), dense_mean,
      variance.contiguous(), dense_mean, at::rsqrt(variance + eps), training, eps, mask));
}

// A dry run has fewer channels than the caller, so it takes fewer groups.
Results normalise_groups(const at::Tensor& self, const std::optional<at::Tensor>& gamma,
                         const std::optional<at::Tensor>& beta, int64_t group, double eps,
                         bool with_silu) {
  const auto dense = [](const std::optional<at::Tensor>& weight) {
    return weight ? weight->contiguous() : at::Tensor();
  };
  const auto [y, mean, rstd] = at::native_group_norm(
      self.contiguous(), dense(gamma), dense(beta), self.size(0), self.size(1),
      plane_size(self.sizes()), std::gcd(group, self.size(1)), eps);
  return {with_silu ? at::silu(y) : y, mean, rstd};
}

auto group_norm_backward(const at::Tensor& gradient, const at::Tensor& input,
                         const at::Tensor& mean, const at::Tensor& rstd, const at::Tensor& gamma,
                         std::array<bool, 3> mask) {
  return at::native_group_norm_backward(gradient.contiguous(), input.contiguous(),
                                        mean.contiguous(), rstd.contiguous(), gamma.contiguous(),
                                        input.size(0), input.size(1), plane_size(input.sizes()),
                                        mean.size(1), mask);
}

Results normalise_instances(const at::Tensor& x, const at::Tensor& gamma, const at::Tensor& beta,
                            bool channels_last, double eps) {
  const int64_t height = channels_last ? 1 : 2;
  const auto [variance, mean] =
      at::var_mean(x, {height, height + 1}, /*unbiased=*/false, /*keepdim=*/true);
  const auto per_channel = [&](const at::Tensor& weight) {
    return channels_last ? weight : weight.unsqueeze(1).unsqueeze(2);
  };
  return {(x - mean) * at::rsqrt(variance + eps) * per_channel(gamma) + per_channel(beta), mean,
          variance};
}

}  // namespace

GENERAL(BatchNorm, batch_norm_shapes(input, weight, bias, runningMean, runningVar),
        normalise_batch(input, weight, bias, runningMean, runningVar, training, momentum, eps),
        WIDE_TENSOR(input), OPTIONAL_WIDE_TENSOR(weight), OPTIONAL_WIDE_TENSOR(bias),
        OPTIONAL_INOUT(runningMean), OPTIONAL_INOUT(runningVar), BOOL(training), DOUBLE(momentum),
        DOUBLE(eps), OUTPUT(output), OUTPUT(saveMean), OUTPUT(saveInvstd));
// In spite of its name, saveInvstd holds a variance.
GENERAL(BatchNormBackward,
        gradient_shapes(gradOut, input, weight, runningMean, runningVar, saveMean, saveInvstd),
        batch_norm_backward(gradOut, input, weight, training ? saveMean : runningMean,
                            training ? saveInvstd : runningVar, training, eps, outputMask),
        WIDE_TENSOR(gradOut), WIDE_TENSOR(input), WIDE_TENSOR(weight), WIDE_TENSOR(runningMean),
        WIDE_TENSOR(runningVar), WIDE_TENSOR(saveMean), WIDE_TENSOR(saveInvstd), BOOL(training),
        DOUBLE(eps), OUTPUT_MASK(outputMask), OPTIONAL_OUTPUT(gradInput),
        OPTIONAL_OUTPUT(gradWeight), OPTIONAL_OUTPUT(gradBias));

GENERAL(GroupNorm, group_norm_shapes(with_sizes(self, N, C, HxW), group, gamma, beta),
        normalise_groups(self, gamma, beta, group, eps, false), WIDE_TENSOR(self),
        WIDE_TENSOR(gamma), WIDE_TENSOR(beta), INT64(N), INT64(C), INT64(HxW), INT64(group),
        DOUBLE(eps), OUTPUT(out), OUTPUT(meanOut), OUTPUT(rstdOut));
GENERAL(GroupNormSilu, group_norm_shapes(self, group, gamma, beta),
        normalise_groups(self, gamma, beta, group, eps, true), WIDE_TENSOR(self),
        WIDE_TENSOR(gamma), WIDE_TENSOR(beta), INT64(group), DOUBLE(eps), OUTPUT(out),
        OUTPUT(meanOut), OUTPUT(rstdOut));
GENERAL(GroupNormSiluV2, group_norm_shapes(self, group, gamma, beta),
        normalise_groups(self, gamma, beta, group, eps, activateSilu), WIDE_TENSOR(self),
        WIDE_TENSOR(gamma), WIDE_TENSOR(beta), INT64(group), DOUBLE(eps), BOOL(activateSilu),
        OUTPUT(out), OUTPUT(meanOut), OUTPUT(rstdOut));
GENERAL(GroupNormBackward,
        group_norm_backward_shapes(gradOut, with_sizes(input, N, C, HxW), mean, rstd, gamma, group),
        group_norm_backward(gradOut, input, mean, rstd, gamma, outputMask), WIDE_TENSOR(gradOut),
        WIDE_TENSOR(input), WIDE_TENSOR(mean), WIDE_TENSOR(rstd), WIDE_TENSOR(gamma), INT64(N),
        INT64(C), INT64(HxW), INT64(group), OUTPUT_MASK(outputMask), OUTPUT(gradInput),
        OUTPUT(gradGammaOut), OUTPUT(gradBetaOut));

GENERAL(InstanceNorm, instance_norm_shapes(x, gamma, beta, dataFormat),
        normalise_instances(x, gamma, beta, has_channels_last(dataFormat), eps), WIDE_TENSOR(x),
        WIDE_TENSOR(gamma), WIDE_TENSOR(beta), STRING(dataFormat), DOUBLE(eps), OUTPUT(y),
        OUTPUT(mean), OUTPUT(variance));

// ATen would round the factor to 16 bits before it multiplies.
GENERAL_WITH_INPLACE(Renorm, self.shape, at::renorm(self, p, dim, maxNorm), WIDE_TENSOR(self),
                     SCALAR(p), INT64(dim), SCALAR(maxNorm), OUTPUT(out));

}  // namespace aclnn::pytorch
