#include <gmock/gmock.h>

#include <set>

#include "config/battery.h"
#include "ops/cases.h"
#include "ops/shapes.h"

namespace opgauge::config_shapes_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Settings = std::vector<std::pair<std::string, std::string>>;

Sweep sweep_with(const Settings& settings) {
  Sweep sweep({"a test"});
  for (const auto& [key, text] : settings)
    sweep.add(make_axis(shipped_keys().parse(key), text, {}));
  return sweep;
}

std::vector<std::string> ids_of(const Settings& settings) {
  const Sweep sweep = sweep_with(settings);
  std::vector<std::string> ids;
  expand(sweep, select_ops(sweep, shipped_ops()).ops,
         [&](const Case& found) { ids.push_back(found.id); });
  return ids;
}

TEST(TensorShapes, DimensionsAndShapesSayTheSameThing) {
  const std::string id = "matmul/fp32/8x64/mat2.shape=64x5/cubeMathType=0";
  EXPECT_THAT(ids_of({{"op", "matmul"}, {"M", "8"}, {"K", "64"}, {"N", "5"}}), ElementsAre(id));
  EXPECT_THAT(ids_of({{"op", "matmul"}, {"shape", "8x64"}, {"N", "5"}}), ElementsAre(id));
  EXPECT_THAT(ids_of({{"op", "matmul"}, {"M", "8"}, {"mat2.shape", "64x5"}}), ElementsAre(id));
  EXPECT_THAT(ids_of({{"op", "matmul"}, {"shape", "8x64"}, {"K", "63"}, {"N", "5"}}), IsEmpty());
  EXPECT_THAT(ids_of({{"op", "matmul"}, {"K", "64"}, {"N", "5"}}), IsEmpty());
  EXPECT_THAT(ids_of({{"op", "mm"}, {"shape", "2x8x64"}}), IsEmpty());
  EXPECT_EQ(ids_of({{"op", "mm"}, {"M", "2^4..2^6"}, {"K", "3, 4"}, {"N", "2"}}).size(), 6);
  EXPECT_EQ(case_from_id("matmul/fp32/7x8x64")["mat2"].shape, (Shape{7, 64, 24}));
}

TEST(TensorShapes, AFlatListIsOneArray) {
  const auto dims = [](const char* text) {
    std::vector<std::string> found;
    for (const std::string& id : ids_of({{"op", "reduce_sum"}, {"shape", "2x3x4"}, {"dims", text}}))
      found.push_back(case_from_id(id)["dims"].text);
    return found;
  };
  EXPECT_THAT(dims("[1, 2]"), ElementsAre("1:2"));
  EXPECT_THAT(dims("[[0], [1, 2], []]"), ElementsAre("0", "1:2", "empty"));
  EXPECT_THAT(dims("[]"), ElementsAre("empty"));
  EXPECT_THAT(dims("3"), IsEmpty());
  EXPECT_EQ(ids_of({{"op", "softmax"}, {"shape", "2x3"}, {"dim", "[0, 1]"}}).size(), 2);
}

TEST(TensorShapes, OtherArgumentsFollowTheFirstTensor) {
  const Case norm =
      case_from_id("layer_norm/fp16/2x3x4/args.normalizedShape=3:4/meanOutOptional=none");
  EXPECT_EQ(norm["weightOptional"].shape, (Shape{3, 4}));
  EXPECT_EQ(norm["rstdOutOptional"].shape, (Shape{2, 1, 1}));
  EXPECT_EQ(norm.outputs().size(), 2);
  EXPECT_EQ(case_from_id("group_norm/fp32/2x6x5x7")["HxW"].value, 35);
  EXPECT_EQ(case_from_id("batch_norm/fp32/2x6/training=0").outputs().size(), 3);
  EXPECT_EQ(case_from_id("add_n/fp32/5/tensors=16").inputs().size(), 16);
  EXPECT_EQ(case_from_id("reduce_sum/bf16/5").first_output().dtype, DType::kBf16);
}

TEST(TensorShapes, DotsStandForAnyAxes) {
  const Catalogue own = catalogue_of(R"(
    Scaled: {args: {x: tensor, w: tensor, y: output}, dtypes: fp32, shapes: {x: [B, C, ..., H], w: [H, C, ...]}})");
  const Keys keys(own);
  EXPECT_EQ(case_from_id("scaled/fp32/2x3x4x5x6", keys)["w"].shape, (Shape{6, 3, 4, 5}));
  EXPECT_EQ(case_from_id("scaled/fp32/2x3x6", keys)["w"].shape, (Shape{6, 3}));
}

TEST(TensorShapes, FlopsCountEachProductOnce) {
  EXPECT_EQ(flop_count(case_from_id("matmul/fp32/7x8x64/mat2.shape=64x5")), 2.0 * 7 * 8 * 64 * 5);
  EXPECT_EQ(flop_count(case_from_id("softmax/fp32/8x64")), std::nullopt);
  const Catalogue own = catalogue_of(R"(
    Twice: {args: {x: tensor, y: output, z: output}, dtypes: fp32, formula: "y = x @ x; z = y @ x"}
    Counted: {args: {x: tensor, y: output}, dtypes: fp32, formula: exp(x), flops: 10 * x.size})");
  const Keys keys(own);
  EXPECT_EQ(flop_count(case_from_id("twice/fp32/4x4", keys)), 2.0 * 2 * 64);
  EXPECT_EQ(flop_count(case_from_id("counted/fp32/4x4", keys)), 160);
}

// An id states as few shapes as it can, so each must still bring back the whole case.
TEST(TensorShapes, EveryIdOfTheBatteryGivesItsCaseBack) {
  const Sweep request = sweep_with({{"battery", "broadcasts, layouts"}, {"dtype", "fp16"}});
  for (const Op& op : shipped_ops().ops()) {
    if (op.is_elementwise) continue;
    std::set<std::string> ids;
    for (const Sweep& sweep : battery_of(op, request, shipped_keys())) {
      expand(sweep, {&op}, [&](const Case& original) {
        if (!ids.insert(original.id).second) return;
        const Case again = case_from_id(original.id);
        EXPECT_EQ(again.id, original.id);
        for (const Operand* input : original.inputs())
          EXPECT_EQ(again.operands[original.index_of(*input)].shape, input->shape) << original.id;
      });
    }
    EXPECT_GE(ids.size(), 4) << op.name;
  }
}

TEST(TensorShapes, AMistakeInARuleIsReportedWithItsPlace) {
  const std::string start = " A:\n  args: {x: tensor, n: int64, y: output}\n  dtypes: fp32\n";
  const std::vector<std::pair<std::string, const char*>> table = {
      {"  shapes: {x: [2 * H]}", "ops.yaml:5:11: 'H' must be a whole item"},
      {"  shapes: {x: [N]}", "could not tell 'N' from 'n'"},
      {"  shapes: {x: [rows]}", "ops.yaml:5:15: unknown name 'rows'"},
      {"  shapes: {y: x.shape}\n  formula: x", "'y' takes no shape"},
      {"  defaults: {x: 1}", "'x' is not an integer or an array"},
      {"  written_if: {x: n}", "'x' is not a single output"},
      {"  formula: sum(x, x)", "ops.yaml:5:16: an axis"}};
  for (const auto& row : table) {
    EXPECT_THAT([&] { catalogue_of(start + row.first); },
                testing::ThrowsMessage<InputError>(HasSubstr(row.second)));
  }
}

}  // namespace
}  // namespace opgauge::config_shapes_test
