// What is timed is judged, and a soak keeps watch.
#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

class Timed : public Tool {
 protected:
  Result time(const std::string& behaviour, const std::string& arguments) const {
    return shell("PLANTED=" + behaviour +
                 " opgauge run --backend \"$FAULTY\" --format csv --out run --force "
                 "--set rounds=2 --set budget=1ms " +
                 arguments);
  }
};

TEST_F(Timed, AWrongTimedLaunchFailsAndHasNoTime) {
  for (const char* fault :
       {"idle_when_timed", "half_done_when_timed", "nan_when_timed", "replays_when_timed",
        "single_use_idle_when_timed", "spoils_its_input_when_timed"}) {
    for (const char* flags :
         {"--op sinc", "--op sinc --mode time --cache warm", "--op inplace_sinc --mode time"}) {
      const Result result = time(fault, std::string("--shape 999 ") + flags);
      EXPECT_EQ(result.status, 1) << fault << flags;
      EXPECT_THAT(result.table()["reason"], ElementsAre(HasSubstr(" timed "))) << fault << flags;
      EXPECT_THAT(result.table()["median_us"], ElementsAre(""));
    }
  }
}

TEST_F(Timed, WarmLaunchesMustEachWriteTheWholeOutput) {
  const Result result = time("skips_tiles_back_to_back", "--op sinc --shape 9999 --cache warm");
  EXPECT_THAT(result.table()["reason"], ElementsAre(HasSubstr("a timed launch gave other bits")));
}

TEST_F(Timed, TheHonestTwinsAreTimed) {
  for (const char* twin : {"sound_when_timed", "clock_runs_fast", "queues_on_the_stream"}) {
    const Result result =
        time(twin, "--op sinc,inplace_lerps --shapes 0,999 --set out.alias=none,self --cache warm");
    EXPECT_EQ(result.status, 0) << result.out;
    EXPECT_THAT(result.table()["median_us"], Each(Not("")));
  }
}

TEST_F(Timed, TimeModeSeesAnOutputThatIsNeverWritten) {
  const Result result =
      time("writes_nothing", "--op sinc,inplace_sinc,linspace --shape 99 --mode time");
  EXPECT_THAT(result.table()["reason"], AllOf(testing::SizeIs(3), Each(StartsWith("unwritten:"))));
  EXPECT_THAT(
      time("writes_one_tile", "--op inplace_sinc --shape 2^16 --mode time").table()["reason"],
      ElementsAre(StartsWith("unwritten:")));
  // At a weight of 0, the input is the answer.
  EXPECT_EQ(time("", "--case inplace_lerps/fp32/99/weight=0 --mode time").status, 0);
  EXPECT_EQ(time("sinc_in_half_precision", "--op sinc --shape 99 --mode time").status, 0);
}

TEST_F(Timed, AnImpossibleTimeIsAFailureAndMeetsNoFloor) {
  for (const char* fault :
       {"clock_gives_0", "clock_goes_back", "clock_gives_nan", "clock_misses_the_work"}) {
    const Result result =
        time(fault, "--op sinc --shape 1024x1024 --set require.max_median_us=1e6");
    EXPECT_EQ(result.status, 1) << fault;
    EXPECT_THAT(result.table()["reason"], ElementsAre(StartsWith("impossible time:"))) << fault;
    EXPECT_THAT(result.table()["gbps"], ElementsAre(""));
  }
}

TEST_F(Timed, AKernelThatStopsWorkingIsNoSpeedUp) {
  const Result result = shell(
      "PLANTED=idle_when_timed opgauge run --backend \"$LIB/libaclnn_cpu.so\" --backend "
      "\"$FAULTY\" "
      "--op sinc --shape 2^16 --set rounds=6 --set budget=1ms --cache warm --out none");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, testing::Not(testing::ContainsRegex("(\n|[1-9] )faster")));
}

using Soak = Timed;

TEST_F(Soak, HoldsItsFloorsInEveryPass) {
  const std::string sweep = "--op sinc --shape 8 --cache warm --set require.max_median_us=2000";
  EXPECT_EQ(time("throttles", sweep).status, 0);
  const Result result = time("throttles", sweep + " --soak 4s");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.table()["reason"], ElementsAre("", StartsWith("floor: median_us is")));
}

TEST_F(Soak, WatchesMemoryInEveryPass) {
  const std::string leaks = "leaks_on_the_device PLANTED_AFTER=100";
  const std::string sweep = "--op sinc --shape 8 --mode check";
  EXPECT_EQ(time(leaks, sweep).status, 0);
  EXPECT_THAT(time(leaks, sweep + " --soak 2s").table()["reason"],
              ElementsAre("", StartsWith("leak:")));
}

TEST_F(Soak, FindsASmallLeakAmongOtherCases) {
  const Result result = time("leaks_a_page_in_fp16",
                             "--op sinc,lerp --dtype fp32,fp16 --shape 8 --mode check --soak 10s");
  EXPECT_THAT(result.table()["reason"], testing::Contains(StartsWith("leak:")));
  EXPECT_EQ(result.table()["case_id"].back(), "sinc/fp16/8");
}

TEST_F(Soak, CountsARepeatedFailureAndWritesItOnce) {
  const Result result = time("overrun", "--op sinc --shapes 7,8 --mode check --soak 2s --dump");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.table()["verdict"], ElementsAre("fail", "fail"));
  EXPECT_EQ(shell("ls run/dumps | wc -l").out, "2\n");
  const int failures =
      nlohmann::json::parse(read("run/run.json"))["backends"][0]["verdicts"]["fail"];
  EXPECT_GT(failures, 2);
  EXPECT_THAT(result.err,
              HasSubstr("failures that repeat an earlier row: " + std::to_string(failures - 2)));
}

}  // namespace
}  // namespace e2e
