#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "config/plan_of.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Sweep sweep_of(const Keys& keys, const std::vector<std::pair<const char*, const char*>>& axes) {
  Sweep sweep({"a test"});
  for (const auto& [key, text] : axes) sweep.add(make_axis(keys.parse(key), text, sweep.place()));
  return sweep;
}

std::vector<std::string> expanded_ids(
    const Keys& keys, const std::vector<std::pair<const char*, const char*>>& axes) {
  std::vector<std::string> ids;
  const Sweep sweep = sweep_of(keys, axes);
  expand(sweep, select_ops(sweep, keys.catalogue()).ops,
         [&](const Case& test_case) { ids.push_back(test_case.id); });
  return ids;
}

TEST(Expansion, HasOneOrderWhateverTheOrderOfTheKeys) {
  const auto expected = ElementsAre("sinc/fp16/2", "sinc/fp16/2/out.dtype=fp64", "sinc/fp16/3",
                                    "sinc/fp16/3/out.dtype=fp64");
  EXPECT_THAT(
      expanded_ids(
          shipped_keys(),
          {{"out.dtype", "fp16, fp64"}, {"shapes", "2, 3"}, {"dtype", "fp16"}, {"op", "sinc"}}),
      expected);
  EXPECT_THAT(expanded_ids(shipped_keys(), {{"op", "sinc"},
                                            {"self.dtype", "fp16"},
                                            {"shapes", "2, 3"},
                                            {"out_dtypes", "fp16, fp64"}}),
              expected);
}

TEST(Expansion, VisitsOrLeavesOutEachCombinationThatWasCounted) {
  const Sweep sweep = sweep_of(shipped_keys(), {{"op", "lerps, sinc"},
                                                {"dtype", "fp32, int8"},
                                                {"shapes", "1..8, 5x5"},
                                                {"weight", "0, 1"}});
  int64_t visited = 0;
  const Expansion expansion =
      expand(sweep, select_ops(sweep, shipped_ops()).ops, [&](const Case&) { ++visited; });
  EXPECT_EQ(count_combinations(sweep, select_ops(sweep, shipped_ops()).ops), 30);
  EXPECT_EQ(visited, 20);
  EXPECT_EQ(expansion.cases, 20);
  EXPECT_THAT(expansion.left_out, ElementsAre(Pair(HasSubstr("lerps: self cannot be int8"), 10)));
}

// These operators have arguments with the names of built-in keys, and of each other's plurals.
class AwkwardNames : public testing::Test {
 protected:
  std::vector<std::string> ids(const std::vector<std::pair<const char*, const char*>>& axes) const {
    return expanded_ids(keys_, axes);
  }

  Catalogue catalogue_ = catalogue_of(R"(
    Pad:
      args: {self: tensor, mode: int64, dtype: int32, name: bool, out_dtype: int8, out: output}
      dtypes: [fp16, fp32]
      promotes: true
    One: {args: {x: tensor, dim: int64, out: output}, dtypes: fp32}
    Two: {args: {x: tensor, dim: int64, dims: int64, out: output}, dtypes: fp32}
    Where:
      args: {condition: tensor, self: tensor, other: tensor, out: output}
      dtypes: {self: [int8, fp32], condition: bool}
      in_place: true
    Split:
      args: {low: output, high: output, x: tensor, y: tensor}
      dtypes: [fp16, fp32]
      promotes: true)");
  Keys keys_{catalogue_};
};

TEST_F(AwkwardNames, ArgsReachesAnArgumentThatABuiltInKeyHides) {
  const std::string id =
      "pad/fp16/8/args.mode=2/args.dtype=3/args.name=1/args.out_dtype=-4/out.dtype=fp32";
  const Plan plan = plan_of(
      "{op: pad, shape: 8, mode: check, dtype: fp16, name: a remark, out_dtype: fp32, args.mode: "
      "2, args: {dtype: 3, name: true, out_dtype: -4}}",
      "a.yaml", {}, catalogue_);
  ASSERT_EQ(plan.cases.size(), 1);
  EXPECT_EQ(plan.cases[0].id, id);
  EXPECT_EQ(plan.cases[0].settings->mode, Mode::kCheck);
  EXPECT_EQ(case_from_id(id, keys_)["mode"].value, 2);
  EXPECT_THAT(ids({{"op", "pad"}, {"shape", "8"}, {"args.out_dtype", "128, 0.5"}}),
              testing::IsEmpty());
}

TEST_F(AwkwardNames, APluralIsAnArgumentWhereTheOperatorHasOne) {
  EXPECT_THAT(ids({{"op", "one, two"}, {"shape", "8"}, {"dims", "5"}}),
              ElementsAre("one/fp32/8/dim=5", "two/fp32/8/dim=0/dims=5"));
  EXPECT_THAT(ids({{"op", "two"}, {"shape", "8"}, {"dim", "1"}, {"dims", "2"}}),
              ElementsAre("two/fp32/8/dim=1/dims=2"));
}

TEST_F(AwkwardNames, SelfAndOtherNeedNotComeFirst) {
  EXPECT_THAT(ids({{"op", "where"},
                   {"shape", "8"},
                   {"dtype", "int8"},
                   {"other.shape", "1"},
                   {"data", "special"}}),
              ElementsAre("where/int8/8/other.shape=1/data=special"));
  const Case in_place = case_from_id("inplace_where/int8/8/data=special", keys_);
  EXPECT_EQ(&in_place.first_output(), &in_place["self"]);
  EXPECT_EQ(in_place["condition"].dtype, DType::kBool);
  EXPECT_EQ(format_data(in_place["condition"].data), "special");
  EXPECT_EQ(in_place.op->other_operand, 2);
  const Plan plan = plan_of("{op: [where, pad], shape: 8, self.dtype: fp16}", "a.yaml",
                            with_flag("dtype", "fp32"), catalogue_);
  EXPECT_EQ(plan.cases.at(1).to_case()["self"].dtype, DType::kFp32) << "a flag overrides a synonym";
}

TEST_F(AwkwardNames, AnAtkRowListsItsInputsBeforeItsOutputs) {
  const auto planned = [&](const std::string& last_shape) {
    const std::string tensor =
        R"({"type": "tensor", "dtype": "fp32", "range_values": [7, 8], "shape": )";
    const std::string four = tensor + "[4]}, ";
    return plan_of(R"([{"aclnn_name": "Split", "inputs": [)" + four + four + four + tensor +
                       last_shape + "}]}]",
                   "a.json", {}, catalogue_)
        .cases.at(0);
  };
  EXPECT_EQ(planned("[4]").id, "split/fp32/4/data=uniform(7..8)");
  EXPECT_THAT(planned("[99]").id, HasSubstr("/high.shape=99"));
}

TEST_F(AwkwardNames, OutputsMayComeFirstAndEachMayAliasAnInputOfItsOwn) {
  const Case split =
      case_from_id("split/fp16/2x3/low.alias=y/y.dtype=fp32/y.layout=strided", keys_);
  EXPECT_EQ(split["low"].dtype, DType::kFp32);
  EXPECT_EQ(split["low"].layout, split["y"].layout);
  EXPECT_THAT(split["high"].shape, ElementsAre(2, 3));
  EXPECT_THAT(ids({{"op", "split"}, {"shape", "8"}, {"low.alias", "x"}, {"high.alias", "x, y"}}),
              ElementsAre("split/fp32/8/low.alias=x/high.alias=y"));
}

}  // namespace
}  // namespace opgauge
