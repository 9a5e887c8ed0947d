#include "ops/contract.h"

#include <gtest/gtest.h>

#include "ops/cases.h"

namespace opgauge {
namespace {

TEST(Contract, FollowsTheSocName) {
  using enum Product;
  const std::vector<std::pair<const char*, Product>> table = {
      {"Ascend910B", k910},
      {"Ascend910ProA", k910},
      {"Ascend910B4-1", kA2},
      {"Ascend910_9382", kA3},
      {"Ascend310P3", k310P},
      {"Ascend310B1", k310B},
      {"Ascend950PR_9599", k950},
      {"opgauge-cuda: H100", kFull},
      {"Ascend1000", kUnknown},
      {"torch-cpu: PyTorch 2.13.0", kTorch},
      {"torch-cuda: PyTorch 2.11.0 on H100", kTorchCuda}};
  for (const auto& [name, product] : table) EXPECT_EQ(product_of(name), product) << name;
}

TEST(Contract, PromisesOnlyWhatThePagesList) {
  using enum Product;
  const auto promised = [](const char* id, Product product) {
    return !exemption(case_from_id(id), product) && !known_crash(case_from_id(id), product);
  };
  EXPECT_TRUE(promised("sinc/bf16/8", kA2));
  EXPECT_FALSE(promised("sinc/bf16/8", k910));
  EXPECT_FALSE(promised("sinc/complex64/8", kA2));
  EXPECT_FALSE(promised("lt_tensor/fp32/8", k310P));
  EXPECT_FALSE(promised("logspace/fp32/2x3", kA2));
  EXPECT_TRUE(promised("lt_tensor/fp64/2x2x2x2x2/other.shape=1x2x1x2x1", kA2));
  EXPECT_FALSE(promised("lt_tensor/fp64/2x2x2x2x2x2/other.shape=1x2x1x2x1x2", kA2));
  EXPECT_TRUE(promised("gt_tensor/uint32/8", kA3));
  EXPECT_FALSE(promised("le_tensor/uint32/8", kA3));
  EXPECT_FALSE(promised("eq_scalar/uint16/8", kA2));
  EXPECT_TRUE(promised("linspace/int32/8", k310P));
  EXPECT_FALSE(promised("linspace/int64/8", k310P));
  EXPECT_FALSE(promised("linspace/fp32/8", k310B));
  EXPECT_FALSE(promised("lt_tensor/uint16/8", kTorch));
  EXPECT_FALSE(promised("lt_tensor/uint16/8", kTorchCuda));
  EXPECT_TRUE(promised("lt_tensor/int16/8", kTorchCuda));
  EXPECT_FALSE(promised("angle_v2/fp16/8", kTorchCuda));
  EXPECT_TRUE(promised("lt_tensor/uint16/8", kFull));
  EXPECT_TRUE(promised("lerps/bf16/8", kA3));
  EXPECT_TRUE(promised("sinc/bf16/8", k950));
  EXPECT_FALSE(promised("lerps/fp32/8", k310B));
  EXPECT_FALSE(promised("linspace/int64/8", kA2));
}

TEST(Contract, EachProductLacksWhatItsPagesLeaveOut) {
  using enum Product;
  const auto names_lacked = [](Product product) {
    std::string names;
    for (const Op& op : shipped_ops().ops()) {
      if (!op.is_tuned()) continue;
      const Op* twin = shipped_ops().find("inplace_" + op.name);
      const bool lacks = is_documented_to_lack(op, product);
      EXPECT_TRUE(twin == nullptr || is_documented_to_lack(*twin, product) == lacks) << op.name;
      if (lacks && !op.name.starts_with("inplace_")) names += op.name + " ";
    }
    return names;
  };
  for (const Product product : {kFull, kTorch, kTorchCuda, kA2, kA3, k950, kUnknown}) {
    EXPECT_EQ(names_lacked(product), "") << kContractNames[product];
  }
  EXPECT_EQ(names_lacked(k910), "logspace ");
  EXPECT_EQ(names_lacked(k310P),
            "lerps lt_tensor lt_scalar eq_scalar eq_tensor ne_scalar ne_tensor sinc logspace ");
  EXPECT_EQ(names_lacked(k310B),
            "lerps lerp le_scalar le_tensor gt_scalar gt_tensor ge_scalar ge_tensor eq_scalar "
            "eq_tensor ne_scalar ne_tensor sinc logspace linspace ");
}

TEST(Contract, OnlyLogSpaceIsKnownToGiveAnInnerError) {
  using enum Product;
  const auto may = [](const char* id, Product product) {
    return may_give_inner_error(case_from_id(id), product);
  };
  for (const Product product : {kA2, k950, kUnknown}) {
    for (const char* id : {"logspace/fp32/2x3", "logspace/fp16/2147483648"}) {
      EXPECT_TRUE(may(id, product)) << id;
    }
    for (const char* id : {"logspace/fp32/6", "logspace/fp32/1x1", "logspace/fp32/0x3",
                           "linspace/fp32/2x3", "sinc/complex64/2x3"}) {
      EXPECT_FALSE(may(id, product)) << id;
    }
  }
  EXPECT_FALSE(may("logspace/fp32/2x3", kFull));
  EXPECT_FALSE(may("logspace/fp32/2x3", kTorch));
}

}  // namespace
}  // namespace opgauge
