#include "config/battery.h"

#include <gmock/gmock.h>

#include "config/case_builder.h"
#include "config/plan_of.h"

namespace opgauge {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> battery_ids(const std::string& definition, const std::string& keys) {
  const Catalogue catalogue = catalogue_of(definition);
  std::vector<std::string> ids;
  for (const PlannedCase& planned :
       plan_of("{op: all, " + keys + "}", "a.yaml", {}, catalogue).cases)
    ids.push_back(planned.id);
  return ids;
}

TEST(Battery, TriesTheValuesThatTheFormulaTellsApart) {
  const std::vector<std::string> ids = battery_ids(R"(
    A:
      args: {x: tensor, kind: int64, way: string = up, n: int32 = 3, k: double = 2, b: optional tensor, y: output}
      dtypes: fp32
      formula: (x * n if kind == 4 else x * k) + (0 if b is None or way == 'down' else b))",
                                                   "battery: values");
  for (const char* part : {"kind=4/", "way=down/", "n=6/", "k=0.74", "k=2.3", "/b=none"})
    EXPECT_THAT(ids, Contains(HasSubstr(part)));
  EXPECT_THAT(ids, Not(Contains(HasSubstr("kind=1/"))));
}

TEST(Battery, TakesTheLastBranchAndMeetsEachThreshold) {
  const std::vector<std::string> ids = battery_ids(R"(
    A:
      args: {x: tensor, kind: int64, t: double = 20, y: output}
      dtypes: fp32
      formula: where(x > 2.5, x, 0) if kind == 0 else where(x < -t, x, 0))",
                                                   "battery: values");
  for (const char* part : {"kind=1/t=20", "kind=1/t=7.4", "ties(2.5)", "ties(-20)"})
    EXPECT_THAT(ids, Contains(HasSubstr(part)));
}

TEST(Battery, RunsEachPathOfAKernelWithOtherValuesAndInEveryDtype) {
  const std::vector<std::string> ids = battery_ids(
      " A: {args: {x: tensor, y: tensor, k: double, z: output}, dtypes: [fp16, bf16, fp32], "
      "formula: x + k * y}",
      "battery: all");
  for (const char* pattern : {"bf16/.*strided.*k=0.37", "bf16/.*y.shape=9x1/k=0.37",
                              "fp16/65537/k=0.37", "fp32/1048579/k=0.37", "fp32/2x3x5/k=0.37"})
    EXPECT_THAT(ids, Contains(testing::ContainsRegex(pattern)));
}

TEST(Battery, KeepsAnInputInItsDomain) {
  const Catalogue catalogue = catalogue_of(
      " A: {args: {x: tensor, d: tensor, y: output}, dtypes: int32, domain: {d: 1..inf}, "
      "formula: x // d}");
  for (const PlannedCase& planned :
       plan_of("{op: a, battery: all}", "a.yaml", {}, catalogue).cases) {
    const DataSpec data = planned.to_case()["d"].data;
    EXPECT_TRUE(data.is_range() && data.first >= 1) << planned.id;
  }
}

TEST(Battery, TheKeysOfItsSweepOverrideItsOwn) {
  const char* definition = " A: {args: {x: tensor, k: float, y: output}, dtypes: [fp16, fp32]}";
  EXPECT_THAT(battery_ids(definition, "battery: all, dtype: fp16, k: 7"),
              testing::Each(testing::AllOf(testing::StartsWith("a/fp16/"), HasSubstr("/k=7"))));
}

void expect_ids(const std::string& op, const std::string& part, const std::string& pattern) {
  const std::vector<std::string> ids = ids_of("{op: " + op + ", battery: " + part + "}");
  EXPECT_TRUE(std::ranges::any_of(ids, testing::Matches(testing::ContainsRegex(pattern))))
      << op << " has no " << pattern;
}

TEST(Battery, GivesABatchAndAMiddleAxisSizesPastATile) {
  expect_ids("softmax", "ranks", "/3x132x70/dim=1");
  expect_ids("batch_norm", "ranks", "/2x12x35x34/");
  expect_ids("matmul", "ranks", "fp16/3x132x70/mat2.shape=3x70x130");
  expect_ids("group_norm", "ranks", "/2x96x5x7/.*group=32");
  expect_ids("reduce_sum", "lengths", "/uint8/2x4099/.*dtype=int64");
}

TEST(Battery, GivesASumEachProportionInEachFloat) {
  for (const char* pattern :
       {"fp32/128x128/mat2.shape=128x256/cube", "bf16/2x65537/",
        "fp16/1x1031/mat2.shape=1031x33/cube", "bf16/33x1031/.*=1031x33/cube"})
    expect_ids("mm", "lengths", pattern);
  expect_ids("cumsum", "lengths", "bf16/2x65537");
  expect_ids("softmax", "lengths", "bf16/1031x33");
}

TEST(Battery, LeavesOutArgumentsTogetherAndOnLongRows) {
  expect_ids("layer_norm", "lengths",
             "x65537/.*weightOptional=none/biasOptional=none/eps=3.7e-06$");
  expect_ids("batch_norm", "ranks", "runningMean=none/runningVar=none");
  expect_ids("layer_norm_backward", "ranks",
             "weightOptional=none/biasOptional=none/outputMask=1:0:0");
}

TEST(Battery, AChangeBringsWhatItNeedsAndMeetsEachOtherChange) {
  expect_ids("fused_matmul", "values", "x3=given.*fusedOpType=mul");
  expect_ids("fused_matmul", "values", "bias=given.*fusedOpType=relu");
  expect_ids("fused_matmul", "lengths", "cubeMathType=1");
  expect_ids("addmm", "values", "cubeMathType=4");
  expect_ids("einsum", "values", "equation=a%2Cb-%3Eab");
}

TEST(Battery, BroadcastsAcrossTilesAndOnBothSides) {
  expect_ids("addmm", "broadcasts", "^addmm/fp32/68/.*beta=0.37");
  expect_ids("matmul", "broadcasts", "/3x1x36x68/mat2.shape=1x2x68x");
  expect_ids("rms_norm", "broadcasts", "/3x36x68/gamma.shape=36x68");
}

TEST(Battery, TriesMixedPrecisionAndEachMemberOfAList) {
  expect_ids("layer_norm", "types", "/bf16/.*weightOptional.dtype=fp32/biasOptional.dtype=fp32");
  expect_ids("cummax", "types", "/9x263/.*indicesOut.dtype=int32");
  expect_ids("add_n", "layouts", "/tensors=3/tensors.2.layout=strided$");
}

TEST(Battery, WarnsOfADefinitionThatTakesFewOfItsShapes) {
  const auto warnings = [](const std::string& keys) {
    const Catalogue catalogue =
        catalogue_of(" A:\n  args: {x: tensor, k: tensor, y: output}\n  dtypes: fp32\n  " + keys);
    return plan_of("{op: a, battery: all}", "a.yaml", {}, catalogue).warnings;
  };
  const std::string batched = "shapes: {x: [..., L, D], k: [..., S, D]}\n  formula: x @ k.";
  EXPECT_THAT(warnings("formula: k - max(x, axis=-1)"), Contains(HasSubstr("37x128")));
  EXPECT_THAT(warnings(batched + "T"), Contains(HasSubstr("leaves out most shapes")));
  EXPECT_THAT(warnings("formula: k - max(x, axis=-1, keepdims=True)"), testing::IsEmpty());
  EXPECT_THAT(warnings("formula: k - mean(x, 1)"), testing::SizeIs(1));
  EXPECT_THAT(warnings("shapes: {x: [M, N]}\n  formula: k - mean(x, -1)"), testing::SizeIs(1));
  EXPECT_THAT(warnings("shapes: {x: [N]}\n  formula: k - mean(x)"), testing::IsEmpty());
  EXPECT_THAT(warnings(batched + "mT"), testing::IsEmpty());
}

TEST(Battery, EveryOperatorHasCasesOfEachPartAndTheirIdsReadBack) {
  for (const Op& op : shipped_ops().ops()) {
    for (const char* part : {"types", "ranks", "layouts", "lengths", "values", "misuse", "speed"}) {
      Sweep request({"a test"});
      request.add(make_axis(shipped_keys().parse("battery"), part, {"a test"}));
      request.add(make_axis(shipped_keys().parse("dtype"), name_of(default_dtype(op)), {"a test"}));
      std::string last_id;
      for (const Sweep& sweep : battery_of(op, request, shipped_keys()))
        expand(sweep, {&op}, [&](const Case& test_case) { last_id = test_case.id; });
      ASSERT_NE(last_id, "") << op.name << " " << part;
      EXPECT_EQ(case_from_id(last_id).id, last_id);
    }
  }
}

}  // namespace
}  // namespace opgauge
