// A pass needs evidence: that the kernels ran, and that the backend lived to its end.
#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

using Evidence = Tool;

TEST_F(Evidence, AnInnerErrorFailsUnderAnySocName) {
  for (const std::string soc : {"Acme", "Ascend950PR_9579", "Ascend310P3", "Ascend910B3"}) {
    const Result result = check_planted("sinc_has_no_large_kernel", "--op sinc --shapes 0,8,100",
                                        "PLANTED_SOC=" + soc);
    EXPECT_EQ(result.status, 1) << soc;
    EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "pass", "fail")) << soc;
  }
}

TEST_F(Evidence, AnEarlierRefusalDoesNotHideAnInnerError) {
  const Result result = check_planted(
      "fails_now_and_then", "--op sinc --dtype bf16,fp32 --shapes 1..40:1", "PLANTED_SOC=Acme");
  EXPECT_THAT(result.table()["reason"], testing::Contains(HasSubstr("returned 561103")));
}

TEST_F(Evidence, ABrokenInstallIsNeverExcused) {
  const std::string sweep = "--case logspace/fp32/2x3 --contract a2";
  EXPECT_THAT(check_planted("has_no_kernels", sweep).table()["verdict"], ElementsAre("skipped"));
  EXPECT_THAT(check_planted("has_no_kernel_package", sweep).table()["verdict"],
              ElementsAre("fail"));
  const std::string bad_call = "--case sinc/fp32/6/misuse=null:self --contract loosest";
  EXPECT_THAT(check_planted("answers_all_with_561112", bad_call).table()["verdict"],
              ElementsAre("fail"));
}

TEST_F(Evidence, AnEntryPointThatRefusesEveryRealCaseFailsTheRun) {
  for (const char* soc : {"PLANTED_SOC=Acme", "PLANTED_SOC=Ascend310P3"}) {
    for (const char* fault : {"sinc_refuses_all", "sinc_refuses_large"}) {
      const Result result = check_planted(fault,
                                          "--case sinc/fp32/6/misuse=null:self --case sinc/fp32/0 "
                                          "--case sinc/fp32/200 --case lerp/fp32/8",
                                          soc);
      EXPECT_EQ(result.status, 1) << fault << soc;
      EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "pass", "skipped", "pass"));
      EXPECT_THAT(result.err, AllOf(HasSubstr("aclnnSinc is exported but refused every real case"),
                                    HasSubstr("never exercised: aclnnSinc\n")));
    }
  }
}

TEST_F(Evidence, AnEntryPointThatLacksOnlyTheTypeOfTheSweepIsSkipped) {
  const Result result =
      check_planted("refuses_bf16", "--case sinc/bf16/200 --case lerp/fp32/8", "PLANTED_SOC=Acme");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["verdict"], ElementsAre("skipped", "pass"));
}

TEST_F(Evidence, AFailedCallDoesNotCondemnTheCasesAfterIt) {
  const std::string sweep = "--op sinc --shape 8 --dtype fp32,bf16,fp16 --contract 910";
  const Result refusal = check_planted("spoilt_by_a_refusal", sweep);
  EXPECT_EQ(refusal.status, 0);
  EXPECT_THAT(refusal.table()["verdict"], ElementsAre("pass", "skipped", "pass"));
  EXPECT_THAT(check_planted("spoilt_by_an_inner_error", sweep).table()["verdict"],
              ElementsAre("pass", "fail", "pass"));
  EXPECT_EQ(check_planted("spoilt_by_a_refusal",
                          "invalid-calls --filter 'lerp/fp32/6/*null*' --contract a2")
                .status,
            0);
}

TEST_F(Evidence, AStickyFaultIsBlamedOnTheCaseThatCausedIt) {
  Table table = check_planted("sticky_fault", "--op sinc --shape 8 --dtype fp16,fp32").table();
  EXPECT_THAT(table["verdict"], ElementsAre("fail", "pass"));
  EXPECT_THAT(table["reason"].at(0), HasSubstr("aclnnSinc returned 361001"));
}

TEST_F(Evidence, ACrashOrAHangAtShutdownFailsTheRun) {
  const std::string run =
      " opgauge run --backend \"$FAULTY\" --op sinc --shape 8 --mode check --out run --force";
  for (const auto& [fault, message] : {std::pair{"segfault_at_shutdown", "died of signal 11"},
                                       std::pair{"hang_at_shutdown", "had not ended after 15 s"}}) {
    const Result result = shell(std::string("PLANTED=") + fault + run);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, AllOf(HasSubstr("the shutdown failed"), HasSubstr(message)));
    EXPECT_EQ(nlohmann::json::parse(read("run/run.json"))["passed"], false);
    EXPECT_THAT(read("run/junit.xml"), HasSubstr(message));
  }
  EXPECT_EQ(shell("PLANTED=slow_shutdown" + run).status, 0);
}

TEST_F(Evidence, AWeightOfAnotherTypeIsJudgedWhereItIsAccepted) {
  const std::string sweep = "invalid-calls --filter 'lerps/fp16/6/*mix:weight:fp32' --contract a2";
  const Result honest = check_planted("takes_any_weight", sweep);
  EXPECT_EQ(honest.status, 0) << honest.out;
  EXPECT_THAT(honest.table()["elements"], ElementsAre("6"));
  EXPECT_THAT(check_planted("misreads_another_weight", sweep).table()["reason"],
              ElementsAre(StartsWith("wrong values:")));
}

TEST_F(Evidence, ANamedWeightOfAnotherTypeIsACaseThatNoContractPromises) {
  const std::string sweep = "--op lerps --dtype fp16,fp32 --shape 100 --set weight.dtype=";
  EXPECT_THAT(check(sweep + "fp32").table()["verdict"], ElementsAre("skipped", "pass"));
  EXPECT_THAT(check_planted("takes_any_weight", sweep + "fp32").table()["verdict"],
              ElementsAre("pass", "pass"));
  EXPECT_THAT(check_planted("misreads_another_weight", sweep + "fp32").table()["verdict"],
              ElementsAre("fail", "pass"));
  EXPECT_THAT(check_planted("rounds_another_weight", sweep + "fp32").table()["verdict"],
              ElementsAre("fail", "pass"));
  EXPECT_THAT(check_planted("rounds_another_weight", sweep + "fp32 --contract a2").table()["grade"],
              ElementsAre("native", "strict"));
  EXPECT_THAT(check(sweep + "all").table()["verdict"], ElementsAre("pass", "pass"));
}

TEST_F(Evidence, AVectorIsNotReportedAsTransposed) {
  Table table = check("--op sinc --shapes 6,2x3 --layout transposed").table();
  EXPECT_THAT(table["layout"], ElementsAre("contiguous", "transposed"));
  EXPECT_THAT(table["reason"], ElementsAre(StartsWith("not transposed"), ""));
}

TEST_F(Evidence, AscendsKernelsOwnTheirPaddingAndNoMore) {
  const auto status = [&](const char* behaviour, const std::string& contract) {
    return check_planted(behaviour, "--op sinc,inplace_sinc --shapes 7,8 --contract " + contract)
        .status;
  };
  EXPECT_EQ(status("overruns_by_a_block", "a2"), 0);
  EXPECT_EQ(status("overruns_past_a_block", "a2"), 1);
  EXPECT_EQ(status("fills_its_last_block", "950"), 0);
  EXPECT_EQ(status("overruns_by_a_block", "950"), 1);
  for (const char* contract : {"full", "torch", "loosest"}) {
    EXPECT_EQ(status("fills_its_last_block", contract), 1) << contract;
  }
}

}  // namespace
}  // namespace e2e
