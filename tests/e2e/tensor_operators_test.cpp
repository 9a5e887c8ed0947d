// Operators on whole tensors get every check that elementwise ones get, and a user can define them.
#include "e2e/sums_library.h"

namespace e2e {
namespace {

class TensorOperators : public SumsLibrary {};

TEST_F(TensorOperators, ALaterOutputIsJudgedAndGuarded) {
  const std::string sweep =
      "--op var_mean,max_dim,layer_norm,my_rms_norm,my_foreach_axpy --shape 40x100";
  const auto expect_blame = [&](const char* fault, const std::string& words) {
    EXPECT_THAT(check_sums(fault, sweep).table()["reason"],
                ElementsAre(HasSubstr(words + "meanOut"), HasSubstr(words + "indices"),
                            HasSubstr(words + "rstdOutOptional"), HasSubstr(words + "rstd"),
                            HasSubstr(words + "out.1")));
  };
  expect_all_pass("", sweep);
  expect_blame("wrong_second_output", "wrong values: in ");
  expect_blame("unwritten_second_output", "never written, in ");
  expect_blame("overruns_second_output", "guard: ");
}

// The first data has no ties of its own.
TEST_F(TensorOperators, AnyOfEqualMaximaIsRightUnlessTheOperatorSaysWhich) {
  const std::string rows = " --shape 8x100 --data 'uniform(-5..5),uniform(-5..5)+plant(7)'";
  expect_all_pass("", "--op max_dim,first_max" + rows);
  expect_all_pass("last_of_equal_maxima", "--op max_dim" + rows);
  expect_all_fail("last_of_equal_maxima", "--op first_max" + rows, "wrong values: in index");
}

TEST_F(TensorOperators, OperandsMayBeStridedOrTransposed) {
  write("views.yaml", R"(
shape: 9x37
sweeps:
  - {op: [reduce_sum, softmax, layer_norm, matmul], layout: [strided, transposed]}
  - {op: matmul, mat2.layout: [strided, transposed], out.layout: [strided, transposed]}
  - {op: rms_norm, gamma.layout: strided}
)");
  expect_all_pass("", "views.yaml");
  expect_all_fail("ignores_strides", "views.yaml");
}

TEST_F(TensorOperators, AnyAxesMayBeReduced) {
  write("axes.yaml",
        "{op: reduce_sum, shape: 5x6x7, dims: [[0], [1], [0, 2], []], keepDims: [0, 1]}");
  expect_all_pass("", "axes.yaml");
  expect_all_fail("drops_middle", "axes.yaml");
}

TEST_F(TensorOperators, AnEmptyAxisStillHasAResult) {
  expect_all_pass("", "--op reduce_sum,mean,prod_dim,var_mean,softmax,matmul --shapes 3x0,0x3");
  expect_all_fail("skips_empty_input", "--op reduce_sum,mean,prod_dim --shape 3x0",
                  "unwritten: 3 of 3");
}

TEST_F(TensorOperators, ShrinkingKeepsTheShapesConsistent) {
  write("large.yaml", R"(sweeps:
  - {op: [matmul, layer_norm], shape: 9x100}
  - {op: my_attention, shape: 3x9x16}
)");
  Table table = check_sums("drops_last", "large.yaml --shrink").table();
  ASSERT_THAT(table["shrunk_case"], ElementsAre(HasSubstr("/1x1/mat2.shape=1x1/"),
                                                HasSubstr("/1x1/args.normalizedShape=1/"),
                                                HasSubstr("/1x1x1/k.shape=1x1x1/")));
  const std::string smallest = "--case '" + table["shrunk_case"].back() + "'";
  expect_all_fail("drops_last", smallest);
  expect_all_pass("", smallest);
}

TEST_F(TensorOperators, ADumpHasEveryOutputAndTheInputsThatShowedTheFault) {
  const auto dump = [&](const std::string& fault) {
    return shell(
        "PLANTED=" + fault + " opgauge run " + kOnSums +
        "--op my_rms_norm --dtype fp16 --shape 4x64 --mode check --dump --format csv --out " +
        fault);
  };
  Table table = dump("epsilon_left_out").table();
  ASSERT_THAT(table["reason"], ElementsAre(HasSubstr("on tiny inputs")));
  EXPECT_EQ(
      shell("cd epsilon_left_out/dumps/* && LC_ALL=C ls").out,
      "case.yaml\ngamma.npy\ngolden.npy\ngolden.rstd.npy\nresult.npy\nresult.rstd.npy\nx.npy\n");
  const Result replayed = shell("PLANTED=epsilon_left_out " + table["replay"][0] + " --format csv");
  EXPECT_EQ(replayed.table()["reason"], table["reason"]) << replayed.err;

  // This fault shows on the case's own data.
  dump("wrong_second_output");
  EXPECT_EQ(shell("cmp {epsilon_left_out,wrong_second_output}/dumps/*/x.npy").status, 1);
}

TEST_F(TensorOperators, TheGateFindsANewFailure) {
  const std::string run = std::string("opgauge run ") + kOnSums +
                          "--op reduce_sum,matmul,softmax --shape 4x1000 --mode check ";
  ASSERT_EQ(shell(run + "--out base").status, 0);
  const Result reordered = shell("PLANTED=tree " + run + "--baseline base --out tree");
  EXPECT_EQ(reordered.status, 0) << reordered.out << reordered.err;
  const Result broken = shell("PLANTED=tf32_operands " + run + "--baseline base --out tf32");
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.out + broken.err, HasSubstr("1 new failure"));
}

TEST_F(TensorOperators, AUserCanDefineRmsNorm) {
  const std::string sweep = "--op my_rms_norm --shape 4x1000 --dtype all";
  expect_all_pass("", sweep);
  expect_all_fail("epsilon_outside_root", sweep);
}

TEST_F(TensorOperators, AUserCanDefineSwiGlu) {
  const std::string sweep = "--op my_swi_glu --shapes 2,4x3x100 --dtype all";
  expect_all_pass("", sweep);
  expect_all_fail("swaps_halves", sweep);
}

TEST_F(TensorOperators, AUserCanDefineAttention) {
  const std::string sweep = "--op my_attention --shape 2x8x16 --set S=100 --dtype all";
  for (const char* honest : {"", "flash"}) expect_all_pass(honest, sweep);
  for (const char* fault : {"flash_forgets_to_rescale", "softmax_without_maximum"})
    expect_all_fail(fault, sweep);
}

TEST_F(TensorOperators, AUserCanDefineAnOperatorOverLists) {
  expect_all_pass("", "--op my_foreach_axpy --shape 5x40 --set x=1,3 --dtype all");
  expect_all_fail("reuses_first_member", "--op my_foreach_axpy --shape 5x40 --set x=3",
                  "wrong values: in out.");
  EXPECT_EQ(check_sums("takes_first_members_size", "--op my_foreach_axpy --set battery=broadcasts")
                .status,
            1);
}

TEST_F(TensorOperators, AUsersOperatorsPassTheShapesOfTheirBattery) {
  const Result result = check_sums("flash",
                                   "--op first_max,my_rms_norm,my_swi_glu,my_attention,"
                                   "my_foreach_axpy --dtype fp16 --set battery=ranks,layouts");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["verdict"], AllOf(testing::SizeIs(testing::Gt(50)), Each("pass")));
}

// The tensors are small, but the scores are a square of 2^32 elements.
TEST_F(TensorOperators, AGoldenModelTooBigForTheHostIsSkippedWithBothSizes) {
  const Result result = check_sums("", "--op my_attention --shapes 1x65536x1,1x1x1 --set S=65536");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  ASSERT_THAT(table["verdict"], ElementsAre("skipped", "pass"));
  EXPECT_THAT(
      table["reason"][0],
      testing::ContainsRegex("judging 1.0 MiB of tensors needs [0-9.]+ GiB of host memory"));
}

TEST_F(TensorOperators, ACaseThatTheFreeMemoryCannotHoldIsSkippedWithBothSizes) {
  if (is_sanitized()) GTEST_SKIP() << "ASan cannot start under a limit on the address space";
  const Result result =
      check(std::string(kOnSums) + "--op my_attention --shapes 1x3500x1,1x1x1 --set S=3500",
            "ulimit -v 1500000; OMP_NUM_THREADS=1");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  ASSERT_THAT(table["verdict"], ElementsAre("skipped", "pass"));
  EXPECT_THAT(table["reason"][0],
              testing::ContainsRegex("tensors needs 1.7 GiB of host memory; .*iB is free"));
}

TEST_F(TensorOperators, AFormulaWithTooManyTermsIsSkipped) {
  write("operators.yaml", R"(operators:
  AtomicSum:
    args: {x: tensor, out: output}
    dtypes: fp32
    formula: sum(outer(x, x))
)");
  EXPECT_THAT(check_sums("", "--op atomic_sum --shape 2^20").table()["reason"],
              ElementsAre(HasSubstr("takes 1.1e+12 terms")));
}

TEST_F(TensorOperators, OnlyTheKernelsTimeCountsTowardsTheTimeout) {
  // The second term changes nothing, but takes the golden model longer than the timeout.
  write("operators.yaml", R"(operators:
  AtomicSum:
    args: {x: tensor, out: output}
    dtypes: [fp32]
    formula: sum(x, axis=-1) + 0 * max(sin(sin(sin(sin(sin(sin(outer(x, x))))))))
)");
  const std::string sweep = "--op atomic_sum --timeout 0.5 --shape ";
  expect_all_pass("", sweep + "1x1500");
  EXPECT_THAT(check_sums("hangs", sweep + "1x8").table()["verdict"], ElementsAre("timeout"));
}

}  // namespace
}  // namespace e2e
