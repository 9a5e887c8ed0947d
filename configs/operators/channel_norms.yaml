# Operators that normalise each channel, group or slice of a tensor, and their gradients.
#
# Many kernels fold the mean into the bias, so each `also` has that form.
x-lists:
  - &floats [fp16, bf16, fp32]
  - &usual [950, a3, a2, 310p, 910]
  - &positive 0.01..100

operators:
  # The saved statistic is a variance, as on the A2 and the A3.
  BatchNorm:
    args:
      input: tensor
      weight: optional tensor
      bias: optional tensor
      runningMean: optional inout
      runningVar: optional inout
      training: bool = 1
      momentum: double = 0.1
      eps: double = 1e-5
      output: output
      saveMean: output
      saveInvstd: output
    dtypes:
      input: *floats
      weight: *floats
      bias: *floats
      runningMean: *floats
      runningVar: *floats
      saveMean: *floats
      saveInvstd: *floats
    shapes:
      weight: &channels input.shape[1:2]
      bias: *channels
      runningMean: *channels
      runningVar: *channels
    written_if: {saveMean: training, saveInvstd: training}
    formula: |
      column = input.shape[1:2] + (1,) * (input.ndim - 2)
      axes = (0,) + range(2, input.ndim)
      assert input.ndim >= 2 and input.size > 0
      assert training and runningVar is None if runningMean is None else runningVar is not None
      saveMean = mean(input, axes)
      saveInvstd = var(input, axes)
      centre = saveMean if training else runningMean
      spread = saveInvstd if training else runningVar
      m = centre.reshape(column); r = rsqrt(spread + eps).reshape(column)
      w = 1 if weight is None else weight.reshape(column); b = 0 if bias is None else bias.reshape(column)
      output = (input - m) * r * w + b
      runningMean = (1 - momentum) * runningMean + momentum * saveMean if training else runningMean
      runningVar = (1 - momentum) * runningVar + momentum * var(input, axes, 1) if training else runningVar
    also: output = input * (r * w) + (b - m * (r * w))
    domain: {runningVar: *positive}
    values: {momentum: [0.037, 0, 1]}
    kernels:
      - name: batch_norm
        outputs: [output, runningMean, runningVar, saveMean, saveInvstd, _]
        attributes: {epsilon: eps, is_training: training, exponential_avg_factor: momentum}
        set: {eps: 1e-4, training: true, momentum: 1}
        channels: [input, output]
      # Its last output is an rstd. The entry point's own statistic is judged in that place.
      - name: batch_norm_v3
        outputs: [output, runningMean, runningVar, saveMean, saveInvstd]
        attributes: &flags {epsilon: eps, is_training: training}
        set: {eps: 1e-5, training: true, momentum: 0.1}
        channels: [input, output]
    products: *usual
    deviations:
      - on: [950, 310p, 910]
        error: |
          output = 0; saveMean = 0; runningMean = 0; runningVar = 0
          saveInvstd = inf
        reason: only the A2 and the A3 are documented to save a variance
      - on: torch-cuda
        dtypes: [bf16, fp32]
        error: |
          saveMean = 0; saveInvstd = 0; runningMean = 0; runningVar = 0
          output = inf if isinf(w * (input - m)) else r * 2.0 ** -149
        reason: the weight is applied before the deviation is divided out, so a product overflows or underflows
        example: batch_norm/fp32/48x48/training=0/momentum=0.1/eps=1e-05/weight.data=special/runningVar.data=decades(0.01..100)

  BatchNormBackward:
    args:
      gradOut: tensor
      input: tensor
      weight: tensor
      runningMean: tensor
      runningVar: tensor
      saveMean: tensor
      saveInvstd: tensor
      training: bool = 1
      eps: double = 1e-5
      outputMask: bools = 1:1:1
      gradInput: optional output
      gradWeight: optional output
      gradBias: optional output
    dtypes:
      gradOut: *floats
      weight: *floats
      runningMean: *floats
      runningVar: *floats
      saveMean: *floats
      saveInvstd: *floats
      gradWeight: *floats
      gradBias: *floats
    shapes:
      weight: *channels
      runningMean: *channels
      runningVar: *channels
      saveMean: *channels
      saveInvstd: *channels
    written_if: {gradInput: "outputMask[0]", gradWeight: "outputMask[1]", gradBias: "outputMask[2]"}
    formula: |
      column = input.shape[1:2] + (1,) * (input.ndim - 2)
      axes = (0,) + range(2, input.ndim)
      centre = saveMean if training else runningMean
      spread = saveInvstd if training else runningVar
      assert input.ndim >= 2 and gradOut.shape == input.shape
      rstd = rsqrt(spread + eps).reshape(column)
      normal = (input - centre.reshape(column)) * rstd
      gradBias = sum(gradOut, axes)
      gradWeight = sum(gradOut * normal, axes)
      drift = mean(gradOut, axes, keepdims=True) + normal * mean(gradOut * normal, axes, keepdims=True)
      gradInput = (gradOut - drift if training else gradOut) * rstd * weight.reshape(column)
    also: |
      centred = input - centre.reshape(column)
      moment = sum(gradOut * centred, axes, keepdims=True)
      gradWeight = (moment * rstd).reshape(-1)
      shift = mean(gradOut, axes, keepdims=True) + centred * (moment * rstd * rstd / size(input, axes))
      gradInput = (gradOut - shift if training else gradOut) * rstd * weight.reshape(column)
    domain: {runningVar: *positive, saveInvstd: *positive}
    kernels:
      - name: batch_norm_grad
        inputs: [gradOut, input, weight, saveMean, saveInvstd, _]
        like: {runningMean: saveMean, runningVar: saveInvstd}
        outputs: &with_reserves [gradInput, gradWeight, gradBias, _, _]
        attributes: *flags
        when: {is_training: true}
        set: &all_gradients {eps: 1e-4, outputMask: "1:1:1"}
        channels: &images [gradOut, input, gradInput]
      - name: batch_norm_grad
        inputs: [gradOut, input, weight, runningMean, runningVar, _]
        like: {saveMean: runningMean, saveInvstd: runningVar}
        outputs: *with_reserves
        attributes: *flags
        when: {is_training: false}
        set: *all_gradients
        channels: *images
      - name: batch_norm_grad_v3
        attributes: *flags
        set: {eps: 1e-5, training: false, outputMask: "1:1:1"}
        reads: {is_training: true}
        if: not is_training
        channels: *images
      - {name: batch_norm_grad_v3, skip: in training the kernel reads an rstd and not a variance}
    products: [950, a3, a2, 910]
    deviations:
      - on: torch-cuda
        dtypes: [bf16, fp32]
        error: |
          w = weight.reshape(column); gradWeight = 0; gradBias = 0
          overflows = isinf(w * rstd) or (not training and isinf(gradOut * w))
          later = abs(gradOut - drift) if training else maximum(abs(gradOut), rstd)
          gradInput = inf if overflows else later * 2.0 ** -149
        reason: the weight is applied first, and the product overflows or underflows
        example: batch_norm_backward/fp32/48x48/training=1/eps=1e-05/outputMask=1:1:1/weight.data=special/runningVar.data=decades(0.01..100)/saveInvstd.data=decades(0.01..100)

  GroupNorm:
    args:
      self: tensor
      gamma: tensor
      beta: tensor
      N: int64
      C: int64
      HxW: int64
      group: int64 = 2
      eps: double = 1e-5
      out: output
      meanOut: output
      rstdOut: output
    dtypes: &group_dtypes {self: *floats, gamma: *floats, beta: *floats, meanOut: *floats, rstdOut: *floats}
    defaults:
      N: self.shape[0]
      C: self.shape[1]
      HxW: size(self, range(2, self.ndim))
    shapes: &group_shapes {gamma: "self.shape[1:2]", beta: "self.shape[1:2]"}
    formula: |
      batch = self.shape[0]; channels = self.shape[1]
      assert group > 0 and size(self, range(1, self.ndim)) > 0
      x = self.reshape(batch, group, channels // group, size(self, range(2, self.ndim)))
      meanOut = mean(x, (2, 3))
      rstdOut = rsqrt(var(x, (2, 3)) + eps)
      m = meanOut[..., None, None]; r = rstdOut[..., None, None]
      w = gamma.reshape(group, -1, 1); b = beta.reshape(group, -1, 1)
      y = (x - m) * r * w + b
      folded = x * (r * w) + (b - m * (r * w))
      assert (N, C, HxW) == (batch, channels, x.shape[3])
      out = y.reshape(self.shape)
    also: out = folded.reshape(self.shape)
    values: &groups {group: [1, 3, 4, 32]}
    kernels:
      - name: group_norm_v2
        attributes: &group_count {num_groups: group}
        set: {eps: 1e-4}
        channels: [self, out]
      # Its last output is a variance. The entry point's rstd is judged in that place.
      - name: group_norm
        attributes: *group_count
        set: {eps: 1e-4}
        channels: [self, out]
    products: *usual

  GroupNormSilu:
    args:
      self: tensor
      gamma: tensor
      beta: tensor
      group: int64 = 2
      eps: double = 1e-5
      out: output
      meanOut: output
      rstdOut: output
    dtypes: *group_dtypes
    shapes: *group_shapes
    formula: |
      batch = self.shape[0]; channels = self.shape[1]
      assert group > 0 and size(self, range(1, self.ndim)) > 0
      x = self.reshape(batch, group, channels // group, size(self, range(2, self.ndim)))
      meanOut = mean(x, (2, 3))
      rstdOut = rsqrt(var(x, (2, 3)) + eps)
      m = meanOut[..., None, None]; r = rstdOut[..., None, None]
      w = gamma.reshape(group, -1, 1); b = beta.reshape(group, -1, 1)
      y = (x - m) * r * w + b
      folded = x * (r * w) + (b - m * (r * w))
      out = (y * sigmoid(y)).reshape(self.shape)
    also: out = (folded * sigmoid(folded)).reshape(self.shape)
    values: *groups
    kernels: {name: group_norm_silu, attributes: *group_count, when: {activate_silu: true}, set: {eps: 1e-5}}
    products: [950, a3, a2, 310p]

  GroupNormSiluV2:
    args:
      self: tensor
      gamma: tensor
      beta: tensor
      group: int64 = 2
      eps: double = 1e-5
      activateSilu: bool = 1
      out: output
      meanOut: output
      rstdOut: output
    dtypes: *group_dtypes
    shapes: *group_shapes
    formula: |
      batch = self.shape[0]; channels = self.shape[1]
      assert group > 0 and size(self, range(1, self.ndim)) > 0
      x = self.reshape(batch, group, channels // group, size(self, range(2, self.ndim)))
      meanOut = mean(x, (2, 3))
      rstdOut = rsqrt(var(x, (2, 3)) + eps)
      m = meanOut[..., None, None]; r = rstdOut[..., None, None]
      w = gamma.reshape(group, -1, 1); b = beta.reshape(group, -1, 1)
      y = (x - m) * r * w + b
      folded = x * (r * w) + (b - m * (r * w))
      out = (y * sigmoid(y) if activateSilu else y).reshape(self.shape)
    also: out = (folded * sigmoid(folded) if activateSilu else folded).reshape(self.shape)
    values: *groups
    kernels: {name: group_norm_silu, attributes: *group_count, set: {eps: 1e-5}}
    products: [950, a3, a2, 310p]

  # The sums are written as kernels take them, with the mean outside. That bound also holds the
  # textbook form.
  GroupNormBackward:
    args:
      gradOut: tensor
      input: tensor
      mean: tensor
      rstd: tensor
      gamma: tensor
      N: int64
      C: int64
      HxW: int64
      group: int64 = 2
      outputMask: bools = 1:1:1
      gradInput: output
      gradGammaOut: output
      gradBetaOut: output
    dtypes: {gradOut: *floats, mean: *floats, rstd: *floats, gamma: *floats, gradGammaOut: *floats, gradBetaOut: *floats}
    defaults:
      N: gradOut.shape[0]
      C: gradOut.shape[1]
      HxW: size(gradOut, range(2, gradOut.ndim))
    shapes: {mean: [N, group], rstd: [N, group], gamma: [C]}
    written_if: {gradInput: "outputMask[0]", gradGammaOut: "outputMask[1]", gradBetaOut: "outputMask[2]"}
    formula: |
      assert gradOut.shape == input.shape and input.shape[:2] == (N, C) and group > 0
      groups = (N, group, C // group, HxW)
      x = input.reshape(groups); dy = gradOut.reshape(groups)
      m = mean[..., None, None]; r = rstd[..., None, None]
      w = gamma.reshape(group, C // group, 1)
      ds = sum(dy * x, 3, keepdims=True); db = sum(dy, 3, keepdims=True)
      offset = sum(db * w, 2, keepdims=True) / (C // group * HxW)
      slope = (offset * m - sum(ds * w, 2, keepdims=True) / (C // group * HxW)) * r ** 3
      gradInput = (r * w * dy + slope * x - slope * m - offset * r).reshape(input.shape)
      gradGammaOut = sum((ds - db * m) * r, 0).reshape(C)
      gradBetaOut = sum(dy, (0, 3)).reshape(C)
    # A kernel may also divide by the count last, and so overflow sooner.
    also: |
      total = sum(db * w, 2, keepdims=True); share = 1 / (C // group * HxW)
      late = (total * m - sum(ds * w, 2, keepdims=True)) * r * r * r * share
      gradInput = (r * w * dy + late * x + (-late * m - total * r * share)).reshape(input.shape)
    domain: {rstd: *positive}
    values: *groups
    kernels:
      name: group_norm_grad
      inputs: [gradOut, mean, rstd, input, gamma]
      attributes: *group_count
      reads: {dx_is_require: true, dgamma_is_require: true, dbeta_is_require: true}
      computed: {outputMask: [dx_is_require, dgamma_is_require, dbeta_is_require]}
      channels: *images
    products: [950, a3, a2, 910]

  InstanceNorm:
    args:
      x: tensor
      gamma: tensor
      beta: tensor
      dataFormat: string = NCHW
      eps: double = 1e-5
      y: output
      mean: output
      variance: output
    dtypes: [fp16, fp32]
    shapes:
      gamma: x.shape[1:2] if dataFormat == 'NCHW' else x.shape[-1:]
      beta: gamma.shape
    formula: |
      first = dataFormat == 'NCHW'
      assert x.ndim == 4 and x.size > 0 and (first or dataFormat == 'NHWC')
      axes = (2, 3) if first else (1, 2)
      column = gamma.shape + ((1, 1) if first else ())
      mean = x.mean(axes, keepdims=True)
      variance = x.var(axes, keepdims=True)
      r = rsqrt(variance + eps); w = gamma.reshape(column); b = beta.reshape(column)
      y = (x - mean) * r * w + b
    also: y = x * (r * w) + (b - mean * (r * w))
    kernels: {name: instance_norm, attributes: {epsilon: eps}, set: {eps: 1e-6}}
    products: [310p]

  # Its page divides by the norm, and PyTorch by the norm plus 1e-7.
  Renorm:
    args: {self: tensor, p: scalar = 2, dim: int64, maxNorm: scalar = 15, out: output}
    dtypes: {self: *floats, p: fp32, maxNorm: fp32}
    formula: |
      assert self.ndim >= 2 and -self.ndim <= dim < self.ndim and 0 < p < inf and maxNorm >= 0
      axes = range(dim % self.ndim) + range(dim % self.ndim + 1, self.ndim)
      norm = sum(abs(self) ** p, axes, keepdims=True) ** (1 / p)
      self * maybe_round(where(norm > maxNorm, maxNorm / maximum(norm, 1e-7), 1))
    also: self * maybe_round(where(norm > maxNorm, maxNorm / (norm + 1e-7), 1))
    values: {p: [1, 3], dim: [1, -1], maxNorm: [0.37]}
    in_place: true
    products: [950, a3, a2, 910]
