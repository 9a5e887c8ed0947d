#include <fmt/format.h>

#include "base/text.h"
#include "config/plan_of.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

std::string tensor(const char* dtype, const char* range) {
  return fmt::format(
      R"({{"type":"tensor","dtype":"{}","shape":[4,2],"range_values":{},"formate":"ND"}})", dtype,
      range);
}

std::string scalar(const char* dtype, const char* range) {
  return fmt::format(
      R"({{"name":null,"type":"scalar","dtype":"{}","shape":null,"range_values":{}}})", dtype,
      range);
}

std::string attr(const char* dtype, const char* range) {
  return replace_all(scalar(dtype, range), "scalar", "attr");
}

std::string item(const char* op, const std::string& inputs, const std::string& rest = "") {
  return fmt::format(R"({{"id":7.0,{}"aclnn_name":"{}","note":"\ud83d\ude00","inputs":[{}]}})",
                     rest, op, inputs);
}

std::string id_of_item(const std::string& text) { return ids_of("[" + text + "]", "cases").at(0); }

TEST(Atk, RangeValuesBecomeData) {
  const std::vector<std::array<const char*, 3>> table = {
      {"fp16", "[-1,1.5]", "uniform(-1..1.5)"},
      {"bool", "[true,false]", "uniform(0..1)"},
      {"fp16", R"x("(0, 1)")x", "uniform(0..1)"},
      {"int8", "[3,-1,2]", "uniform(-1..3)+plant(3:-1:2)"},
      {"bool", "true", "constant(1)"},
      {"int8", "[-1000,7.5]", "uniform(-128..7)"},
      {"float", "[2.5]", "constant(2.5)"},
      {"bf16", R"("-inf")", "constant(-inf)"},
      {"double", R"(["nan"])", "constant(nan)"},
      {"int", R"(["inf"])", "constant(2147483647)"},
      {"uint8", R"("nan")", "constant(0)"},
      {"fp16", R"(["-inf","inf"])", "decades(-65504..65504)"},
      {"int64", R"(["-inf","inf"])", "uniform(-9223372036854775808..9223372036854775807)"},
      {"fp32", R"({"name":"nd","mean":[3,3],"std":0.5})", "normal(3:0.5)"}};
  for (const auto& [dtype, range, data] : table) {
    const std::string input = tensor(dtype, range);
    EXPECT_THAT(id_of_item(item("LtTensor", fmt::format("{},{}", input, input))),
                EndsWith(fmt::format("/4x2/data={}", data)));
  }
}

TEST(Atk, ScalarsAndOutputsFollowTheSignature) {
  const std::string self = tensor("fp16", "1");
  EXPECT_EQ(id_of_item(item("aclnnNeScalar", fmt::format("{},{},{}", self, scalar("non_param", "0"),
                                                         scalar("int", "3000000000")))),
            "ne_scalar/fp16/4x2/other=3000000000/other.dtype=int64/data=constant(1)");
  EXPECT_EQ(
      id_of_item(item("InplaceGtScalar", fmt::format("{},{}", self, scalar("attr_bool", "true")))),
      "inplace_gt_scalar/fp16/4x2/other=1/other.dtype=bool/data=constant(1)");
  EXPECT_THAT(
      id_of_item(item("Linspace", fmt::format("{},{},{}", scalar("float", "0"),
                                              scalar("fp32", "[5,6]"), scalar("int", "[9]")))),
      testing::StartsWith("linspace/fp32/9/start=0/end=5."));
}

TEST(Atk, ArgumentsTakeTheirTypesFromTheOperator) {
  struct Row {
    const char* op;
    std::vector<std::string> inputs;
    const char* id;
  };
  const std::string x = tensor("fp32", "1");
  const std::string one = scalar("int", "1");
  const std::string five = scalar("int", "5");
  const std::vector<Row> table = {
      {"DivMod", {x, x, scalar("int8_t", "[2]")}, "div_mod/fp32/4x2/args.mode=2/"},
      {"Muls", {x, attr("int8_t", "3")}, "muls/fp32/4x2/other=3/other.dtype=int8/"},
      {"IsClose",
       {x, x, attr("float32", "0.5"), attr("int", R"(["inf"])"), attr("attr_bool", R"(["-inf"])")},
       "is_close/fp32/4x2/rtol=0.5/atol=inf/equalNan=1/"},
      {"GeluBackwardV2",
       {x, x, attr("string", R"(["tanh"])")},
       "gelu_backward_v2/fp32/4x2/approximate=tanh/"},
      {"Lerps", {x, x, five}, "lerps/fp32/4x2/weight=5/data"},
      {"Clamp",
       {x, "null", scalar("float", "2")},
       "clamp/fp32/4x2/clipValueMin=none/clipValueMax=2/"},
      {"Clamp", {x, scalar("float", "2")}, "clamp/fp32/4x2/clipValueMin=2/clipValueMax=none/"},
      {"Swish", {x, scalar("float", "null")}, "swish/fp32/4x2/betaOptional=none/"},
      {"ClampTensor",
       {x, tensor("fp32", R"(["null"])"), x},
       "clamp_tensor/fp32/4x2/clipValueMin=none/"},
      {"Arange", {one, five, one}, "arange/int64/4/"},
      {"Arange", {one, five, scalar("double", "0.5")}, "arange/fp32/8/"},
      {"Range", {one, five, one}, "range/fp32/5/"},
      {"Eye", {attr("int", "2"), attr("int", "3")}, "eye/fp32/2x3"}};
  for (const Row& row : table)
    EXPECT_THAT(id_of_item(item(row.op, join(row.inputs, ","))), testing::StartsWith(row.id));
}

TEST(Atk, ADtypeIsItsNumberOrItsName) {
  for (const char* dtype : {"27", "[27.0]", R"("torch.bfloat16")"}) {
    const Plan plan =
        plan_of(item("Cast", tensor("fp32", "1") + "," + attr("int", dtype)), "a.json");
    EXPECT_EQ(plan.cases.at(0).to_case().first_output().dtype, DType::kBf16);
  }
}

std::string shaped(const char* shape, const char* type = "tensor") {
  return replace_all(replace_all(tensor("fp32", "1"), "4,2", shape), "tensor", type);
}

std::string array_of(const char* type, const std::vector<const char*>& ranges) {
  std::vector<std::string> elements;
  elements.reserve(ranges.size());
  for (const char* range : ranges)
    elements.push_back(replace_all(scalar("int", range), "scalar", type));
  return "[" + join(elements, ",") + "]";
}

TEST(Atk, WholeTensorsTakeArraysListsAndStrings) {
  const std::string x = shaped("4,2");
  const std::string no = attr("attr_bool", "false");
  const std::string zero = attr("int8_t", "0");
  const std::string last = array_of("attrs", {"-1"});
  const std::string width = array_of("attrs", {"2"});
  const std::string half = attr("double", "0.5");
  const std::vector<std::tuple<const char*, std::vector<std::string>, const char*>> table = {
      {"Amax", {x, array_of("attr_tuple", {"[1]", "[0,0]"}), no}, "amax/fp32/4x2/dim=1:0/"},
      {"Amax", {x, "[]", no}, "amax/fp32/4x2/dim=empty/"},
      {"Amax", {x, "null", no}, "amax/fp32/4x2/dim=empty/"},
      {"Amax", {x, attr("int", "[0,1]"), no}, "amax/fp32/4x2/dim=0:1/"},
      {"Amax", {x, array_of("attrs", {"2"}), no}, "amax: "},
      {"Amax", {x, "[" + x + "]", no}, "dim: it must be a scalar"},
      {"Std", {x, array_of("attrs", {R"("null")"}), zero, no}, "std/fp32/4x2/dim=none/"},
      {"Std", {x, "[]", zero, no}, "std/fp32/4x2/dim=empty/"},
      {"Softmax", {x, last}, "softmax/fp32/4x2/dim=-1/"},
      {"Prod", {x, attr("int", "-1")}, "prod/fp32/4x2/args.dtype=fp32/"},
      {"Prod", {x, attr("string", R"("ACL_DT_UNDEFINED")")}, "prod/fp32/4x2/args.dtype=fp32/"},
      {"Prod", {x, "null"}, "prod/fp32/4x2/args.dtype=fp32/"},
      {"AddN", {"[" + shaped("3", "tensor_tuple") + "]"}, "add_n/fp32/3/tensors=1/"},
      {"AddN", {"[" + join(std::vector(17, x), ",") + "]"}, "tensors: a list must have 1 to 16"},
      {"Mm", {x, shaped("2,3"), shaped("4,3"), zero}, "mm/fp32/4x2/"},
      {"Mm", {x, shaped("2,3"), zero, shaped("4,3")}, "mm/fp32/4x2/"},
      {"Mm", {x, shaped("2,3"), shaped("3,4"), zero}, "the shape of out is given as 3x4"},
      {"LayerNorm",
       {x, width, "[]", "null", half},
       "layer_norm/fp32/4x2/args.normalizedShape=2/weightOptional=none/biasOptional=none/eps=0.5/"
       "data"},
      {"LayerNormBackward",
       {x, x, width, shaped("4"), shaped("4,1"), shaped("2"), "null",
        array_of("attrs", {"true", "true", "false"})},
       "layer_norm_backward/fp32/4x2/args.normalizedShape=2/biasOptional=none/outputMask=1:1:0/"
       "data"},
      {"FusedMatmul",
       {x, shaped("2,24"), "null", "null", attr("string", R"("")"), zero},
       "fused_matmul/fp32/4x2/fusedOpType=%00/"}};
  for (const auto& [op, inputs, id] : table)
    EXPECT_THAT(id_of_item(item(op, join(inputs, ","))), testing::StartsWith(id));
}

TEST(Atk, StandardsBecomeTolerances) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {R"("default")", "vendor-v2"},
      {R"("single_bm")", "vendor-v1"},
      {R"({"single_bm":{"type":"high_precision"}})", "vendor-v1"},
      {R"("equal")", "formula"},
      {R"("double_benchmark")", "formula"}};
  for (const auto& [standard, tolerance] : table) {
    const std::string text =
        item("Sinc", tensor("fp32", "1"), fmt::format(R"("standard":{{"acc":{}}},)", standard));
    EXPECT_EQ(format_tolerance(plan_of(text, "a.json").cases.at(0).settings->tolerances.at(0)),
              tolerance);
  }
}

TEST(Atk, ACaseThatCannotRunSaysWhy) {
  const std::string self = tensor("fp32", "1");
  const std::string zero = scalar("float", "0");
  const std::vector<std::pair<std::string, const char*>> table = {
      {item("Sinc", tensor("fp32", R"({"name":"nd","mean":0,"std":[NaN,1]})")), "must be finite"},
      {item("Conv2d", self), "unknown operator 'Conv2d'"},
      {item("Add", self + "," + self), "add takes 3 inputs, not 2"},
      {item("Muls", self + ",null"), "other: it is left out"},
      {item("Cast", self + "," + attr("int", "34")), "unsupported dtype '34'"},
      {item("LogSpace", join({scalar("double", "0.1"), zero, attr("int", "2"), zero}, ",")),
       "start cannot be fp64"},
      {item("LtTensor", self), "lt_tensor takes 2 inputs, not 1"},
      {item("Sinc", zero), "self: it must be a tensor"},
      {item("Sinc", fmt::format("[{}]", self)), "a list stands where one value belongs"},
      {item("Sinc", tensor("fp32", R"(["null"])")), "'null' is not known"},
      {item("Sinc", tensor("fp32", "[]")), "one value, or [low, high]"},
      {item("Sinc", self, R"("expected_error_msg":"no",)"), "expects an error"},
      {item("Sinc", self, R"("aclnn_name":"Abs",)"), "'aclnn_name' is given twice"},
      {item("Linspace", fmt::format("{},{},{}", zero, zero, scalar("int", "-1"))),
       "steps: '-1' is less than 0"}};
  for (const auto& [text, reason] : table) EXPECT_THAT(id_of_item(text), HasSubstr(reason));
}

TEST(Atk, ASurrogatePairIsOneCharacter) {
  const auto named = [](const std::string& id) {
    return R"([{"aclnn_name": "Abs", "note": "\ud83d \udc00\\", "id": ")" + id + "\"}]";
  };
  EXPECT_EQ(plan_of(named(R"(\ud83d\ude00\uD840\uDC00\u00e9\\ud83d)")).cases.at(0).origin->name,
            "\U0001F600\U00020000é\\ud83d");
  EXPECT_THAT(error_of(named(R"(\ud83d)")), HasSubstr("cannot be decoded"));
}

TEST(Atk, TheFirstCaseMayLackAnOperator) {
  EXPECT_THAT(ids_of(R"([{"id": 1, "inputs": []}, )" + item("Sinc", tensor("fp32", "1")) + "]"),
              ElementsAre(HasSubstr("names no operator"), "sinc/fp32/4x2/data=constant(1)"));
}

TEST(Atk, EveryCaseKeepsItsIdAndLine) {
  const std::string sinc = item("Sinc", tensor("fp32", "1"));
  std::vector<std::string> rows;
  for (const PlannedCase& planned :
       plan_of(fmt::format("[\n\t{},\n\t{},\n\t5]", sinc, sinc), "a.json").cases) {
    rows.push_back(
        fmt::format("{} {} {}", planned.origin->place.line, planned.origin->name, planned.id));
  }
  EXPECT_THAT(rows,
              ElementsAre("2 7 sinc/fp32/4x2/data=constant(1)",
                          "3 7 sinc/fp32/4x2/data=constant(1)/copy=2", "4 item_3 skipped/item_3"));
}

}  // namespace
}  // namespace opgauge
