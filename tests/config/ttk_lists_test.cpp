// These tests have rows in TTK's aclnn mode with lists, arrays and outputs that are left out.
#include "config/ttk_rows.h"

namespace opgauge {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(TtkLists, AColumnMayNestAListOrFlattenIt) {
  const auto id = [](const char* shapes, const char* dtypes, const char* ranges) {
    return only_id(aclnn({{"api_name", "aclnnSum"},
                          {"tensor_view_shapes", shapes},
                          {"tensor_dtypes", dtypes},
                          {"input_data_ranges", ranges},
                          {"output_tensor_indexes", "(-1,)"}}));
  };
  const char* nested = "(((4,),(1,)),(4,))";
  const std::string expected =
      "sum/fp16/4/tensors=2/tensors.1.shape=1/data=constant(1)/tensors.1.data=constant(2)";
  EXPECT_EQ(id(nested, "((fp16,fp16),fp16)", "(((1,),(2,)),None)"), expected);
  EXPECT_EQ(id(nested, "(fp16,fp16,fp16)", "((1,),(2,),(3,))"), expected);
  EXPECT_EQ(id("((4,),(1,),(4,))", "fp16", "((1,),(2,),(3,))"), expected);
  EXPECT_EQ(id(nested, "(fp16,fp16)", "((1,),(2,))"),
            "sum/fp16/4/tensors=2/tensors.1.shape=1/data=constant(1)");
  EXPECT_THAT(id(nested, "((fp16,fp16,fp16),fp16)", ""), HasSubstr("3 entries, with room for 2"));
  EXPECT_THAT(id("(((4,),None),(4,))", "fp16", ""), HasSubstr("a tensor is left out"));
  EXPECT_THAT(id("(((4,),(4,)),)", "fp16", ""), HasSubstr("needs 2 entries, and has 1"));
}

TEST(TtkLists, AMemberHasItsOwnView) {
  EXPECT_THAT(only_id(aclnn({{"api_name", "aclnnEinsum"},
                             {"tensor_view_shapes", "(((4,),(2,)),(4,2))"},
                             {"tensor_view_strides", "((None,(3,)),None)"},
                             {"tensor_view_offsets", "((0,1),0)"},
                             {"attributes", "{'equation': 'a,b->ab'}"}})),
              HasSubstr("/tensors.1.layout=strides(3)+1/equation=a%2Cb-%3Eab/"));
}

TEST(TtkLists, AnUndefinedDtypeFollowsTheOutput) {
  for (const std::string dtype : {"-1", "None", "'ACL_DT_UNDEFINED'", "9"}) {
    EXPECT_THAT(
        only_id(aclnn({{"api_name", "aclnnReduceSum"},
                       {"tensor_view_shapes", "((4,2),(4,))"},
                       {"tensor_dtypes", "(int32,int64)"},
                       {"attributes", "{'dims': 1, 'keepDims': False, 'dtype': " + dtype + "}"}})),
        StartsWith("reduce_sum/int32/4x2/dims=1/keepDims=0/args.dtype=int64/"));
  }
}

TEST(TtkLists, AnOutputThatIsNotAskedForMayBeLeftOut) {
  const auto id = [](const std::string& mask) {
    return only_id(
        aclnn({{"api_name", "aclnnLayerNormBackward"},
               {"tensor_view_shapes", "((4,2),(4,2),(4,),(4,),(2,),None,(4,2),None,(0,))"},
               {"attributes", "{'normalizedShape': [2], 'outputMask': " + mask + "}"}}));
  };
  EXPECT_THAT(id("[True, False, False]"), HasSubstr("/outputMask=1:0:0/gradWeightOut=none/"));
  EXPECT_THAT(id("[True, True, False]"), HasSubstr("gradWeightOut is asked for"));
}

}  // namespace
}  // namespace opgauge
