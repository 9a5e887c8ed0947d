#include <gmock/gmock.h>

#include "config/init/outline_yaml.h"

namespace opgauge {
namespace {

TEST(InitOutline, ListsOfScalarsAndFloatsAreArrays) {
  const std::vector<HeaderEntry> entries = read_header(
      "aclnnStatus aclnnScaleGetWorkspaceSize(const aclScalarList* factors, const aclFloatArray* "
      "sizeFactors, aclTensor* out, uint64_t* size, aclOpExecutor** executor);",
      "scale.h");
  const OpInfoFile info(R"({"Scale": {"output0": {"name": "y", "dtype": "float16"},
      "attr": {"list": "size_factors"}, "attr_size_factors": {"defaultValue": "[1.0, 2.5]"}}})",
                        "info.json");
  const Outline outline = outline_of(entries.at(0), info.find("Scale"), Catalogue());
  EXPECT_THAT(config_part(outline).definition,
              testing::AllOf(testing::HasSubstr(" factors: scalars = 1  # guessed"),
                             testing::HasSubstr(" sizeFactors: floats = 1:2.5\n")));
}

TEST(InitOutline, NamesAreSplitIntoWords) {
  EXPECT_THAT(words_of_name("softmaxLSEOutOptional"),
              testing::ElementsAre("softmax", "lse", "out"));
  EXPECT_THAT(words_of_name("_y2_out_"), testing::ElementsAre("y2", "out"));
  EXPECT_THAT(words_of_name("optional"), testing::ElementsAre("optional"));
}

}  // namespace
}  // namespace opgauge
