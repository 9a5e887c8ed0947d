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
