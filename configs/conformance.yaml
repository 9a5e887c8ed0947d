# Is the library right? The 32 tuned entry points, in every dtype, rank and layout.
# Run invalid-calls.yaml beside it. To be sure of the device under test, say what you expect to
# find:
#
#   require: {soc: 'Ascend910B?*', devices: 8, memory: 60GiB, max_skips: 3000}
seed: 1
mode: check

sweeps:
  # Every pair of types, on ordinary values and on every pair of special ones
  - op: [lerps, inplace_lerps]
    dtype: all
    shape: 48x48
    weight: {value: [0, 0.1, 0.5, 1, 2], dtype: all}
    out: {dtype: all}
    data: [uniform(-5..5), special]
  - op: [le_scalar, inplace_le_scalar]
    dtype: all
    shape: 200
    other: {value: [0, 1, -0.5, 0.1, 256, 2^24+1], dtype: all}
  - op: [le_scalar, inplace_le_scalar]
    dtype: all
    shape: 96
    other: {value: [0, 1, 2049, 2^53], dtype: all}
    data: special
  - op: [lt_tensor, inplace_lt_tensor]
    dtype: all
    shape: 48x48
    other: {dtype: all}
    data: [ties(1), special, bits]
  - op: [le_scalar, lt_tensor]
    dtype: all
    shape: 200
    out: {dtype: all}
  - op: [sinc, inplace_sinc]
    dtype: all
    shape: 48x48
    out: {dtype: all}
    data: [uniform(-5..5), special, bits]
  - op: logspace
    dtype: all
    steps: [8, 100]
    start: {value: [-3, 0.1], dtype: all}
    end: {value: 4, dtype: all}
  - op: [lerp, inplace_lerp]
    dtype: all
    shape: 48x48
    data: [uniform(-5..5), special, bits]
    weight.data: [uniform(-0.25..1.25), uniform(-5..5), constant(0), constant(1), ties(0.5), special]
  - op: &scalars [lt_scalar, gt_scalar, ge_scalar, eq_scalar, ne_scalar]
    dtype: all
    shape: 200
    other: {value: [1, -0.5, 2^24+1], dtype: all}
  - op: &tensors [le_tensor, gt_tensor, ge_tensor, eq_tensor, ne_tensor]
    dtype: all
    shape: 48x48
    other: {dtype: all}
    data: [ties(1), special]
  - op: &in_place [inplace_lt_scalar, inplace_gt_scalar, inplace_ge_scalar, inplace_eq_scalar,
                   inplace_ne_scalar, inplace_le_tensor, inplace_gt_tensor, inplace_ge_tensor,
                   inplace_eq_tensor, inplace_ne_tensor]
    dtype: all
    shape: 200
    other: {dtype: all}
  - {op: *in_place, dtype: all, shape: 48x48, data: special}
  - {op: *scalars, dtype: [int8, fp32], shape: 200, out: {dtype: all}}
  - {op: *tensors, dtype: [int8, fp32], shape: 200, out: {dtype: all}}
  - op: linspace
    dtype: all
    steps: 100
    start: {value: [1, 2.5], dtype: all}
    end: {value: 77, dtype: [int8, int64, bf16, fp64]}

  # Scalars at the edges, and data of every magnitude
  - op: lerps
    dtype: all
    shape: 48x48
    weight: [-0, 1e-3, 0.4999, 0.999, -1, 1000, inf, nan]
    data: [normal(1, 2), special, bits]
  - op: [le_scalar, lt_scalar, gt_scalar, ge_scalar, eq_scalar, ne_scalar]
    dtype: all
    shape: 96
    other: [-0, -1, 1e-40, 65504, 1e30, inf, -inf, nan]
    data: special
  - op: [le_scalar, inplace_le_scalar, lt_scalar, gt_scalar, ge_scalar, eq_scalar, ne_scalar]
    dtype: [int32, int64, fp64]
    shape: 200
    other: {value: [2^53+1, -2^53-1, 2^63-1, -2^63], dtype: int64}
  - op: [lt_tensor, le_tensor, gt_tensor, ge_tensor, eq_tensor, ne_tensor]
    dtype: all
    shape: 1000
    data: [ties(0), ties(2^24), ties(2^53), ties(-2^63), ties(inf)]
  - op: sinc
    dtype: [fp16, bf16, fp32, fp64, complex64, complex128]
    shape: 2^16
    data: [bits, normal(0, 1e-3), ties(3), uniform(-100..100), uniform(-1e6..1e6)]
  - op: logspace
    dtype: all
    steps: [0, 1, 2, 9, 1000]
    start: [-3, 2, -60]
    end: [2, 5, 60]
    base: [2, 10, 0.5, 2.718281828459045, 1, 0, -2]
  - op: linspace
    dtype: [int8, int16, int32, int64, fp16, bf16, fp32, fp64]
    steps: [0, 1, 2, 9, 1000]
    start: [0, -100, 0.1, 127]
    end: [0, 100, -7.5, 1e-6]
  - {op: linspace, dtype: uint8, steps: [0, 1, 2, 9, 1000], start: [0, 0.1, 255], end: [0, 200]}
  - {op: linspace, dtype: [int16, fp16], steps: [7, 1000], start: -30000, end: 30000}
  - op: linspace
    dtype: [int32, int64, bf16, fp32, fp64]
    steps: [7, 1000]
    start: [-2^31, 2^24+1]
    end: 2^31-1
  - {op: linspace, dtype: [int64, fp32, fp64], steps: [7, 1000], start: -3, end: [2^53+1, -2^62]}
  - {op: linspace, dtype: [bf16, fp32, fp64], steps: [7, 1000], start: [-1e30, 1e-40], end: 1e30}

  # Bit patterns that no arithmetic makes: NaNs with a sign or a payload, and bool bytes above 1
  - {op: tuned, dtype: [bool, fp16, bf16, fp32, fp64, complex64], shape: 48x48, data: encodings}
  - op: [le_scalar, lt_scalar, gt_scalar, ge_scalar, eq_scalar, ne_scalar]
    dtype: bool
    shape: 96
    other: {value: 1, dtype: [bool, uint8, int32, fp32]}
    data: encodings
  - op: [lt_tensor, eq_tensor]
    dtype: [bool, uint8, fp16, fp32]
    shape: 48x48
    other: {dtype: [bool, uint8, fp16, fp32]}
    data: encodings

  # One buffer as both an input and the output
  - op: tuned
    dtype: all
    shapes: [37, 67x129]
    out.alias: [self, other, weight]
  - op: [lerps, lerp, le_scalar, lt_tensor, sinc]
    dtype: [fp16, fp32]
    shapes: [5x37, 512x511]
    layout: [contiguous, transposed, strided]
    out.alias: [self, other]

  # Neighbours: each call is like the one before it in all but one respect, which a library's cache
  # of plans must not overlook. Each sweep has a shape of its own, so that no other runs a case first.
  - {op: tuned, dtype: [fp16, fp32], shape: 6x10, weight: [0.25, 0.75], other: [1, 2], start: [1, 2]}
  - {op: [logspace, linspace], dtype: [fp16, fp32], shape: 71, end: [2, 3]}
  - {op: logspace, dtype: [fp16, fp32], shape: 72, base: [2, 3]}
  - {op: tuned, dtype: [fp16, bf16, int16, fp32, int32], shape: 6x11}
  - {op: tuned, dtype: fp32, shape: 6x12, out.dtype: [fp16, bf16, fp32, int32]}
  - {op: tuned, dtype: fp32, shape: 6x13, other.dtype: [fp16, bf16, fp32, int32]}
  - {op: tuned, dtype: fp32, shapes: [6x14, 14x6, 14x7], layout: transposed}
  - {op: tuned, dtype: fp32, shape: 9x9, layout: &views [transposed, contiguous, offset, strided]}
  - {op: tuned, dtype: fp32, shape: 10x10, other.layout: *views}
  - {op: tuned, dtype: fp32, shape: 11x11, out.layout: *views}
  - {op: [lerp, inplace_lerp], dtype: fp32, shape: 12x12, weight.layout: *views}
  - {op: tuned, dtype: fp32, shape: 13x13, other.shapes: [13x13, 13x1, 1x13, 1x1]}

  # Lengths around every vector width. Libraries share their loops within a family, so the long
  # sweeps from here on take a few members of each, and all the others get a shorter one.
  - op: &members [lerps, inplace_lerps, lerp, le_scalar, inplace_le_scalar, lt_tensor,
                  inplace_lt_tensor, eq_tensor, sinc, inplace_sinc, logspace, linspace]
    dtype: all
    shapes: [1..70:1, 127..129:1, 255..257:1]
  - op: tuned
    dtype: all
    shapes: [1, 15, 64, 65, 257]
  - op: *members
    dtype: [int8, fp16, bf16, fp32, fp64]
    shapes: [15..17:1, 31..33:1, 63..65:1, 2x127..129:1]
    layout: [strided, offset]

  # Rank 0 to 8 and empty tensors, with each tensor in each layout
  - op: *members
    dtype: [fp16, fp32]
    shapes: &ranks [scalar, 7, 5x3, 2x3x4, 3x1x2x5, 2x3x2x1x3, 2x2x3x2x1x2, 2x1x2x3x2x2x2,
                    2x3x2x1x2x2x3x2]
    layout: &layouts [contiguous, transposed, strided, offset]
    other.layout: *layouts
    out.layout: *layouts
  - op: *members
    dtype: all
    shapes: *ranks
    layout: [contiguous, transposed]
  - op: tuned
    dtype: [int8, fp16, fp32]
    shapes: [scalar, 0, 2x0x3, 5x3, 2x3x2x1x2x2x3x2]
    layout: *layouts
  - op: [lerp, inplace_lerp]
    dtype: all
    shapes: *ranks
    weight.layout: *layouts
  - op: *members
    dtype: all
    shapes: [0, 0x4, 4x0, 2x0x3, 1x1x1x1x1x1x1x0]
    layout: [contiguous, strided]

  # Mixed types in views and under a broadcast, which libraries cast on a path of their own
  - op: [lerps, le_scalar, lt_tensor, inplace_lt_tensor, sinc, ne_tensor]
    dtype: [int8, fp16, fp32]
    shape: 5x37
    layout: [transposed, strided]
    other: {dtype: [int64, fp16, fp32], shapes: [5x37, 37], layout: [contiguous, transposed]}
    out: {dtype: [bool, bf16, fp64], layout: [contiguous, strided]}

  # Padded rows, permuted axes, and inputs whose elements share memory
  - op: *members
    dtype: all
    shape: 4x5x6
    layout: [strides(64, 8, 1)+3, strides(1, 4, 20), strides(7, 70, 1), strides(0, 6, 1),
             strides(1, 1, 1)]

  # Every way to broadcast three axes, from either side; then eight axes, and empty ones
  - op: &binary [lerps, inplace_lerps, lt_tensor, inplace_lt_tensor]
    dtype: [int8, int64, fp16, bf16, fp32]
    shapes: &forms [3x5x17, 3x5x1, 3x1x17, 1x5x17, 3x1x1, 1x5x1, 1x1x17, 1x1x1, 5x17, 17, scalar]
    other.shapes: *forms
    layout: [contiguous, transposed]
  - op: *binary
    dtype: all
    shapes: [2x3x2x3x2x3x2x3, 2x1x2x1x2x1x2x1]
    other.shapes: [1x3x1x3x1x3x1x3, 3x2x1]
  - op: *binary
    shapes: [0x3, 1x3, 2x0]
    other.shapes: [0x1, 1x1, 1]
  - op: [lerp, inplace_lerp]
    dtype: [bf16, fp32]
    shapes: [3x5x17, 3x1x17, 5x1, scalar]
    end.shapes: [3x5x17, 1x5x17, 3x1x1, scalar]
    weight.shapes: *forms
  - op: [lerp, inplace_lerp, le_tensor, gt_tensor, ge_tensor, eq_tensor, ne_tensor,
         inplace_le_tensor, inplace_gt_tensor, inplace_ge_tensor, inplace_eq_tensor,
         inplace_ne_tensor]
    dtype: [int8, fp32]
    shapes: [3x5x17, 3x1x17, scalar]
    other.shapes: *forms
  - op: [lt_tensor, eq_tensor]
    dtype: all
    shapes: [200, scalar]
    other: {shapes: [200, scalar], dtype: all}

  # Dimensions of 2^k and 2^k-1, up to where threads and tiles come in
  - op: *members
    dtype: [fp16, bf16, fp32]
    shapes: [2^7..2^20, 2^7-1, 2^8-1, 2^9-1, 2^10-1, 2^11-1, 2^12-1, 2^13-1, 2^14-1, 2^15-1,
             2^16-1, 2^17-1, 2^18-1, 2^19-1, 2^20-1]
  - {op: tuned, dtype: [fp16, fp32], shape: 2^18+1}
  - op: *members
    dtype: [int8, fp16, fp32, fp64]
    shapes: [512x511, 255x1024, 65535x3, 3x65536, 31x64x127]
    layout: [transposed, strided]
  - op: *binary
    dtype: [fp16, fp32]
    shape: 511x1024
    other.shapes: [1x1024, 511x1]
  - {op: lerp, dtype: [fp16, fp32], shape: 511x1024, weight.shapes: [1x1024, 511x1, scalar]}

  # Sizes at which each core of a device gets a whole number of tiles. The first two suit 8 to 64
  # cores in the steps of 20, 24, 32, 40 and 48; the rest suit 25, 28, 30 or 36, their doubles, and
  # the 108 and 132 of two GPUs.
  - {op: tuned, dtype: [fp16, fp32], shapes: [327680, 393216]}
  - op: &founders [lerps, le_scalar, lt_tensor, sinc, logspace, linspace]
    dtype: [fp16, fp32]
    shapes: [409600, 458752, 491520, 589824, 442368, 540672]
  - {op: *founders, dtype: [int8, int32, bf16], shapes: [655360, 786432]}

  # Large tensors: past 2^20 elements, and past the 2^24 that an fp32 index can count
  - {op: tuned, dtype: [fp16, fp32], shape: 2^20+67}
  - {op: *founders, dtype: [bool, int8, int16, int32, int64, bf16, fp64], shape: 2^20+67}
  - {op: [lerps, lt_tensor, sinc], dtype: fp16, shape: 2051x2053, layout: transposed}
  - {op: *founders, dtype: fp32, shape: 2^24+67}
  - op: linspace
    dtype: [int8, uint8, int16, int32, int64]
    steps: [1001, 4097, 65537]
    start: [0, 100]
    end: [7, 120]
  - {op: linspace, dtype: [int32, int64], steps: [1001, 65537, 2^20+67], start: -1000, end: 3000000}
