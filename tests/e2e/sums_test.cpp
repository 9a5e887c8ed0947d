// Under the default settings, plain sweeps pass every honest way of adding, and fail each fault.
#include "e2e/sums_library.h"

namespace e2e {
namespace {

const std::string kEveryFloat = " --dtype fp16,bf16,fp32";

// On the longest rows here, a fault hides inside the bound of ordinary data.
constexpr const char* kRowsOfEachLength = R"(
dtype: [fp16, bf16, fp32]
sweeps:
  - {op: [reduce_sum, mean], shapes: [3x2, 3x100, 3x4097]}
  - {op: matmul, shapes: [3x2, 3x100, 3x4097], N: 2}
  - {op: prod_dim, shapes: [8x7, 8x4097]}
  - {op: reduce_sum, shape: 1x262144}
  - {op: [mean, matmul], shape: 1x262144, N: 1, dtype: bf16}
)";

std::string behaviour_of(const testing::TestParamInfo<const char*>& info) { return info.param; }

class Sums : public SumsLibrary {};
class OrderOfASum : public Sums, public testing::WithParamInterface<const char*> {};
class MiscountedTerm : public Sums, public testing::WithParamInterface<const char*> {};

TEST_P(OrderOfASum, Passes) {
  // Terms of one sign make the errors of a running sum add up, and equal terms do so the most.
  write("sums.yaml", R"(sweeps:
  - {op: [reduce_sum, mean, matmul], shapes: [3x7, 3x1000], N: 2, dtype: [fp16, bf16, fp32]}
  - {op: reduce_sum, shape: 1x262144}
  - {op: [reduce_sum, matmul], shape: 2x16384, N: 1, data: [uniform(0..1), constant(0.1)]}
  - {op: [var_mean, softmax, layer_norm, rms_norm], shape: 3x1000}
)");
  expect_all_pass(GetParam(), "sums.yaml");
}

INSTANTIATE_TEST_SUITE_P(Sums, OrderOfASum,
                         testing::Values("running_sum", "backwards", "tree", "lanes", "split_depth",
                                         "truncates_each_addition", "truncates_each_block",
                                         "truncates_aligned_terms"),
                         behaviour_of);

TEST_P(MiscountedTerm, FailsAtAnyLength) {
  write("rows.yaml", kRowsOfEachLength);
  expect_all_fail(GetParam(), "rows.yaml");
}

INSTANTIATE_TEST_SUITE_P(Sums, MiscountedTerm,
                         testing::Values("drops_first", "drops_middle", "drops_last",
                                         "doubles_first", "doubles_middle", "doubles_last"),
                         behaviour_of);

TEST_F(Sums, TheSameRowsPassWithoutAFault) {
  write("rows.yaml", kRowsOfEachLength);
  expect_all_pass("", "rows.yaml");
  expect_all_pass("", "--op var_mean,softmax,layer_norm,rms_norm --shape 3x4097" + kEveryFloat);
}

TEST_F(Sums, OtherHonestMethodsPass) {
  const std::string rows = " --shapes 3x7,3x4097" + kEveryFloat;
  expect_all_pass("welford", "--op var_mean,layer_norm" + rows);
  expect_all_pass("online_softmax", "--op softmax" + rows);
  expect_all_pass("softmax_by_exp2", "--op softmax --shape 4099x2 --data 'uniform(0..100)'");
  expect_all_pass("scales_each_term", "--op mean,var_mean,layer_norm" + rows);
  expect_all_pass("bias_starts_the_sum", "--op addmm --shape 3x4 --set K=7,4097" + kEveryFloat);
}

TEST_F(Sums, AlphaMayScaleAnOperandFirstSoItsOverflowIsUnjudged) {
  const std::string sweep = "--op addmm --shape 3x4 --set K=100 --set alpha=-2.3";
  const std::string extremes =
      " --set 'mat1.data=uniform(2e38..3e38)' --set 'mat2.data=uniform(1e-30..2e-30)'";
  for (const char* honest : {"", "alpha_scales_an_operand"}) {
    expect_all_pass(honest, sweep + kEveryFloat);
    EXPECT_THAT(check_sums(honest, sweep + extremes).table()["unjudged"], ElementsAre("12"));
  }
  expect_all_fail("drops_middle", sweep + kEveryFloat);
}

TEST_F(Sums, AtomicsPassOnlyWhereTheDefinitionAllowsThem) {
  for (const std::string mode : {"check", "time"}) {
    const Result result = shell("PLANTED=atomics opgauge run --mode " + mode + " " + kOnSums +
                                "--op atomic_sum,reduce_sum --shape 8x4096 --set rounds=2 "
                                "--set budget=10ms --out none --format csv --sort case_id");
    Table table = result.table();
    ASSERT_THAT(table["verdict"], ElementsAre(mode == "check" ? "pass" : "unchecked", "fail"));
    EXPECT_THAT(table["reason"][1], StartsWith("unrepeatable:"));
    EXPECT_EQ(table["median_us"][0].empty(), mode == "check");
  }
  expect_all_fail("drops_middle", "--op atomic_sum --shape 8x4096" + kEveryFloat);
}

TEST_F(Sums, SixteenBitAccumulatorsAndPartialSumsFail) {
  write("sums.yaml", R"(sweeps:
  - {op: [reduce_sum, mean, matmul], shapes: [3x100, 3x4097], N: 4}
  - {op: reduce_sum, shape: 3x262144}
)");
  expect_all_fail("fp16_accumulator", "sums.yaml" + kEveryFloat);
  expect_all_fail("bf16_accumulator", "sums.yaml" + kEveryFloat);
  expect_all_fail("bf16_partial_sums", "sums.yaml" + kEveryFloat);
  // Partial sums in fp16 are finer than a result in bf16.
  expect_all_fail("fp16_partial_sums", "sums.yaml --dtype fp16,fp32");
}

TEST_F(Sums, Tf32FailsWhereFp32WasAskedFor) {
  for (const char* fault : {"tf32_operands", "tf32_second_operand"})
    expect_all_fail(fault, "--op matmul --shapes 2x7,2x32768,1x262144 --set N=2");
}

TEST_F(Sums, CubeMathTypeWidensTheBoundOnlyAsFarAsItsMode) {
  const std::string modes = "--op matmul --shapes 8x16,8x1024 --set N=8 --set cubeMathType=";
  expect_all_pass("tf32_operands", modes + "1,3");
  expect_all_pass("truncated_tf32_operands", modes + "1,3");
  expect_all_pass("fp16_operands", modes + "1,2");
  expect_all_fail("fp16_operands", modes + "0");
  expect_all_fail("bf16_operands", modes + "0,1,2,3");
  expect_all_fail("drops_middle", modes + "1,2,3");
  // TF32 has the digits of fp16, so only their ranges tell them apart.
  const std::string large = "3 --data 'uniform(-1e5..1e5)'";
  expect_all_fail("fp16_operands", modes + large);
}

TEST_F(Sums, AVarianceInOnePassFails) {
  expect_all_fail("variance_in_one_pass", "--op var_mean,layer_norm --shape 3x4097" + kEveryFloat,
                  "on inputs with a large mean");
}

TEST_F(Sums, ASoftmaxWithoutItsMaximumFails) {
  expect_all_fail("softmax_without_maximum", "--op softmax --shapes 3x7,3x4097" + kEveryFloat,
                  "on inputs with a large mean");
}

TEST_F(Sums, AProbeCountsUnderEachGradeInAList) {
  const auto verdicts = [&](const std::string& fault, const std::string& sweep) {
    Table table = check_sums(fault, sweep).table();
    return table["verdict"].at(0) + " " + table["other_verdicts"].at(0);
  };
  const std::string softmax = "--op softmax --shape 3x100 --dtype fp16 --tolerance ";
  EXPECT_EQ(verdicts("", softmax + "strict,formula"), "pass formula=pass");
  EXPECT_EQ(verdicts("softmax_without_maximum", softmax + "strict,torch"), "fail torch=pass");
  EXPECT_EQ(verdicts("softmax_without_maximum", softmax + "torch,formula"), "pass formula=fail");
}

TEST_F(Sums, AMaximumMustSeeEveryElementAndNothingElse) {
  expect_all_fail("maximum_starts_from_zero", "--op softmax --shape 1x4097" + kEveryFloat);
  expect_all_fail("maximum_loses_last", "--op softmax,max_dim --shape 1x4097" + kEveryFloat);
}

TEST_F(Sums, PlantedSpecialValuesAlsoComeAloneAndInARun) {
  const std::string masked = "--op softmax --shape 3x1000 --data 'uniform(-5..5)+plant(-inf)'";
  expect_all_pass("online_softmax", masked);
  expect_all_fail("softmax_trips_on_a_masked_block", masked, "rows that start with the planted");
  const std::string holed = "--op max_dim --shape 3x1000 --data 'uniform(-5..5)+plant(nan)'";
  expect_all_pass("", holed);
  expect_all_fail("maximum_forgets_an_early_nan", holed, "one planted value in each row");
}

TEST_F(Sums, TheBatteryReachesEachKernelOfAProduct) {
  const auto expect_caught = [&](const std::string& part, const std::vector<std::string>& faults) {
    const std::string sweep = "--op addmm --dtype fp32 --fail-fast --set battery=" + part;
    EXPECT_EQ(check_sums("", sweep).status, 0) << part;
    for (const std::string& fault : faults) {
      Table table = check_sums(fault, sweep).table();
      EXPECT_THAT(table["reason"], testing::Contains(StartsWith("wrong values:"))) << fault;
    }
  };
  expect_caught("layouts", {"whole_tiles_lose_a_term", "one_row_loses_a_term",
                            "split_depth_loses_a_term", "transposed_loses_a_term"});
  expect_caught("values --set beta=0 --filter '*special*'", {"reads_an_unused_bias"});
}

TEST_F(Sums, AMisplacedEpsilonFails) {
  for (const char* fault : {"epsilon_outside_root", "epsilon_inside_mean", "epsilon_left_out"})
    expect_all_fail(fault, "--op layer_norm,rms_norm --shapes 3x7,3x1000" + kEveryFloat);
}

}  // namespace
}  // namespace e2e
