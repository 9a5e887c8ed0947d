// The proof: the shipped sweeps catch each planted fault, for the right reason, and no honest
// library. A filter only saves time; the cases are those that users run.
#include "e2e/tool.h"

namespace e2e {
namespace {

struct Fault {
  const char* name;
  const char* filter;
  const char* reason;
  const char* tolerance = "formula";
  const char* config = "conformance";
};

constexpr const char* kValues = "wrong values:";

// clang-format off
const std::vector<Fault> kFaults = {
    // Only `strict` can object to these: the textbook formula itself may do the same.
    {"lerp_misses_end", "lerps/fp32/48x48/weight=1*", kValues, "strict"},
    {"lerp_overflows", "lerps/fp32/48x48/weight=0.5*", kValues, "strict"},
    {"lerp_loses_zero_sign", "lerps/fp32/48x48/weight=0/*", "gave 0 for -0", "strict"},
    {"lerp_loses_infinity", "lerps/fp16/48x48/weight=0.5*", "gave nan for", "strict"},
    {"sinc_unreduced", "sinc/fp32/48x48*", kValues, "strict"},
    {"logspace_inexact_powers", "logspace/fp32/8/*", "for 100 ", "strict"},

    {"truncates", "lerps/fp32/48x48/*out.dtype=bf16*", kValues},
    {"rounds_through_bf16", "sinc/fp16/48x48", kValues},
    {"slightly_high", "sinc/bf16/48x48", kValues},
    {"sinc_zero_past_300", "sinc/fp16/65536/*", "gave 0 for"},
    {"lerp_overflows_to_zero", "lerps/fp32/48x48/weight=0.1*", "gave 0 for"},
    {"scalar_read_as_tensor_type", "inplace_lerps/fp16/48x48/*", kValues},
    {"lerp_clamps_weight", "lerps/fp16/48x48/*", kValues},
    {"lerp_drops_nan", "lerps/fp32/48x48/weight=0/*", kValues},
    {"scalar_truncated", "le_scalar/int32/200/*", "self=0 gave 1 for 0"},
    {"scalar_wraps", "le_scalar/uint8/200/*", "gave 0 for 1"},
    {"scalar_not_rounded", "le_scalar/fp32/200/*", kValues},
    {"int64_scalar_through_double", "le_scalar/int64/200/*", kValues},
    {"le_is_not_greater", "le_scalar/fp32/96/*", "self=nan gave 1 for 0"},
    {"le_is_less", "le_scalar/fp32/200/*", "gave 0 for 1"},
    {"int64_through_double", "lt_tensor/int64/48x48*", "gave 0 for 1"},
    {"less_by_subtraction", "lt_tensor/int32/48x48*", kValues},
    {"unsigned_compared_as_signed", "lt_tensor/uint32/48x48*", kValues},
    {"broadcast_flips_ties", "lt_tensor/fp32/3x5x17*", "self=1 other=1 gave 1 for 0"},
    {"minus_zero_is_less", "lt_tensor/fp32/48x48*", "self=-0 other=0 gave 1 for 0"},
    {"subnormal_inputs_are_zero", "lt_tensor/fp32/48x48*", "other=0 gave 0 for 1"},
    {"no_promotion", "lt_tensor/fp16/48x48*", kValues},
    {"ne_false_with_nan", "ne_tensor/fp32/48x48/data=special", "gave 0 for 1"},
    {"ge_is_not_less", "ge_scalar/fp32/96/*", "self=nan gave 1 for 0"},
    {"eq_ignores_imaginary", "eq_tensor/complex64/48x48", "gave 1 for 0"},
    {"eq_compares_bits", "eq_scalar/fp16/96/other=-0/*", "self=0 gave 0 for 1"},
    {"weight_not_broadcast", "lerp/fp32/3x5x17/weight.shape=*", kValues},
    {"sinc_nan_at_zero", "sinc/fp16/48x48*", "gave nan for 1"},
    {"sinc_zero_at_infinity", "sinc/fp32/48x48*", "gave 0 for nan"},
    {"sinc_in_half_precision", "sinc/fp32/48x48", kValues},
    {"sinc_fp64_in_fp32", "sinc/fp64/48x48", kValues},
    {"sinc_conjugates", "sinc/complex64/48x48", kValues},
    {"sinc_all_zeros", "sinc/bf16/48x48", kValues},
    {"vector_tail_differs", "sinc/fp32/??", kValues},
    {"tail_done_twice", "inplace_sinc/fp32/??", kValues},
    {"one_element_in_a_million", "sinc/fp32/1048575", "wrong values: 1 of 1048575; at [999999]"},
    {"one_step_is_nan", "logspace/fp32/1/*", "gave nan for 100"},
    {"logspace_excludes_end", "logspace/fp32/1000/*", kValues},
    {"subnormal_results_are_zero", "logspace/fp32/1000/*", "gave 0 for"},
    {"logspace_negated", "logspace/bf16/1000/start=-60/end=60/base=10", "gave -"},
    {"linspace_rounds", "linspace/int32/9/start=0/end=100", "gave 38 for 37"},
    {"linspace_floors", "linspace/int32/9/start=-100/end=0", "gave -88 for -87"},
    {"linspace_excludes_end", "linspace/fp16/9/start=0/end=100", kValues},

    {"writes_nothing", "lt_tensor/fp32/64", "unwritten: 64 of 64"},
    {"tail_unwritten", "le_scalar/fp32/1?/other=0", "unwritten: 7 of 15"},
    {"nan_results_unwritten", "sinc/fp32/48x48*", "unwritten:"},
    {"true_is_0xff", "lt_tensor/fp32/64", "gave 255 for 1"},
    {"overrun", "sinc/fp32/7", "guard: out was written at byte 0 past its end"},
    {"overrun_with_ones", "sinc/fp32/7", "guard: out was written at byte 0 past its end"},
    {"underrun", "sinc/fp32/7", "guard: out was written 1 bytes before its start"},
    {"fills_stride_gaps", "sinc/fp32/7/*", "guard: out was written in a gap at offset 1"},
    {"input_used_as_scratch", "sinc/fp32/7", "input changed: self was written in the element at offset 0"},
    {"input_overrun", "sinc/fp32/7", "input changed: self was written at byte 0 past its end"},
    {"workspace_overrun", "sinc/fp32/7", "guard: the workspace was written at byte 0 past its end"},
    {"reads_stale_workspace", "sinc/fp32/48x48/data=special", "unrepeatable:"},
    {"reads_past_the_tail", "sinc/fp32/7", "gave nan for"},
    {"race", "sinc/fp32/48x48/data=special", "unrepeatable:"},
    {"in_place_view_as_contiguous", "inplace_lerps/fp32/5x3/layout=transposed*", kValues},
    {"cast_ignores_strides", "lt_tensor/fp32/5x37/*", kValues},
    {"single_use_differs", "sinc/fp32/48x48/data=special", "an executor that runs once"},
    {"offset_ignored", "sinc/fp32/7/layout=offset*", kValues},
    {"rank_8_drops_an_axis", "sinc/fp32/2x3x2x1x2x2x3x2", kValues},

    {"segfault", "sinc/fp16/7", "signal 11"},
    {"allocator_dies", "sinc/fp16/?", "aclrtMalloc returned 207001"},
    {"refuses_bf16", "sinc/bf16/7", "refused: aclnnSincGetWorkspaceSize returned 161002"},
    {"refuses_empty_tensors", "sinc/fp32/0*", "refused:"},
    {"garbage_workspace_size", "sinc/fp32/7", "asks for a workspace of 128.0 TiB"},
    {"saturates", "lerps/fp16/48x48/*", "wrong values:"},
    {"null_is_invalid", "*", "wrong status: returned 161002 where 161001", "formula", "invalid-calls"},
    {"accepts_anything", "*", "wrong status: returned 0 where 161002", "formula", "invalid-calls"},
    {"refusal_writes_size", "sinc/*", "failed call wrote:", "formula", "invalid-calls"},
    {"refusal_has_no_message", "sinc/*", "no message:", "formula", "invalid-calls"}};

const std::vector<Fault> kLargeFaults = {
    {"index_31_bits", "le_scalar/int8/2147483653/*", "unwritten: 5 of", "formula", "large"},
    {"index_32_bits", "le_scalar/int8/4294967301/*", "unwritten: 5 of", "formula", "large"}};
// clang-format on

class Planted : public Tool, public testing::WithParamInterface<Fault> {};

TEST_P(Planted, IsCaught) {
  const Fault& fault = GetParam();
  const std::string sweep = std::string("\"$CONFIGS/") + fault.config + ".yaml\" --filter '" +
                            fault.filter + "' --tolerance " + fault.tolerance;
  const Result result = check_planted(fault.name, sweep);
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.table()["reason"], testing::Contains(HasSubstr(fault.reason)));
  EXPECT_EQ(check_planted("", sweep).status, 0) << "the same library fails without the fault";
}

std::string name_of(const testing::TestParamInfo<Fault>& info) { return info.param.name; }
INSTANTIATE_TEST_SUITE_P(Fault, Planted, testing::ValuesIn(kFaults), name_of);
INSTANTIATE_TEST_SUITE_P(Slow, Planted, testing::ValuesIn(kLargeFaults), name_of);

class Honest : public Tool {
 protected:
  void expect_pass(const std::string& arguments, const std::string& environment = "") const {
    const Result result = shell(environment + " opgauge run --out none " + arguments);
    EXPECT_EQ(result.status, 0) << result.out.substr(0, 4000) << result.err;
    if (arguments.find("--filter") != std::string::npos) return;
    EXPECT_THAT(result.out,
                AllOf(HasSubstr("ran 32 entry points"), Not(HasSubstr("never exercised"))));
  }
  const std::string sweeps_ = R"("$CONFIGS/conformance.yaml" "$CONFIGS/invalid-calls.yaml" )";
};

TEST_F(Honest, OurCpuKernelsAreStrictAndSoPassUnderFormula) {
  expect_pass(sweeps_ + "--tolerance strict --set require.max_skips=0");
}

TEST_F(Honest, OurCudaKernelsAreStrictWhenEmulated) {
  expect_pass(
      sweeps_ +
      "--tolerance strict --set require.max_skips=0 --backend \"$LIB/libaclnn_cuda_emulated.so\"");
}

// These libraries have no kernel whose path depends on the size, so CI leaves the large tensors
// out.
class HonestFormulas : public Honest, public testing::WithParamInterface<bool> {
 protected:
  void expect_library_to_pass(const std::string& name, std::string arguments) const {
    if (!GetParam()) {
      arguments +=
          " --exclude '*/[1-9][0-9][0-9][0-9][0-9][0-9]*' --exclude "
          "'*[0-9][0-9][0-9]x[0-9][0-9][0-9]*'"
          " --exclude '*/65535x3*' --exclude '*/3x65536*' --exclude '*/31x64x127*'";
    }
    expect_pass(sweeps_ + "--backend \"$FAULTY\" " + arguments, "PLANTED=" + name);
  }
};

TEST_P(HonestFormulas, TheTextbookOnesPass) { expect_library_to_pass("textbook_in_fp32", ""); }

TEST_P(HonestFormulas, ThoseInEachTensorsOwnTypeMeetNative) {
  expect_library_to_pass(
      "textbook", "--tolerance native --filter '*lerp*' --filter '*sinc*' --filter '*space*'");
}

TEST_P(HonestFormulas, TheFormsWithTwoProductsPass) {
  expect_library_to_pass("two_products", "--filter '*lerp*' --filter 'linspace*'");
}

TEST_P(HonestFormulas, ThoseOfASoundA2Pass) { expect_library_to_pass("sound_a2", "--contract a2"); }

INSTANTIATE_TEST_SUITE_P(SmallTensors, HonestFormulas, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Slow, HonestFormulas, testing::Values(true));

TEST_F(Honest, PyTorchPasses) {
  if (shell("test -f \"$LIB/libaclnn_torch.so\"").status != 0) GTEST_SKIP() << "no libtorch";
  expect_pass(sweeps_ + "--backend torch");
}

// The slow checks run the whole sweep.
TEST_F(Honest, PyTorchPassesASliceOfTheCatalogue) {
  if (shell("test -f \"$LIB/libaclnn_torch.so\"").status != 0) GTEST_SKIP() << "no libtorch";
  const Result result = shell("opgauge run catalogue --backend torch --shard 1/20 --out none");
  EXPECT_EQ(result.status, 0) << result.out.substr(0, 4000) << result.err;
  EXPECT_THAT(result.out, HasSubstr("ran 372 entry points"));
}

TEST_F(Honest, AChipThatSaturatesAtEveryStepPasses) {
  const Result result =
      check_planted("saturates",
                    "\"$CONFIGS/conformance.yaml\" --contract 910 --filter '*/48x48*' --filter "
                    "'*/96/*' --filter 'logspace/*/9/*' --filter '*ties*'");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["reason"], testing::Contains("saturates"));
}

using Excuses = Tool;

TEST_F(Excuses, AContractExcusesARefusalButNoMalfunction) {
  const std::string sweep = "--contract 910 --op sinc --shape 8 --dtype bf16";
  EXPECT_THAT(check_planted("refuses_bf16", sweep).table()["verdict"], ElementsAre("skipped"));
  for (const char* fault : {"runtime_error", "refuses_second_call", "garbage_workspace_size",
                            "leaks_and_then_refuses"}) {
    EXPECT_THAT(check_planted(fault, sweep).table()["verdict"], ElementsAre("fail")) << fault;
  }
  const std::string soak =
      "--contract 910 --case sinc/bf16/8 --case sinc/fp32/6/misuse=null:self --soak 2s";
  EXPECT_THAT(check_planted("refuses_after_a_bad_call", soak).table()["reason"],
              testing::Contains(StartsWith("refused: it ran before")));
}

TEST_F(Excuses, AReadingThatJudgesNothingExcusesNothing) {
  const std::string sweep = "--contract a2 --case linspace/int16/9/start=-32000/end=32000";
  EXPECT_THAT(check_planted("linspace_excludes_end", sweep).table()["verdict"],
              ElementsAre("fail"));
}

TEST_F(Excuses, AProductsHabitExcusesOnlyThatProduct) {
  const std::string sweep = "--case linspace/int16/99/start=0/end=30000 --contract ";
  EXPECT_THAT(check_planted("linspace_in_fp16", sweep + "a2").table()["reason"],
              ElementsAre("computes in fp16"));
  for (const char* contract : {"950", "torch", "full"})
    EXPECT_EQ(check_planted("linspace_in_fp16", sweep + contract).status, 1) << contract;
}

TEST_F(Excuses, CorrectlyRoundedSubnormalsMeetTheVendorsFirstStandard) {
  EXPECT_EQ(
      check("--case 'lerp/fp16/99999/data=uniform(-0.001..0.001)' --tolerance vendor-v1").status,
      0);
}

TEST_F(Excuses, EveryListedOperatorIsHeldToItsStatusCodesOnAscend) {
  for (const std::string op : {"lerps", "le_scalar", "lt_tensor", "sinc", "logspace", "lerp",
                               "gt_scalar", "eq_tensor", "linspace"}) {
    EXPECT_EQ(
        check_planted("accepts_anything", "\"$CONFIGS/invalid-calls.yaml\" --contract a2 --op " +
                                              op + " --set misuse=all")
            .status,
        1)
        << op;
  }
}

TEST_F(Honest, WhereLibrariesDifferEitherAnswerPassesAndIsReported) {
  const Result wraps =
      check_planted("scalar_wraps", "--case le_scalar/uint8/99/other=256 --contract 950");
  EXPECT_EQ(wraps.status, 0);
  EXPECT_THAT(wraps.table()["reason"], ElementsAre(HasSubstr("compares in uint8")));

  const std::string null = "--case sinc/fp32/2x3/misuse=null:self";
  const Result inner = check_planted("null_is_inner_error", null + " --contract a2");
  EXPECT_EQ(inner.status, 0);
  EXPECT_THAT(inner.table()["reason"], ElementsAre(HasSubstr("returned 561103")));
  EXPECT_EQ(check_planted("null_is_inner_error", null).status, 1);
}

}  // namespace
}  // namespace e2e
