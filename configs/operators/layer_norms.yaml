# Operators that normalise the last axes of a tensor, and their gradients. `maybe_round` marks a
# value that honest kernels store in the tensors' dtype before they go on.
x-lists:
  - &floats [fp16, bf16, fp32]
  - &newer [950, a3, a2, 310p]
  - &positive 0.01..100

operators:
  LayerNorm:
    args: &layer_norm_args
      input: tensor
      normalizedShape: ints
      weightOptional: optional tensor
      biasOptional: optional tensor
      eps: double = 1e-5
      out: output
      meanOutOptional: optional output
      rstdOutOptional: optional output
    dtypes: &layer_norm_dtypes
      input: *floats
      weightOptional: *floats
      biasOptional: *floats
      meanOutOptional: *floats
      rstdOutOptional: *floats
    defaults: &last_axis {normalizedShape: "input.shape[-1:]"}
    shapes: &layer_norm_shapes {weightOptional: normalizedShape, biasOptional: normalizedShape}
    formula: &layer_norm |
      axes = range(-len(normalizedShape), 0)
      assert input.shape[axes[0]:] == normalizedShape and size(input, axes) > 0
      meanOutOptional = mean(input, axes, keepdims=True)
      rstdOutOptional = rsqrt(var(input, axes, keepdims=True) + eps)
      normal = (input - meanOutOptional) * rstdOutOptional
      weighted = normal if weightOptional is None else normal * weightOptional
      out = weighted if biasOptional is None else weighted + biasOptional
    values: &two_axes {normalizedShape: [[4, 6]]}
    kernels:
      - name: layer_norm_v4
        inputs: [input, normalized_shape, weightOptional, biasOptional]
        attributes: &epsilon {epsilon: eps}
        set: {eps: 1e-5}
        reads: {normalized_shape: [1]}
        computed: {normalizedShape: "input.shape[-len(normalized_shape):]"}
      - name: layer_norm_v3
        attributes: *epsilon
        set: {eps: 1e-5}
        reads: &first_axes {begin_norm_axis: 0, begin_params_axis: 0}
        computed: &from_first_axis {normalizedShape: "input.shape[begin_norm_axis:]"}
      # Its last output is a variance. The entry point's rstd is judged in that place.
      - name: layer_norm
        attributes: *epsilon
        set: {eps: 1e-7}
        reads: *first_axes
        computed: *from_first_axis
    products: [950, a3, a2, 310b, 910]

  FastLayerNorm:
    args: *layer_norm_args
    dtypes: *layer_norm_dtypes
    defaults: *last_axis
    shapes: *layer_norm_shapes
    formula: *layer_norm
    values: *two_axes
    products: [a3, a2]

  LayerNormWithImplMode:
    args:
      input: tensor
      normalizedShape: ints
      weightOptional: optional tensor
      biasOptional: optional tensor
      eps: double = 1e-5
      out: output
      meanOutOptional: optional output
      rstdOutOptional: optional output
      implMode: int32
    dtypes: *layer_norm_dtypes
    defaults: *last_axis
    shapes: *layer_norm_shapes
    formula: *layer_norm
    values: {normalizedShape: [[4, 6]], implMode: [1, 2]}
    products: [950, a3, a2, 310b, 910]
    deviations:
      - on: [950, a3, a2, 310b, 910]
        error: inf if implMode == 2 else 0
        dtypes: fp16
        reason: implMode 2 keeps even its sums in fp16

  AddLayerNorm:
    args:
      x1: tensor
      x2: tensor
      gamma: tensor
      beta: tensor
      biasOptional: optional tensor
      epsilon: double = 1e-5
      additionalOutput: bool = 1
      yOut: output
      meanOut: output
      rstdOut: output
      xOut: output
    dtypes: {x1: *floats, x2: *floats, gamma: *floats, beta: *floats, biasOptional: *floats, meanOut: fp32, rstdOut: fp32}
    shapes: {gamma: "x1.shape[-1:]", beta: gamma.shape, biasOptional: gamma.shape}
    written_if: {xOut: additionalOutput}
    any_shape: [gamma, biasOptional]
    formula: |
      axes = range(-gamma.ndim, 0)
      assert x1.shape == x2.shape and x1.shape[axes[0]:] == gamma.shape and gamma.size > 0
      xOut = x1 + x2 if biasOptional is None else maybe_round(x1 + x2) + broadcast_to(biasOptional, x1.shape)
      x = maybe_round(xOut)
      meanOut = mean(x, axes, keepdims=True)
      rstdOut = rsqrt(var(x, axes, keepdims=True) + epsilon)
      yOut = (x - meanOut) * rstdOut * gamma + beta
    kernels: {name: add_layer_norm, set: {epsilon: 1e-5, additionalOutput: false}}
    products: *newer

  DeepNorm:
    args:
      x: tensor
      gx: tensor
      beta: tensor
      gamma: tensor
      alpha: double = 0.3
      epsilon: double = 1e-6
      meanOut: output
      rstdOut: output
      yOut: output
    dtypes: {x: *floats, meanOut: fp32, rstdOut: fp32}
    shapes: {gamma: "x.shape[-1:]", beta: gamma.shape}
    any_shape: gamma
    formula: |
      axes = range(-gamma.ndim, 0)
      assert x.shape == gx.shape and x.shape[axes[0]:] == gamma.shape and gamma.size > 0
      both = alpha * x + gx
      meanOut = mean(both, axes, keepdims=True)
      rstdOut = rsqrt(var(both, axes, keepdims=True) + epsilon)
      yOut = (both - meanOut) * rstdOut * gamma + beta
    kernels: {name: deep_norm, set: {alpha: 0.3, epsilon: 1e-6}}
    products: *newer

  AdaLayerNorm:
    args:
      x: tensor
      scale: tensor
      shift: tensor
      weightOptional: optional tensor
      biasOptional: optional tensor
      epsilon: double = 1e-5
      out: output
    dtypes: {x: *floats, weightOptional: *floats, biasOptional: *floats}
    shapes:
      scale: x.shape[:-2] + x.shape[-1:]
      shift: scale.shape
      weightOptional: x.shape[-1:]
      biasOptional: x.shape[-1:]
    any_shape: [scale, shift]
    formula: |
      row = x.shape[:-2] + (1, x.shape[-1])
      assert x.ndim >= 2 and scale.shape[-1] == shift.shape[-1] == x.shape[-1]
      normal = (x - mean(x, -1, keepdims=True)) * rsqrt(var(x, -1, keepdims=True) + epsilon)
      weighted = normal if weightOptional is None else normal * weightOptional
      moved = weighted if biasOptional is None else weighted + biasOptional
      moved * (1 + scale.reshape(row)) + shift.reshape(row)
    products: [a3, a2]

  # The sums are written as kernels take them, with the mean outside. That bound also holds the
  # textbook form.
  LayerNormBackward:
    args:
      gradOut: tensor
      input: tensor
      normalizedShape: ints
      mean: tensor
      rstd: tensor
      weightOptional: optional tensor
      biasOptional: optional tensor
      outputMask: bools = 1:1:1
      gradInputOut: optional output
      gradWeightOut: optional output
      gradBiasOut: optional output
    dtypes:
      gradOut: *floats
      mean: *floats
      rstd: *floats
      weightOptional: *floats
      biasOptional: *floats
      gradWeightOut: *floats
      gradBiasOut: *floats
    defaults: {normalizedShape: "gradOut.shape[-1:]"}
    shapes:
      mean: gradOut.shape[:-len(normalizedShape)] + (1,) * len(normalizedShape)
      rstd: mean.shape
      weightOptional: normalizedShape
      biasOptional: normalizedShape
    written_if:
      gradInputOut: outputMask[0]
      gradWeightOut: outputMask[1]
      gradBiasOut: outputMask[2]
    formula: |
      axes = range(-len(normalizedShape), 0)
      rows = range(input.ndim - len(axes))
      assert input.shape[axes[0]:] == normalizedShape and gradOut.shape == input.shape
      assert (weightOptional is not None or not outputMask[1]) and (biasOptional is not None or not outputMask[2])
      g = gradOut if weightOptional is None else gradOut * weightOptional
      offset = g.mean(axes, keepdims=True)
      slope = (offset * mean - (g * input).mean(axes, keepdims=True)) * rstd ** 3
      gradInputOut = rstd * g + slope * input - slope * mean - offset * rstd
      gradWeightOut = sum(gradOut * (input * rstd - mean * rstd), rows)
      gradBiasOut = sum(gradOut, rows)
    # A kernel may also divide by the count last, and so overflow sooner.
    also: |
      total = sum(g, axes, keepdims=True); share = 1 / size(input, axes)
      late = (total * mean - sum(g * input, axes, keepdims=True)) * rstd * rstd * rstd * share
      gradInputOut = rstd * g + late * input + (-late * mean - total * rstd * share)
    domain: {rstd: *positive}
    values: *two_axes
    kernels:
      - name: layer_norm_grad_v3
        inputs: [gradOut, input, rstd, mean, weightOptional]
        like: {biasOptional: weightOptional}
        set: {outputMask: "1:1:1"}
        computed: {normalizedShape: weightOptional.shape}
      - {name: layer_norm_grad, skip: the kernel's third input is a variance and not rstd}
    products: [950, a3, a2, 310p, 910]
    deviations:
      - on: torch-cuda
        error: |
          gradWeightOut = 0; gradBiasOut = 0
          normal = abs((input - mean) * rstd); moment = sum(abs(g) * normal, axes, keepdims=True)
          reach = abs(g) * size(input, axes) + sum(abs(g), axes, keepdims=True) + normal * moment
          gradInputOut = 0 if isfinite(reach) else inf
        reason: it centres the input first and divides by the count last, so other steps overflow
        example: layer_norm_backward/fp32/1001x2/args.normalizedShape=2/biasOptional=none/outputMask=1:1:0/data=uniform(-5..5)+plant(inf)
      - on: torch-cuda
        dtypes: [bf16, fp32]
        error: |
          gradInputOut = 0; gradBiasOut = 0
          gradWeightOut = sum(broadcast_to(abs(rstd), input.shape), rows) * 2.0 ** -149
        reason: the gradient times the centred input underflows before rstd scales it
        example: layer_norm_backward/fp32/48x48/args.normalizedShape=48/outputMask=1:1:0/data=special/input.data=uniform(-5..5)/mean.data=uniform(-5..5)/rstd.data=decades(0.01..100)/weightOptional.data=uniform(-5..5)/biasOptional.data=uniform(-5..5)

  RmsNorm:
    args: &rms_norm_args {x: tensor, gamma: tensor, epsilon: double = 1e-6, yOut: output, rstdOut: output}
    dtypes: &rms_norm_dtypes {x: *floats, gamma: *floats, rstdOut: fp32}
    shapes: &along_x {gamma: "x.shape[-1:]"}
    any_shape: gamma
    formula: |
      assert x.shape[-gamma.ndim:] == gamma.shape and gamma.ndim > 0
      rstdOut = rsqrt(mean(x * x, range(-gamma.ndim, 0), keepdims=True) + epsilon)
      yOut = maybe_round(x * rstdOut) * gamma
    kernels: {name: rms_norm, set: {epsilon: 1e-6}}
    products: *newer

  GemmaRmsNorm:
    args: *rms_norm_args
    dtypes: *rms_norm_dtypes
    shapes: *along_x
    any_shape: gamma
    formula: |
      assert x.shape[-gamma.ndim:] == gamma.shape and gamma.ndim > 0
      rstdOut = rsqrt(mean(x * x, range(-gamma.ndim, 0), keepdims=True) + epsilon)
      yOut = maybe_round(x * rstdOut) * maybe_round(1 + gamma)
    kernels: {name: gemma_rms_norm, set: {epsilon: 1e-6}}
    products: [950, a3, a2]

  AddRmsNorm:
    args:
      x1: tensor
      x2: tensor
      gamma: tensor
      epsilon: double = 1e-6
      yOut: output
      rstdOut: optional output
      xOut: optional output
    dtypes: {x1: *floats, gamma: *floats, rstdOut: fp32}
    shapes: &along_x1 {gamma: "x1.shape[-1:]"}
    any_shape: gamma
    formula: |
      assert x1.shape == x2.shape and x1.shape[-gamma.ndim:] == gamma.shape and gamma.ndim > 0
      xOut = x1 + x2
      x = maybe_round(xOut)
      rstdOut = rsqrt(mean(x * x, range(-gamma.ndim, 0), keepdims=True) + epsilon)
      yOut = maybe_round(x * rstdOut) * gamma
    kernels: {name: add_rms_norm, set: {epsilon: 1e-6}}
    products: *newer

  InplaceAddRmsNorm:
    args: {x1: inout, x2: inout, gamma: tensor, epsilon: double = 1e-6, rstdOut: output}
    dtypes: {x1: *floats, gamma: *floats, rstdOut: fp32}
    shapes: *along_x1
    any_shape: gamma
    formula: |
      assert x1.shape == x2.shape and x1.shape[-gamma.ndim:] == gamma.shape and gamma.ndim > 0
      x2 = x1 + x2
      x = maybe_round(x2)
      rstdOut = rsqrt(mean(x * x, range(-gamma.ndim, 0), keepdims=True) + epsilon)
      x1 = maybe_round(x * rstdOut) * gamma
    kernels: {name: inplace_add_rms_norm, outputs: [x1, rstdOut, x2], set: {epsilon: 1e-6}}
    products: *newer

  AddRmsNormCast:
    args:
      x1: tensor
      x2: tensor
      gamma: tensor
      epsilon: double = 1e-6
      y1Out: output
      y2Out: output
      rstdOut: output
      xOut: output
    dtypes: {x1: [fp16, bf16], y1Out: fp32, rstdOut: fp32}
    shapes: *along_x1
    any_shape: gamma
    formula: |
      assert x1.shape == x2.shape and x1.shape[-gamma.ndim:] == gamma.shape and gamma.ndim > 0
      xOut = x1 + x2
      rstdOut = rsqrt(mean(xOut * xOut, range(-gamma.ndim, 0), keepdims=True) + epsilon)
      y1Out = xOut * rstdOut * gamma
      y2Out = y1Out
    kernels: {name: add_rms_norm_cast, set: {epsilon: 1e-6}}
    products: [950, a3, a2]

  RmsNormGrad:
    args: {dy: tensor, x: tensor, rstd: tensor, gamma: tensor, dxOut: output, dgammaOut: output}
    dtypes: {dy: *floats, gamma: *floats, rstd: fp32, dgammaOut: fp32}
    shapes:
      gamma: dy.shape[-1:]
      rstd: dy.shape[:-gamma.ndim] + (1,) * gamma.ndim
    any_shape: gamma
    formula: |
      axes = range(-gamma.ndim, 0)
      assert dy.shape == x.shape and x.shape[axes[0]:] == gamma.shape
      dxOut = rstd * (dy * gamma - x * rstd ** 2 * mean(dy * gamma * x, axes, keepdims=True))
      dgammaOut = sum(dy * x * rstd, range(x.ndim - gamma.ndim))
    domain: {rstd: *positive}
    kernels: rms_norm_grad
    products: *newer
