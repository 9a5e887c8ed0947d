// These tests have rows in TTK's kernel mode for the operators that work on whole tensors.
#include <fmt/format.h>

#include <set>

#include "config/ttk_rows.h"

namespace opgauge {
namespace {

struct KernelRow {
  std::string name;
  std::string inputs;
  std::string outputs;
  std::string attributes;
  std::string expected;
  std::string input_dtypes = "fp32";
  std::string output_dtypes = "fp32";

  // Every range is the constant 1, so an axis that no attribute gives is 1 too.
  std::string read() const {
    return only_id(kernel({{"op_name", name},
                           {"input_shapes", inputs + ","},
                           {"output_shapes", outputs + ","},
                           {"attributes", "{" + attributes + "}"},
                           {"input_dtypes", input_dtypes},
                           {"output_dtypes", output_dtypes}}));
  }
};

constexpr const char* kWithAxes = "fp32,int32";

TEST(TtkKernels, EachAliasGivesItsCase) {
  // clang-format off
  const std::vector<KernelRow> rows = {
    {"reduce_sum", "[4,6],[1]", "[4]", "'axes': [1]",
     "reduce_sum/fp32/4x6/dims=1/keepDims=0/args.dtype=fp32", kWithAxes},
    {"reduce_sum", "[4,6],[2]", "[1,1]", "'axes': (0, -1), 'keep_dims': True",
     "reduce_sum/fp32/4x6/dims=0:-1/keepDims=1/args.dtype=fp32", kWithAxes},
    {"reduce_sum", "[4,6],[]", "[6]", "'axes': 0",
     "reduce_sum/fp32/4x6/dims=0/keepDims=0/args.dtype=fp32", kWithAxes},
    {"reduce_sum", "[4,6],[1]", "[4]", "",
     "reduce_sum/fp32/4x6/dims=1/keepDims=0/args.dtype=fp32", kWithAxes},
    {"reduce_sum", "[4,6],[0]", "[1]", "'noop_with_empty_axes': False",
     "reduce_sum/fp32/4x6/dims=empty/keepDims=0/args.dtype=fp32", kWithAxes},
    {"reduce_mean", "[4,6],[1]", "[4]", "'axes': [1]",
     "mean/fp32/4x6/dim=1/keepDim=0/args.dtype=fp32", kWithAxes},
    {"reduce_mean", "[4,6],[0]", "[4,6]", "'axes': []",
     "mean_v2/fp32/4x6/dim=empty/keepDim=0/noopWithEmptyAxes=1", kWithAxes},
    {"reduce_prod", "[4,6],[2]", "[1,1]", "'axes': [0, 1], 'keep_dims': True",
     "prod/fp32/4x6/args.dtype=fp32", kWithAxes},
    {"reduce_prod", "[4,6],[1]", "[6]", "'axes': [0]",
     "prod_dim/fp32/4x6/dim=0/keepDim=0/args.dtype=fp32", kWithAxes},
    {"reduce_log_sum_exp", "[4,6],[1]", "[4]", "'axes': [1]",
     "log_sum_exp/fp32/4x6/dim=1/keepDim=0", kWithAxes},
    {"lp_norm_v2", "[4,6]", "[4,1]", "'p': inf, 'axes': [1], 'keepdim': True, 'epsilon': 1e-12",
     "norm/fp32/4x6/pScalar=inf/dim=1/keepdim=1"},
    {"reduce_var", "[4,6]", "[4],[4]", "'dim': [1], 'is_mean_out': False",
     "var_correction/fp32/4x6/dim=1/correction=1/keepdim=0"},
    {"reduce_var", "[4,6]", "[],[]", "'correction': 0",
     "var_mean/fp32/4x6/dim=empty/correction=0/keepdim=0"},
    {"reduce_std_v2", "[4,6]", "[6],[0]", "'dim': [0], 'is_mean_out': False",
     "std/fp32/4x6/dim=0/correction=1/keepdim=0"},
    {"reduce_std_v2", "[4,6]", "[6],[6]", "'dim': [0]",
     "std_mean_correction/fp32/4x6/dim=0/correction=1/keepdim=0"},
    {"reduce_all", "[4,6],[1]", "[4]", "'axes': [1]",
     "reduce_all/bool/4x6/dim=1/keepdim=0", "bool,int64", "bool"},
    {"reduce_any", "[4,6],[1]", "[4]", "'axes': [1]",
     "reduce_any/bool/4x6/dim=1/keepdim=0", "bool,int64", "bool"},
    {"tensor_equal", "[4],[5]", "[1]", "", "equal/fp32/4/other.shape=5", "fp32", "bool"},
    {"add_n", "([4],[4],[4])", "[4]", "'N': 3",
     "add_n/fp16/4/tensors=3", "(fp16,fp16,fp16),", "fp16"},
    {"add_n", "[4],[4]", "[4]", "", "add_n/fp16/4/tensors=2", "fp16,fp16", "fp16"},
    {"reduce_max", "[4,6],[1]", "[4]", "'axes': [1]", "amax/fp32/4x6/dim=1/keepDim=0", kWithAxes},
    {"reduce_max", "[4,6],[0]", "[4,6]", "",
     "max_v2/fp32/4x6/dims=empty/keepDims=0/noopWithEmptyDims=1", kWithAxes},
    {"reduce_min", "[4,6],[1]", "[4]", "'axes': [1]", "amin/fp32/4x6/dim=1/keepDim=0", kWithAxes},
    {"arg_max_v2", "[4,6],[1]", "[6]", "'dimension': 0",
     "arg_max/fp32/4x6/dim=0/keepdim=0/out.dtype=int32", kWithAxes, "int32"},
    {"arg_min", "[4,6],[1]", "[4]", "", "arg_min/fp32/4x6/dim=1/keepdim=0", kWithAxes, "int64"},
    {"arg_max_with_value", "[4,6]", "[4],[4]", "'dimension': 1",
     "max_dim/fp32/4x6/dim=1/keepdim=0/indices.dtype=int32", "fp32", "int32,fp32"},
    {"arg_min_with_value", "[4,6]", "[1,6],[1,6]", "'dimension': 0, 'keep_dims': True",
     "min_dim/fp32/4x6/dim=0/keepdim=1", "fp32", "int64,fp32"},
    {"cumsum", "[4,6],[1]", "[4,6]", "'axis': [0], 'reverse': False",
     "cumsum/fp32/4x6/dim=0/args.dtype=fp32", kWithAxes},
    {"cumsum", "[4,6],[1]", "[4,6]", "'axis': 0, 'reverse': True",
     "cumsum_v2/fp32/4x6/dim=0/exclusive=0/reverse=1", kWithAxes},
    {"softmax_v2", "[4,6]", "[4,6]", "'axes': [0]", "softmax/fp32/4x6/dim=0"},
    {"log_softmax_v2", "[4,6]", "[4,6]", "", "log_softmax/fp32/4x6/dim=-1"},
    {"softmax_grad", "[4,6],[4,6]", "[4,6]", "'axes': -2", "softmax_backward/fp32/4x6/dim=-2"},
    {"log_softmax_grad", "[4,6],[4,6]", "[4,6]", "'axis': [0]",
     "log_softmax_backward/fp32/4x6/dim=0"},
    {"layer_norm_v4", "[2,4,6],[2],None,None", "[2,4,6],[2],[2]", "'epsilon': 0.5",
     "layer_norm/fp16/2x4x6/args.normalizedShape=4:6/weightOptional=none/biasOptional=none/eps=0.5/meanOutOptional.dtype=fp32/rstdOutOptional.dtype=fp32", "fp16,int32,None,None", "fp16,fp32,fp32"},
    {"layer_norm_v3", "[2,4,6],[6],[6]", "[2,4,6],[2,4,1],[8]", "'begin_norm_axis': -1",
     "layer_norm/fp32/2x4x6/args.normalizedShape=6/eps=1e-05"},
    {"layer_norm", "[2,4,6],[4,6],[4,6]", "[2,4,6],[2,1,1],[2,1,1]", "'begin_norm_axis': 1",
     "layer_norm/fp32/2x4x6/args.normalizedShape=4:6/eps=1e-07"},
    {"add_layer_norm", "[4,6],[4,6],[6],[6]", "[4,6],[4,1],[4,1],[1]", "",
     "add_layer_norm/fp32/4x6/biasOptional=none/epsilon=1e-05/additionalOutput=0"},
    {"deep_norm", "[4,6],[4,6],[6],[6]", "[4,1],[4,1],[4,6]", "'alpha': 2",
     "deep_norm/fp32/4x6/alpha=2/epsilon=1e-06"},
    {"layer_norm_grad_v3", "[4,6],[4,6],[4],[4],[6]", "[4,6],[6],[0]", "'output_mask': [True, True, False]",
     "layer_norm_backward/fp32/4x6/args.normalizedShape=6/outputMask=1:1:0"},
    {"layer_norm_grad_v3", "[4,6],[4,6],[4,1],[4,1],[6]", "[4,6],[6],[6]", "",
     "layer_norm_backward/fp32/4x6/args.normalizedShape=6/outputMask=1:1:1"},
    {"rms_norm", "[4,6],[6]", "[4,6],[4]", "",
     "rms_norm/fp16/4x6/epsilon=1e-06", "fp16", "fp16,fp32"},
    {"gemma_rms_norm", "[4,6],[6]", "[4,6],[4,1]", "", "gemma_rms_norm/fp32/4x6/epsilon=1e-06"},
    {"add_rms_norm", "[4,6],[4,6],[6]", "[4,6],None,[4,6]", "",
     "add_rms_norm/fp32/4x6/epsilon=1e-06/rstdOut=none", "fp32", "fp32,None,fp32"},
    {"inplace_add_rms_norm", "[4,6],[4,6],[6]", "[4,6],[4,1],[4,6]", "",
     "inplace_add_rms_norm/bf16/4x6/epsilon=1e-06", "bf16", "bf16,fp32,bf16"},
    {"add_rms_norm_cast", "[4,6],[4,6],[6]", "[4,6],[4,6],[4,1],[4,6]", "",
     "add_rms_norm_cast/fp16/4x6/epsilon=1e-06", "fp16", "fp32,fp16,fp32,fp16"},
    {"rms_norm_grad", "[2,4,6],[2,4,6],[8],[6]", "[2,4,6],[6]", "", "rms_norm_grad/fp32/2x4x6"},
    {"batch_norm", "[2,4,5,3],[3],[3],None,None", "[2,4,5,3],[3],[3],[3],[3],[1]", "'data_format': 'NHWC'",
     "batch_norm/fp32/2x3x4x5/layout=strides(60:1:15:3)/runningMean=none/runningVar=none/training=1/momentum=1/eps=0.0001/output.layout=strides(60:1:15:3)"},
    {"batch_norm_v3", "[2,3,4],[3],[3],[3],[3]", "[2,3,4],[3],[3],[0],[0]", "'is_training': False",
     "batch_norm/fp32/2x3x4/training=0/momentum=0.1/eps=1e-05"},
    {"batch_norm_grad", "[2,3,4],[2,3,4],[3],[3],[3],None", "[2,3,4],[3],[3],[0],[0]", "",
     "batch_norm_backward/fp32/2x3x4/training=1/eps=0.0001/outputMask=1:1:1"},
    {"batch_norm_grad", "[2,3,4],[2,3,4],[3],[3],[3]", "[2,3,4],[3],[3]", "'is_training': False",
     "batch_norm_backward/fp32/2x3x4/training=0/eps=0.0001/outputMask=1:1:1"},
    {"batch_norm_grad_v3", "[2,3],[2,3],[3],[3],[3],[3],[3]", "[2,3],[3],[3]", "'is_training': False",
     "batch_norm_backward/fp32/2x3/training=0/eps=1e-05/outputMask=1:1:1"},
    {"group_norm", "[2,6,5],[6],[6]", "[2,6,5],[6],[6]", "'num_groups': 3",
     "group_norm/fp32/2x6x5/N=2/C=6/HxW=5/group=3/eps=0.0001"},
    {"group_norm_v2", "[2,6,5],[6],[6]", "[2,6,5],[2,3],[2,3]", "'num_groups': 3",
     "group_norm/fp32/2x6x5/N=2/C=6/HxW=5/group=3/eps=0.0001"},
    {"group_norm_silu", "[2,6,5],[6],[6]", "[2,6,5],[2,3],[2,3]", "'num_groups': 3",
     "group_norm_silu/fp32/2x6x5/group=3/eps=1e-05"},
    {"group_norm_silu", "[2,6],[6],[6]", "[2,6],[2,3],[2,3]", "'num_groups': 3, 'activate_silu': False",
     "group_norm_silu_v2/fp32/2x6/group=3/eps=1e-05/activateSilu=0"},
    {"group_norm_grad", "[2,6,5],[2,3,1],[6],[2,6,5],[6]", "[2,6,5],[6],[6]", "'num_groups': 3, 'dbeta_is_require': False",
     "group_norm_backward/fp32/2x6x5/N=2/C=6/HxW=5/group=3/outputMask=1:1:0"},
    {"instance_norm", "[2,4,5,3],[3],[3]", "[2,4,5,3],[2,3],[2,3]", "'data_format': 'NHWC'",
     "instance_norm/fp32/2x4x5x3/dataFormat=NHWC/eps=1e-06"},
    {"mat_mul_v3", "[5,4],[6,5],None,None", "[4,6]", "'transpose_x1': True, 'transpose_x2': True",
     "mm/fp32/4x5/layout=transposed/mat2.shape=5x6/mat2.layout=transposed/cubeMathType=0"},
    {"mat_mul_v3", "[4,5],[5,6],[6]", "[4,6]", "'opImplMode': 64",
     "addmm/fp32/6/mat1.shape=4x5/beta=1/alpha=1/cubeMathType=3"},
    {"mat_mul_v3", "[4,5],[5,6],[6]", "[4,6]", "",
     "addmm/fp32/6/mat1.dtype=fp16/mat1.shape=4x5/mat2.dtype=fp16/beta=1/alpha=1/out.dtype=fp16/cubeMathType=0", "fp16,fp16,fp32", "fp16"},
    {"batch_mat_mul_v3", "[2,4,5],[2,6,5]", "[2,4,6]", "'adj_x2': True, 'enable_hf32': True",
     "batch_mat_mul/fp32/2x4x5/mat2.shape=2x5x6/mat2.layout=transposed/cubeMathType=3"},
    {"batch_mat_mul_v3", "[3,2,4,5],[5,6]", "[3,2,4,6]", "",
     "matmul/fp32/3x2x4x5/mat2.shape=5x6/cubeMathType=0"},
    {"batch_mat_mul_v3", "[2,4,5],[2,5,6],[6],None", "[2,4,6]", "",
     "baddbmm/fp32/6/batch1.shape=2x4x5/beta=1/alpha=1/cubeMathType=0"},
    {"batch_mat_mul_v3", "[3,2,4,5],[5,6],[6]", "[3,2,4,6]", "",
     "fused_matmul/fp32/3x2x4x5/x2.shape=5x6/bias=given/fusedOpType=%00/cubeMathType=0"},
    {"fused_mat_mul", "[4,5],[5,6],None,[4,6]", "[4,6]", "'fused_op_type': 'add'",
     "fused_matmul/fp32/4x5/x2.shape=5x6/x3=given/fusedOpType=add/cubeMathType=0"},
    {"fused_mat_mul", "[4,5],[5,6],[6]", "[4,6]", "'fused_op_type': ''",
     "fused_matmul/fp32/4x5/x2.shape=5x6/bias=given/fusedOpType=%00/cubeMathType=0"},
    {"dot", "[4],[4]", "[1]", "", "dot/fp32/4"},
    {"ger", "[4],[6]", "[4,6]", "", "ger/fp32/4/vec2.shape=6"},
  };
  // clang-format on
  std::set<std::string> tried;
  for (const KernelRow& row : rows) {
    EXPECT_THAT(row.read(), testing::StartsWith(row.expected + "/data=")) << row.name;
    tried.insert(row.name + " " + row.expected.substr(0, row.expected.find('/')));
  }
  for (const Op& op : shipped_ops().ops()) {
    for (const KernelAlias& alias : op.kernels) {
      if (op.is_elementwise || !alias.skip_reason.empty()) continue;
      EXPECT_THAT(tried, testing::Contains(alias.name + " " + op.name));
    }
  }
}

TEST(TtkKernels, ARowThatNoEntryPointComputesSaysWhy) {
  // clang-format off
  const std::vector<KernelRow> rows = {
    {"reduce_sum", "[4,6],[0]", "[4,6]", "", "it needs len(axes) > 0", kWithAxes},
    {"reduce_sum", "[4,6],[1]", "[6]", "'axes': [1]", "the shape of out is given as 6", kWithAxes},
    {"reduce_sum", "[4,6],[1]", "[6]", "'axes': [0.5]",
     "axes: '0.5' is not a whole number", kWithAxes},
    {"reduce_sum", "[4,6],[65]", "[6]", "", "cannot have 65 elements", kWithAxes},
    {"reduce_prod", "[2,4,6],[2]", "[6]", "'axes': [0, 1]",
     "not prod_dim, since it needs len(axes) == 1", kWithAxes},
    {"lp_norm_v2", "[4,6]", "[]", "'epsilon': 0.5", "it needs epsilon <="},
    {"softmax_v2", "[4,6]", "[4,6]", "'axes': [0, 1]", "it needs len(axes) == 1"},
    {"softmax_v2", "[4,6]", "[4,6]", "'half_to_float': True", "half_to_float is 'True'", "fp16"},
    {"layer_norm_v3", "[2,4,6],[6],[6]", "[2,4,6]", "'begin_norm_axis': 1",
     "weightOptional must have the shape normalizedShape"},
    {"layer_norm_grad", "[4,6],[4,6],[4,1],[4,1],[6]", "[4,6],[6],[6]", "",
     "is a variance and not rstd"},
    {"batch_norm_grad_v3", "[2,3],[2,3],[3],[3],[3],[3],[3]", "[2,3],[3],[3]", "",
     "reads an rstd and not a variance"},
    {"mat_mul_v3", "[4,5],[5,6],None,[6]", "[4,6]", "", "input 3 is given"},
    {"rms_norm", "[4,6],[6]", "[4,6],[4],[4]", "", "output_shapes needs 2 entries, and has 3"},
  };
  // clang-format on
  for (const KernelRow& row : rows) EXPECT_THAT(row.read(), testing::HasSubstr(row.expected));
}

TEST(TtkKernels, AFormatPutsTheChannelsLast) {
  EXPECT_THAT(only_id(kernel({{"op_name", "batch_norm_v3"},
                              {"input_shapes", "[2,4,5,3],[3],[3],[3],[3]"},
                              {"input_formats", "NHWC,ND,ND,ND,ND"},
                              {"output_shapes", "[2,4,5,3],[3],[3],[3],[3]"},
                              {"output_inplace_indexes", "(1,2)"}})),
              testing::StartsWith("batch_norm/fp32/2x3x4x5/layout=strides(60:1:15:3)/"));
}

TEST(TtkKernels, AnOutputWithNoUseMayHaveATolerance) {
  EXPECT_THAT(only_id(kernel({{"op_name", "reduce_var"},
                              {"output_shapes", "[],[]"},
                              {"attributes", "{'is_mean_out': False}"},
                              {"precision_tolerances", "((0.1,0),(0.1,0))"}})),
              testing::StartsWith("var_correction/"));
}

TEST(TtkKernels, AMistakeInAnAliasIsAnError) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"inputs: [x, axes]", "there is no argument 'axes'"},
      {"outputs: [x]", "'x' is not an output"},
      {"transposed: {gain: flip}", "'gain' is not a tensor"},
      {"like: {x: gain}", "'gain' is not a tensor"},
      {"computed: {x: 1}", "'x' takes no value"},
      {"if: axes", "'axes'"},
      {"reads: {mode: fast}", "'fast' is not a number"}};
  for (const auto& [key, message] : table) {
    const std::string definition = fmt::format(
        "  Gain: {{args: {{x: tensor, gain: float, y: output}}, dtypes: fp32, "
        "kernels: {{name: gain, {}}}}}",
        key);
    EXPECT_THAT([&] { catalogue_of(definition); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace opgauge
