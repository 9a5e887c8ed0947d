#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/assets.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Catalogue, ReadsEveryKindOfArgumentAndDerivesTheInPlaceForm) {
  const Catalogue catalogue = catalogue_of(R"(
    SoftClip:
      args: {flag: bool = true, x: tensor, limit: float = 3, y: output, z: tensor}
      dtypes: {x: [fp16, fp32], z: int8}
      in_place: [fp32])");
  EXPECT_THAT(catalogue.symbols(), ElementsAre("aclnnSoftClip", "aclnnInplaceSoftClip"));
  const Op& op = catalogue.parse("soft_clip");
  EXPECT_EQ(op.first_tensor, 1);
  EXPECT_EQ(op.arguments[0].c_type, DType::kBool);
  EXPECT_EQ(op.arguments[2].c_type, DType::kFp32);
  EXPECT_EQ(op.arguments[2].default_value.number, 3);
  EXPECT_THAT(op.arguments[3].dtypes, ElementsAre(DType::kFp16, DType::kFp32));
  EXPECT_THAT(op.arguments[4].dtypes, ElementsAre(DType::kInt8));
  const Op& twin = catalogue.parse("InplaceSoftClip");
  EXPECT_EQ(twin.arguments[1].role, Role::kInPlace);
  EXPECT_THAT(twin.arguments[1].dtypes, ElementsAre(DType::kFp32));
  EXPECT_EQ(twin.arguments.back().name, "z");
  EXPECT_EQ(catalogue.find("sinc"), nullptr);
}

TEST(Catalogue, TheShippedDefinitionsPassTheChecksOnAUsersFile) {
  Catalogue checked;
  for (const auto& [name, text] : assets()) {
    if (name.ends_with(".yaml")) checked.load(std::string(text), std::string(name));
  }
  EXPECT_EQ(checked.symbols(), shipped_ops().symbols());
}

TEST(Catalogue, NoTwoFilesOfADumpHaveOneName) {
  const Catalogue catalogue =
      catalogue_of(" A: {args: {result: tensor, x: inout, y: output}, dtypes: fp32}");
  const auto file = [&](size_t i, const char* stem) {
    return dump_file(catalogue.ops()[0], catalogue.ops()[0].arguments[i], stem);
  };
  EXPECT_EQ(file(0, "input"), "input.result.npy");
  EXPECT_EQ(file(1, "input"), "x.npy");
  EXPECT_EQ(file(1, "result"), "result.npy");
  EXPECT_EQ(file(2, "result"), "result.y.npy");
}

TEST(Catalogue, TheHashFollowsTheMeaningOfADefinitionAndNotItsLayout) {
  const auto hash = [](const char* text) {
    return catalogue_of(text).ops().front().definition_hash;
  };
  const uint64_t usual = hash(" A: {args: {x: tensor, k: double = 1, y: output}, dtypes: fp32}");
  EXPECT_EQ(usual,
            hash(" A:\n  dtypes: fp32  # one\n  args: {x: tensor, k: double = 1, y: output}"));
  EXPECT_NE(usual, hash(" A: {args: {x: tensor, k: double = 2, y: output}, dtypes: fp32}"));
  EXPECT_NE(usual, hash(" A: {args: {k: double = 1, x: tensor, y: output}, dtypes: fp32}"));
}

TEST(Catalogue, AMistakeIsReportedWithItsPlace) {
  const std::string sound = " A:\n  args: {y: output}\n  dtypes: fp32\n";
  const std::vector<std::pair<std::string, const char*>> table = {
      {sound + "  famly: sinc", "ops.yaml:5:3: unknown key 'famly'; did you mean 'family'?"},
      {sound + "  data: {z: special}", "ops.yaml:5:10: unknown argument 'z'"},
      {sound + "  in_place: true",
       "ops.yaml:5:13: an in-place form needs one output, and an input"},
      {sound + " a: {args: {y: output}, dtypes: fp32}", "ops.yaml:5:2: 'a' is defined twice"},
      {" A: {args: {x: tensor}, dtypes: fp32}", "ops.yaml:2:6: no argument is an 'output'"},
      {" A: {args: {a_b: tensor, ab: output}}", "'ab' differs from an earlier argument only in"},
      {" A: {args: {out: output, self: tensor}, dtypes: fp32, family: sinc}", "must be 'self out'"},
      {" A: {args: {x: tensor, s: string = a, y: output}, dtypes: fp32, formula: \"x if s == 'a' "
       "else 0\"}",
       "ops.yaml:2:80: no value of s takes the other branch"},
      {" A: {args: {x: tensor, m: int64, y: output}, dtypes: fp32, formula: x & 1 if m == 1 else "
       "x}",
       "bitwise_and does not take a floating value"},
      {" A: {args: {x: tnesor}}", "did you mean 'tensor'?"},
      {" A: {args: {x: fp16}}", "C cannot pass 'fp16' by value"}};
  for (const auto& row : table) {
    EXPECT_THAT([&] { catalogue_of(row.first); },
                testing::ThrowsMessage<InputError>(HasSubstr(row.second)));
  }
}

}  // namespace
}  // namespace opgauge
