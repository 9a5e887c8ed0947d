#include "ops/promotion.h"

#include <gmock/gmock.h>

#include "ops/cases.h"
#include "ops/contract.h"

namespace opgauge {
namespace {

TEST(Promotion, GivesTheOutputTheDtypeThatPyTorchDoes) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"add/int8/4/other.dtype=uint8", "int16"},
      {"add/fp16/4/other.dtype=bf16", "fp32"},
      {"add/int64/4/other.dtype=fp16", "fp16"},
      {"add/bool/4/alpha=2", "bool"},
      {"adds/fp16/4/other=1/other.dtype=fp64", "fp16"},
      {"adds/int8/4/other=300", "int8"},
      {"adds/int32/4/other=0.5", "fp32"},
      {"div/int64/4", "fp32"},
      {"div_mod/int32/4/args.mode=0", "fp32"},
      {"div_mod/int32/4/args.mode=2", "int32"},
      {"abs/complex64/4", "fp32"},
      {"is_finite/fp16/4", "bool"},
      {"s_where/int8/4/condition.dtype=uint8", "int8"},
      {"polar/fp32/4", "complex64"},
      {"cast/fp32/4/args.dtype=int8", "int8"}};
  for (const auto& [id, dtype] : table)
    EXPECT_EQ(name_of(case_from_id(id).first_output().dtype), dtype) << id;
}

TEST(Promotion, AResultMustFitItsOutput) {
  for (const char* id : {"add/fp32/4/out.dtype=int32", "inplace_div/int32/4",
                         "cast/fp32/4/args.dtype=int8/out.dtype=fp16", "gelu/fp16/4/out.dtype=fp32",
                         "bitwise_and_tensor/uint16/4/other.dtype=int8"}) {
    EXPECT_THROW(case_from_id(id), std::bad_optional_access) << id;
  }
}

TEST(Promotion, AscendIsHeldOnlyToWhatItsPagesList) {
  using enum Product;
  const auto is_promised = [](const char* id, Product product) {
    return !exemption(case_from_id(id), product);
  };
  EXPECT_TRUE(is_promised("acos/int8/4", kA2));
  EXPECT_FALSE(is_promised("acos/bf16/4", kA2));
  EXPECT_TRUE(is_promised("acos/bf16/4", kA3));
  EXPECT_FALSE(is_promised("acos/fp32/4", k950));
  EXPECT_TRUE(is_promised("acos/fp16/4", k910));
  EXPECT_FALSE(is_promised("acos/fp64/4", k910));
  EXPECT_FALSE(is_promised("add/fp16/4/other.dtype=fp32", kA2));
  EXPECT_TRUE(is_promised("adds/fp32/4", k310P));
  EXPECT_FALSE(is_promised("inplace_adds/fp32/4", k310P));
  EXPECT_FALSE(is_promised("silu_backward/fp32/4/gradOutput.shape=1", kFull));
}

}  // namespace
}  // namespace opgauge
