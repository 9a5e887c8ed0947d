#include <fmt/format.h>

#include "config/ttk_rows.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Ttk, RangesBecomeDataThatTheTypeHolds) {
  const std::vector<std::array<const char*, 3>> table = {
      {"float32", "", "uniform(-2..2)+plant(-2:2)"},
      {"float32", "((),)", "uniform(-2..2)+plant(-2:2)"},
      {"float32", "((1, None),)", "uniform(1..2)+plant(1:2)"},
      {"float32", "(-128, 127)", "uniform(-128..127)+plant(-128:127)"},
      {"fp16", "[(-1, 1, nan, -0, inf)]", "uniform(-1..1)+plant(-1:1:nan:-0:inf)"},
      {"fp16", "((inf, inf),)", "constant(inf)"},
      {"fp16", "((nan, nan),)", "constant(nan)"},
      {"fp16", "((-0.0, -0.0),)", "constant(-0)"},
      {"fp16", "((3, 3, nan),)", "constant(3)+plant(nan)"},
      {"fp16", "((nan, 5),)", "uniform(0..5)+plant(nan:5)"},
      {"fp16", "((nan, 0),)", "constant(0)+plant(nan)"},
      {"fp16", "((inf, nan),)", "uniform(0..65504)+plant(nan:inf)"},
      {"fp16", "((65504, inf),)", "constant(65504)+plant(inf)"},
      {"fp16", "((-inf, inf),)", "decades(-65504..65504)+plant(-inf:inf)"},
      {"int8", "((nan, inf),)", "truncated(0..127)+plant(0:127)"},
      {"fp16", "((float('-inf'), 1),)", "decades(-65504..1)+plant(-inf:1)"},
      {"fp16", "((0, 340282366920938463463374607431768211456),)",
       "uniform(0..65504)+plant(0:65504)"},
      {"double", "((1e-322, 1),)", "uniform(1e-322..1)+plant(1e-322:1)"},
      {"int32", "((1.2e-38, 9.5),)", "truncated(1.2e-38..9.5)+plant(0:9)"},
      {"int8", "((5, -3.39e38),)", "truncated(-128..5)+plant(-128:5)"},
      {"uint64", "((-inf, 18446744073709551614, nan),)",
       "truncated(0..18446744073709551614)+plant(0:18446744073709551614)"},
      {"uint64", "((-100, -1),)", "constant(0)"},
      {"bool", "((True, False),)", "uniform(0..1)"}};
  for (const auto& [dtype, range, data] : table) {
    const std::string text = kernel({{"op_name", "less"},
                                     {"input_shapes", "((8,),(8,))"},
                                     {"input_dtypes", fmt::format("('{}')", dtype)},
                                     {"output_dtypes", "bool"},
                                     {"input_data_ranges", range}});
    EXPECT_THAT(only_id(text), EndsWith(fmt::format("/8/data={}", data))) << range;
  }
}

TEST(Ttk, NothingIsPlantedAboveTenMillionElements) {
  EXPECT_EQ(only_id(kernel({{"input_shapes", "((10000001,),)"}, {"input_data_ranges", "(0,1)"}})),
            "sinc/fp32/10000001/data=uniform(0..1)");
}

TEST(Ttk, KernelRowsBecomeCases) {
  const std::vector<std::pair<Cells, const char*>> table = {
      {{{"input_shapes", "((2,3,4,5))"}}, "sinc/fp32/2x3x4x5/data=constant(1)"},
      {{{"input_shapes", "([],)"}, {"output_shapes", "((1,),)"}},
       "sinc/fp32/scalar/data=constant(1)"},
      {{{"input_shapes", "[[0, 3]]"}, {"input_formats", "ND"}}, "sinc/fp32/0x3/data=constant(1)"},
      {{{"input_shapes", "（（4，2），）"},
        {"input_dtypes", "（‘half’，）"},
        {"output_dtypes", "torch.float16"}},
       "sinc/fp16/4x2/data=constant(1)"},
      {{{"input_shapes", "(4×2,)"}, {"output_shapes", "4x2"}}, "sinc/fp32/4x2/data=constant(1)"},
      {{{"input_shapes", ""}, {"stc_inputs", "((3,),)"}, {"dyn_inputs", "((-1,),)"}},
       "sinc/fp32/3/data=constant(1)"},
      {{{"output_inplace_indexes", "(0,)"},
        {"manual_input_binaries", "{}"},
        {"is_enabled", "TRUE"}},
       "inplace_sinc/fp32/8/data=constant(1)"},
      {{{"op_name", "lerp"},
        {"input_shapes", "((8,),(1,),(8,))"},
        {"input_data_ranges", "((1,),(2,))"},
        {"attributes", "{'dynamic_shape': True}"}},
       "lerp/fp32/8/end.shape=1/data=constant(1)/end.data=constant(2)/"
       "weight.data=uniform(-2..2)+plant(-2:2)"},
      {{{"op_name", "lin_space"},
        {"input_shapes", "((1,),(1,),(1,))"},
        {"input_dtypes", "('float16','float16','int64')"},
        {"attributes", "{'start': 0, 'stop': inf, 'num': 7}"},
        {"attributes1", "{'start': -1.5,}"}},
       "linspace/fp32/7/start=-1.5/start.dtype=fp16/end=inf/end.dtype=fp16"}};
  for (const auto& [cells, id] : table) EXPECT_EQ(only_id(kernel(cells)), id);
}

TEST(Ttk, AclnnRowsHaveViewsAndScalars) {
  EXPECT_EQ(only_id(aclnn({{"tensor_view_strides", "((6,2),(2,1))"},
                           {"tensor_view_offsets", "(3,0)"},
                           {"tensor_storage_shapes", "((24,),None)"},
                           {"output_tensor_indexes", "(-1,)"}})),
            "sinc/fp32/4x2/layout=strides(6:2)+3/data=constant(1)");
  EXPECT_EQ(only_id(aclnn({{"api_name", "ACLNNInplaceLerps"},
                           {"tensor_dtypes", "('fp16',)"},
                           {"scalar_dtypes", "('fp32',)"},
                           {"attributes", "{'weight': 0.25}"}})),
            "inplace_lerps/fp16/4x2/weight=0.25/weight.dtype=fp32/data=constant(1)");
}

// The data of these rows is all ones, which the tests need not repeat.
std::string without_data(const std::string& id) {
  return id.substr(0, id.find("data=constant(1)"));
}

TEST(Ttk, AKernelBindsByItsAlias) {
  struct Row {
    const char* name;
    const char* shapes;
    const char* attributes;
    const char* id;
  };
  const std::vector<Row> table = {
      {"exp", "((8,),)", "{}", "exp/fp32/8/"},
      {"exp", "((8,),)", "{'base': 2.0, 'scale': 1.0000001}", "exp2/fp32/8/"},
      {"hard_sigmoid", "((8,),)", "{'alpha': 0.166667}", "hardsigmoid/fp32/8/"},
      {"gelu_v2", "((8,),)", "{'approximate': 'tanh'}", "gelu_v2/fp32/8/approximate=1/"},
      {"leaky_relu", "((8,),)", "{}", "leaky_relu/fp32/8/negativeSlope=0/"},
      {"leaky_relu", "((8,),)", "{'negative_slope': 3}", "leaky_relu/fp32/8/negativeSlope=3/"},
      {"muls", "((8,),)", "{'value': 3}", "muls/fp32/8/other=3/"},
      {"cast", "((8,),)", "{}", "cast/fp32/8/"},
      {"axpy_v2", "((8,),(8,),(1,))", "{'alpha': [4]}", "add/fp32/8/alpha=4/"},
      {"tanh_grad", "((8,),(1,))", "{}", "tanh_backward/fp32/1/output.shape=8/"},
      {"mish_grad", "((8,),(8,),None)", "{}", "mish_backward/fp32/8/"},
      {"mish_grad", "((8,),(8,))", "{}", "mish_backward/fp32/8/"},
      {"zeros_like", "((8,),)", "{}", "inplace_zero/fp32/8/"},
      {"fill", "((2,),(1,))", "{'dims': [2, 3]}", "inplace_fill_scalar/fp32/2x3/value=1"},
      {"range", "((),(),())", "{'limit': 5, 'delta': 2}", "arange/fp32/2/start=1/end=5/step=2"},
      {"range", "((),(),())", "{'limit': 5, 'is_closed': True}",
       "range/fp32/5/start=1/end=5/step=1"}};
  for (const Row& row : table) {
    EXPECT_THAT(
        only_id(kernel(
            {{"op_name", row.name}, {"input_shapes", row.shapes}, {"attributes", row.attributes}})),
        StartsWith(row.id));
  }
}

TEST(Ttk, AKernelMayHaveNoInputs) {
  for (const char* attributes :
       {"{'num_rows': 3}", "{'num_columns': 0, 'batch_shape': []}", "{'num_columns': 3}"}) {
    EXPECT_EQ(only_id(kernel({{"op_name", "eye"},
                              {"input_shapes", "()"},
                              {"input_dtypes", "()"},
                              {"output_shapes", "((3,3),)"},
                              {"attributes", attributes}})),
              "eye/fp32/3x3");
  }
}

TEST(Ttk, AnAttributeIsNotRoundedToSixteenBits) {
  EXPECT_EQ(without_data(only_id(kernel({{"op_name", "adds"},
                                         {"input_dtypes", "fp16"},
                                         {"output_dtypes", "fp16"},
                                         {"attributes", "{'value': 0.1}"}}))),
            "adds/fp16/8/other=0.1/other.dtype=fp32/alpha=1/");
}

TEST(Ttk, ASingleValueHasRankZero) {
  EXPECT_EQ(without_data(only_id(kernel({{"op_name", "masked_fill"},
                                         {"input_shapes", "((8,),(8,),(1,))"},
                                         {"input_dtypes", "('fp32','bool','fp32')"}}))),
            "inplace_masked_fill_tensor/fp32/8/");
}

TEST(Ttk, AnOutputMayReuseTheFirstInput) {
  const auto id = [](const char* name) {
    return without_data(only_id(kernel({{"op_name", name}, {"output_inplace_indexes", "(0,)"}})));
  };
  EXPECT_EQ(id("ones_like"), "inplace_one/fp32/8/");
  EXPECT_EQ(id("relu"), "inplace_relu/fp32/8/");
  EXPECT_THAT(id("gelu"), HasSubstr("alias=self"));
}

TEST(Ttk, AclnnRowsLeaveOutOptionalArguments) {
  EXPECT_EQ(without_data(only_id(aclnn({{"api_name", "aclnnClamp"},
                                        {"scalar_dtypes", "('fp32',None)"},
                                        {"attributes", "{'clipValueMin': 0}"}}))),
            "clamp/fp32/4x2/clipValueMin=0/clipValueMax=none/");
  EXPECT_EQ(without_data(only_id(aclnn({{"api_name", "aclnnSwish"},
                                        {"scalar_dtypes", "('fp32',)"},
                                        {"attributes", "{'betaOptional': None}"}}))),
            "swish/fp32/4x2/betaOptional=none/");
  EXPECT_THAT(only_id(aclnn({{"api_name", "aclnnClampTensor"},
                             {"tensor_view_shapes", "((4,),None,(4,),(4,))"},
                             {"tensor_dtypes", "('fp32',None,'fp32','fp32')"}})),
              StartsWith("clamp_tensor/fp32/4/clipValueMin=none/"));
}

TEST(Ttk, AclnnRowsUseTheNamesOfTheHeader) {
  EXPECT_EQ(without_data(only_id(aclnn({{"api_name", "aclnnInplaceAddV3"},
                                        {"tensor_view_shapes", "((4,),)"},
                                        {"scalar_dtypes", "('fp32','fp32')"},
                                        {"attributes", "{'selfRef': 5, 'alpha': 2}"}}))),
            "inplace_add_v3/fp32/4/self=5/alpha=2/");
}

TEST(Ttk, AUsersKernelMayHaveSeveralOutputs) {
  const Catalogue catalogue = catalogue_of(R"(
  Split:
    args: {x: tensor, gain: float, y: tensor, low: output, high: output}
    dtypes: [fp32]
    kernels: [split_v2, {name: split_twice, when: {gain: 2}}]
)");
  const auto id = [&](const char* name, const char* attributes) {
    const std::string text = kernel({{"op_name", name},
                                     {"input_shapes", "((8,),(8,))"},
                                     {"output_shapes", "((8,),(8,))"},
                                     {"attributes", attributes},
                                     {"precision_tolerances", "((0.1,0),(0.1,0))"}});
    return without_data(plan_of(text, "a.csv", {}, catalogue).cases.at(0).id);
  };
  EXPECT_EQ(id("split_v2", "{'gain': 3}"), "split/fp32/8/gain=3/");
  EXPECT_EQ(id("split_twice", "{}"), "split/fp32/8/gain=2/");
}

TEST(Ttk, AScalarIsDrawnFromItsRangeByTheSeed) {
  const std::string text = aclnn({{"api_name", "aclnnInplaceLerps"},
                                  {"scalar_dtypes", "('fp32',)"},
                                  {"scalar_data_ranges", "((10,11),)"}});
  EXPECT_THAT(only_id(text), HasSubstr("/weight=10."));
  EXPECT_EQ(only_id(text), only_id(text, with_flag("seed", "1")));
  EXPECT_NE(only_id(text), only_id(text, with_flag("seed", "2")));
}

TEST(Ttk, CellsAsPeopleTypeThemAreReadOrRefusedButNotMisread) {
  const std::string plain = only_id(kernel({{"input_shapes", "((4,2),)"}}));
  EXPECT_EQ(only_id(kernel({{"input_shapes", "4*2"}})), plain);
  const std::string header =
      "op_name;input_shapes;input_dtypes;output_shapes;output_dtypes;input_data_ranges;remark\n";
  const std::string start = header + "sinc;((4,2),);(\"float32\",);ELEWISE;fp32;";
  EXPECT_EQ(only_id(start + "((1,),);5\" tile\n"), plain);
  EXPECT_THAT(only_id(start + "((0,5, 1,5),)\n"), HasSubstr("may hold decimal commas"));
  EXPECT_THAT(only_id(start + "((0,5), )\n"), EndsWith("uniform(0..5)+plant(0:5)"));
  EXPECT_THAT(error_of(start + "((1,),);\"open\n", "a.csv"), HasSubstr("never closed"));
  EXPECT_THAT(ids_of("op: sinc\nshape: 8\nnote: was op_name, input_shapes, input_dtypes"),
              ElementsAre("sinc/fp32/8"));
}

TEST(Ttk, ARowThatCannotRunSaysWhy) {
  const std::vector<std::pair<std::string, const char*>> table = {
      {kernel({{"op_name", "conv2d"}}), "unknown operator 'conv2d'"},
      {kernel({{"op_name", "add"}}), "input_shapes needs 2 entries, and has 1"},
      {kernel({{"op_name", "exp"}, {"attributes", "{'scale': 2}"}}), "not exp, since scale is '2'"},
      {kernel({{"op_name", "log"}, {"attributes", "{'shift': 1e-9}"}}), "shift is '1e-9'"},
      {kernel({{"op_name", "eye"}, {"attributes", "{'batch_shape': [2, 3]}"}}),
       "batch_shape is a list"},
      {kernel({{"op_name", "muls"}}), "attributes lacks 'other'"},
      {kernel({{"op_name", "cast"}, {"attributes", "{'dst_type': 1}"}}), "out cannot be fp32"},
      {kernel({{"op_name", "cast"}, {"attributes", "{'dst_type': 34}"}}), "unsupported dtype '34'"},
      {kernel({{"op_name", "fill"}, {"input_shapes", "((2,),(1,))"}}), "no input gives the shape"},
      {kernel({{"op_name", "axpy_v2"}, {"input_shapes", "((8,),(8,),(8,))"}}),
       "alpha must be one value"},
      {kernel({{"output_inplace_indexes", "(1,)"}}), "sinc cannot write there"},
      {aclnn({{"api_name", "aclnnGeluV2"}}), "attributes lacks 'approximate'"},
      {kernel({{"is_enabled", "0"}}), "disabled"},
      {kernel({{"is_enabled", "maybe"}}), "is_enabled: 'maybe' is not a number"},
      {kernel({{"input_shapes", "(,)"}}), "input_shapes: cannot read from ',)'"},
      {kernel({{"input_shapes", "((2*4,),)"}}), "cells are not evaluated"},
      {kernel({{"input_shapes", "__import__('os').getpid()"}}), "cells are not evaluated"},
      {kernel({{"input_shapes", std::string(5000, '(')}}), "nested over 16 levels"},
      {kernel({{"input_shapes", "(None,)"}}), "a tensor is left out"},
      {kernel({{"input_shapes", "(((2,),(3,)),)"}}), "a list of tensors"},
      {kernel({{"input_shapes", "((2,),(3,))"}}), "input_shapes needs 1 entries, and has 2"},
      {kernel({{"input_shapes", "((4294967296,4294967296),)"}}), "over 2^56 elements"},
      {kernel({{"input_data_ranges", "identity"}}), "'identity' is not a number"},
      {kernel({{"input_data_ranges", "((0,1),(0,1))"}}), "has 2 entries, with room for 1"},
      {kernel({{"input_data_ranges", "((0,001, 1),)"}}), "write numbers without commas"},
      {kernel({{"input_dtypes", "('hifloat8',)"}}), "unsupported dtype 'hifloat8'"},
      {kernel({{"output_dtypes", "('int8',)"}}), "out cannot be int8"},
      {kernel({{"input_formats", "('FRACTAL_NZ',)"}}), "unsupported format 'FRACTAL_NZ'"},
      {kernel({{"output_ori_formats", "('NC1HWC0',)"}}), "unsupported format 'NC1HWC0'"},
      {kernel({{"output_shapes", "((9,),)"}}), "given as 9, but the inputs make it 8"},
      {kernel({{"attributes", "{'x': 1, 'x': 2}"}}), "'x' is given twice"},
      {kernel({{"manual_input_binaries", "('/absent/x.bin',)"}}),
       "manual_input_binaries: cannot read /absent/x.bin"},
      {kernel({{"precision_tolerances", "((0.1,1),)"}}), "must be below 1"},
      {aclnn({{"api_name", "torch.sinc"}}), "a framework's function"},
      {aclnn({{"tensor_view_strides", "((-2,1),)"}}), "'-2' is less than 0"},
      {aclnn({{"tensor_view_offsets", "1"}, {"tensor_storage_shapes", "((8,),)"}}),
       "a view reaches 9 elements into a storage of 8"},
      {aclnn({{"output_tensor_indexes", "(0,)"}}), "does not use tensor 0 in that way"},
      {aclnn({{"api_name", "aclnnInplaceLerps"}}), "scalar_dtypes needs 1 entries, and has 0"}};
  for (const auto& [text, reason] : table) EXPECT_THAT(only_id(text), HasSubstr(reason));
}

TEST(Ttk, TolerancesApplyUnlessAFlagReplacesThem) {
  const auto tolerance = [](const Cells& cells, const Selection& selection = {}) {
    return format_tolerance(
        plan_of(kernel(cells), "a.csv", selection).cases.at(0).settings->tolerances.at(0));
  };
  const Cells stated = {{"precision_tolerances", "((0.01, 0.02),)"},
                        {"absolute_precision", "1,00E-05"}};
  const char* expected = "ulp(0.5)+rtol(0.01)+atol(1e-05)+ptol(0.02)";
  EXPECT_EQ(tolerance(stated), expected);
  EXPECT_EQ(tolerance(stated, with_flag("tolerance", "fp16=strict")), expected);
  EXPECT_EQ(tolerance(stated, with_flag("tolerance", "strict")), "strict");
  EXPECT_EQ(tolerance({{"absolute_precision", "1.00E-08"}}), "formula");
  EXPECT_EQ(tolerance({{"absolute_precision", "(0.5,)"}}),
            "ulp(0.5)+rtol(0.0001)+atol(0.5)+ptol(0.0001)");
}

TEST(Ttk, FlagsReshapeRowsAsTheyDoSweeps) {
  EXPECT_EQ(only_id(kernel({}), with_flag("shape", "3x3")), "sinc/fp32/3x3/data=constant(1)");
  EXPECT_THAT(only_id(kernel({}), with_flag("dtype", "uint64")), HasSubstr("cannot be uint64"));
  EXPECT_THROW(only_id(kernel({}), with_flag("weight", "1")), InputError);
}

constexpr const char* kRepeats =
    "A title\n\n Op_Name "
    ";TESTCASE_NAME;input_shapes;input_dtypes;output_dtypes;input_data_ranges;;\r\n"
    "sinc;a;(8,);fp32;fp32;(1,)\r\n\r\n"
    "sinc;a;\t(8,);fp32;fp32;(1,);;;extra\r\n"
    "add;#1,2\r\n"
    "add;#1,2\r\n"
    "add";

TEST(Ttk, EveryRowIsAccountedFor) {
  std::vector<std::string> rows;
  for (const PlannedCase& planned : plan_of(kRepeats, "a.csv").cases) {
    rows.push_back(
        fmt::format("{} {} {}", planned.origin->place.line, planned.origin->name, planned.id));
    EXPECT_EQ(planned.to_case().id, planned.id);
  }
  EXPECT_THAT(rows, ElementsAre("4 a sinc/fp32/8/data=constant(1)",
                                "6 a_sinc_dup1 sinc/fp32/8/data=constant(1)/copy=2",
                                "7 #1,2 skipped/_1_2", "8 #1,2_add_dup1 skipped/_1_2_add_dup1",
                                "9 auto_testcase_name_5 skipped/auto_testcase_name_5"));
}

TEST(Ttk, AFilterFindsARowByItsNameAndKeepsItsId) {
  Selection selection;
  selection.filters = {"a_sinc*"};
  EXPECT_EQ(only_id(kRepeats, selection), "sinc/fp32/8/data=constant(1)/copy=2");
}

TEST(Ttk, SocSeriesIncludesAndExcludes) {
  const auto runs = [](const char* series, const char* soc) {
    BackendInfo backend;
    backend.soc = soc;
    backend.contract = product_of(soc);
    const Plan plan = plan_of(kernel({{"soc_series", series}}), "a.csv");
    return !plan.cases.at(0).origin->skip_reason(backend);
  };
  EXPECT_TRUE(runs("('Ascend910B', 'Ascend950')", "Ascend910B3"));
  EXPECT_FALSE(runs("('Ascend910B',)", "Ascend910B"));
  EXPECT_FALSE(runs("('ascend910',)", "Ascend910_9391"));
  EXPECT_FALSE(runs("('-Ascend310P',)", "Ascend310P3"));
  EXPECT_TRUE(runs("('-Ascend310P',)", "Ascend910B3"));
  EXPECT_TRUE(runs("()", "Ascend910B3"));
}

TEST(Ttk, AFaultOfTheWholeFileIsAnError) {
  EXPECT_THAT(error_of("op_name,input_shapes,Input_Shapes\nsinc,,", "a.csv"),
              HasSubstr(":1: the column 'input_shapes' is given twice"));
  EXPECT_THAT(error_of("testcase_name,input_shapes\na,", "a.csv"),
              HasSubstr("needs the column 'op_name'"));
  EXPECT_THAT(error_of("sinc,[8],[fp16]\nop_name,input_shapes,input_dtypes\nadd", "a.csv"),
              HasSubstr(":1: this row stands above the header"));
  EXPECT_THAT(error_of("op_name,input_shapes\n", "a.csv"), HasSubstr("holds no case"));
}

}  // namespace
}  // namespace opgauge
