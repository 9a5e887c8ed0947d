#include <gmock/gmock.h>

#include "model/messages.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

TEST(Messages, ACaseTravelsWithItsOperatorWhateverItsIdSays) {
  Case sent = case_from_id(
      "lt_scalar/int64/2x3/other=2^63-1/layout=strides(9:2)+1/data=normal(1:2)+plant(7)/"
      "out.dtype=int8");
  sent.id = "any text / at all";
  const PackedCase packed = pack(sent);
  const CheckOptions options{.seed = 5, .dump_folder = "a/b=\xFF"};
  const auto request = std::get<CaseRequest>(parse_request(
      to_bytes(CaseRequest{packed.op->symbol, *packed.op, packed.id, packed.operands, options})));
  const Case got = PackedCase{&request.op.value(), request.case_id, request.operands}.to_case();
  EXPECT_EQ(got.id, sent.id);
  EXPECT_EQ(got.op->symbol, "aclnnLtScalar");
  EXPECT_EQ(got.op->formulas.at(0).steps.back().primitive, Primitive::kLess);
  EXPECT_EQ(got["other"].value, 0x1p63L - 1);
  EXPECT_EQ(got["self"].layout, sent["self"].layout);
  EXPECT_EQ(format_data(got["self"].data), "normal(1:2)+plant(7)");
  EXPECT_EQ(got["out"].dtype, DType::kInt8);
  EXPECT_EQ(std::get<CheckOptions>(request.task).dump_folder, options.dump_folder);
}

TEST(Failures, TheFirstOneLeadsTheReasonAndTheWorstOneSetsTheVerdict) {
  CaseResult result{Verdict::kPass, "a note"};
  result.add_failure({FailureKind::kNoAnswer, "no answer in 1 s"});
  EXPECT_EQ(result.verdict, Verdict::kTimeout);
  result.add_failure({FailureKind::kLeak, "1 MiB"});
  EXPECT_EQ(result.verdict, Verdict::kFail);
  EXPECT_EQ(result.failure, FailureKind::kNoAnswer);
  EXPECT_EQ(result.reason, "no answer in 1 s; a note; leak: 1 MiB");
}

}  // namespace
}  // namespace opgauge
