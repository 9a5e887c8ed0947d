// Two builds in one run, and the agreement of `compare` with it. Times come from a scripted clock.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "e2e/tool.h"

namespace e2e {
namespace {

using nlohmann::json;

class TwoBuilds : public Tool {
 protected:
  Result run(const std::string& arguments, const std::string& environment = "") const {
    return shell(
        environment +
        R"( opgauge run --op sinc,lerps --shape 2^11 --cache warm --threads 1 --set budget=1ms \
        --set rounds=10 --out run --backend old=cpu )" +
        arguments);
  }
};

TEST_F(TwoBuilds, APeerWithAnotherSocNameIsGatedOnlyWhenAsked) {
  const std::string peer = "--backend \"$FAULTY\" --mode check --force ";
  EXPECT_EQ(run(peer, "PLANTED=textbook").status, 1);
  EXPECT_EQ(run(peer, "PLANTED=textbook PLANTED_SOC='opgauge-cpu: SSE4'").status, 1);
  EXPECT_EQ(run("--backend \"$LIB/libaclnn_cpu.so\" " + peer, "PLANTED=textbook PLANTED_SOC=other")
                .status,
            1);
  const Result beside = run(peer, "PLANTED=textbook PLANTED_SOC=torch-cpu");
  EXPECT_EQ(beside.status, 0);
  EXPECT_THAT(beside.err, HasSubstr("is not gated against old"));
  EXPECT_EQ(run(peer + "--gate on", "PLANTED=textbook PLANTED_SOC=torch-cpu").status, 1);
}

// No test here sets the threshold, so they hold its default of 5%.
class ScriptedGate : public Tool {
 protected:
  // All takes 100 us, but for the new build's Sinc.
  void make_builds(double sinc_us, double noise_percent = 0.5) const {
    const std::string common = "other 100\nnoise " + std::to_string(noise_percent);
    make_scripted_build("old", common + "\nseed 1");
    make_scripted_build("new", common + "\nseed 2\naclnnSinc " + std::to_string(sinc_us));
  }

  Result run(const std::string& arguments) const {
    return shell("opgauge run --op sinc,lerps --shape 2^11 --threads 1 --set budget=1ms " +
                 arguments);
  }

  Result run_in_turns(const std::string& flags = "") const {
    return run("--backend old=old.so --backend new=new.so --out run " + flags);
  }

  // Both ways to gate must give this exit status, and these findings for Sinc and Lerps.
  void expect_gates(int status, const std::string& sinc, const std::string& lerps) const {
    EXPECT_EQ(run_in_turns().status, status);
    EXPECT_EQ(run("--backend old.so --out base").status, 0);
    EXPECT_EQ(run("--backend new.so --out now").status, 0);
    for (const std::string runs : {"run", "base now"}) {
      const Result result = shell("opgauge compare --format csv " + runs);
      SCOPED_TRACE("compare " + runs + "\n" + result.out + result.err);
      EXPECT_EQ(result.status, status);
      Table table = result.table();
      // Equal findings are ordered by their ratios, which noise decides.
      if (sinc != lerps) {
        EXPECT_THAT(table["case_id"], ElementsAre(StartsWith("sinc/"), StartsWith("lerps/")));
      }
      EXPECT_THAT(table["finding"], ElementsAre(sinc, lerps));
    }
  }
};

TEST_F(ScriptedGate, ASlowdownOf6PercentIsCaughtInItsOperatorAlone) {
  make_builds(106);
  expect_gates(1, "slower", "same");
}

TEST_F(ScriptedGate, ASlowdownOf4PercentPasses) {
  make_builds(104);
  expect_gates(0, "same", "same");
}

TEST_F(ScriptedGate, NoChangePasses) {
  make_builds(100);
  expect_gates(0, "same", "same");
}

TEST_F(ScriptedGate, ASpeedUpOf6PercentIsFaster) {
  make_builds(94);
  expect_gates(0, "faster", "same");
}

TEST_F(ScriptedGate, HeavyNoiseIsInconclusiveAndAccusesNoCase) {
  make_builds(100, 80);
  expect_gates(1, "inconclusive", "inconclusive");
  // So the gate has failed only because it was blind.
  for (const std::string runs : {"run", "base now"}) {
    EXPECT_EQ(shell("opgauge compare --max-inconclusive 100% " + runs).status, 0) << runs;
  }
}

TEST_F(ScriptedGate, ASteadyMachineWithSomeNoiseStillShows10Percent) {
  make_builds(110, 2);
  expect_gates(1, "slower", "same");
}

TEST_F(ScriptedGate, ASlowPhase1IsCaught) {
  make_scripted_build("old", "other 100");
  make_scripted_build("new", "other 100\nphase1 3000");
  const Result result = run_in_turns();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("sinc/fp32/2048 on new: slower: phase 1 went from"));
}

TEST_F(ScriptedGate, TheRunItsReportsAndCompareAgreeOnFailures) {
  make_scripted_build("good", "other 100");
  make_scripted_build("bad", "other 100\nwrong 1");
  make_scripted_build("worse", "other 100\nwrong 10");
  for (const auto& [old_build, new_build, status, finding] : {std::tuple{"bad", "good", 0, "fixed"},
                                                              {"bad", "bad", 0, "still failing"},
                                                              {"good", "bad", 1, "new failure"},
                                                              {"bad", "worse", 1, "worse error"}}) {
    SCOPED_TRACE(finding);
    EXPECT_EQ(
        run(fmt::format("--backend {}.so --backend {}.so --out run --force", old_build, new_build))
            .status,
        status);
    const Result compared = shell("opgauge report run; opgauge compare run --format csv");
    EXPECT_EQ(compared.status, status);
    EXPECT_EQ(compared.table()["finding"].at(0), finding);
    EXPECT_EQ(read("run/junit.xml").find("<failure") != std::string::npos, status == 1);
  }
  EXPECT_EQ(run("--backend bad.so --backend bad.so --gate off --out none").status, 1);
}

TEST_F(ScriptedGate, ASlowerBuildFailsTheRunInEveryReportAndWhenResumed) {
  make_builds(106);
  const Result result = run_in_turns();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("sinc/fp32/2048 on new: slower: 1.06x"),
                                HasSubstr("regression: new against old: 1 slower")));
  EXPECT_EQ(json::parse(read("run/run.json"))["passed"], false);
  EXPECT_THAT(read("run/junit.xml"), HasSubstr("<failure"));
  Table table = parse_table(read("run/results.csv"));
  EXPECT_THAT(table["verdict"], Each("pass"));
  std::vector<ptrdiff_t> rounds;
  for (const std::string& times : table["rounds_us"]) {
    rounds.push_back(std::ranges::count(times, ' ') + 1);
  }
  EXPECT_THAT(rounds, ElementsAre(20, 20, 10, 10)) << "only a suspect gets more rounds";

  EXPECT_THAT(run_in_turns("--gate off --resume").err,
              HasSubstr("the gate or its settings have changed"));
  EXPECT_EQ(run_in_turns("--resume").status, 1);
  EXPECT_EQ(run_in_turns("--threshold 7% --force").status, 0);
  EXPECT_EQ(run_in_turns("--gate off --force").status, 0);
}

TEST_F(ScriptedGate, TheClockFollowsItsScriptFromRoundToRoundAndFromRunToRun) {
  make_scripted_build("lib", "aclnnSinc 100 300 200\ncopy 16.384\nother 50");
  const std::string arguments = "--backend lib.so --set rounds=2 --out none --format csv";
  Table first = run(arguments).table();
  EXPECT_THAT(first["rounds_us"], ElementsAre("100 300", "50 50"));
  EXPECT_THAT(first["roof_gbps"], ElementsAre("1", "1.5"));
  EXPECT_THAT(run(arguments).table()["rounds_us"], ElementsAre("200 200", "50 50"));
}

}  // namespace
}  // namespace e2e
