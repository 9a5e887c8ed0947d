// `run --baseline`, on a scripted clock. lib.so is replaced between runs, as a build is.
#include <fmt/format.h>

#include "e2e/tool.h"

namespace e2e {
namespace {

class AgainstABaseline : public Tool {
 protected:
  Result run(const std::string& script, const std::string& flags) const {
    make_scripted_build("lib", script);
    return shell(
        "opgauge run --op sinc,lerps --shape 2^11 --threads 1 --set budget=1ms --backend lib.so " +
        flags);
  }

  // The stored comparison and a later `compare` must say the same as the run did.
  void expect_findings(int status, const std::vector<std::string>& findings) const {
    EXPECT_EQ(parse_table(read("new/compare.csv"))["finding"], findings);
    EXPECT_THAT(read("new/compare.md"), StartsWith(status == 0 ? "### Passed" : "### Failed"));
    EXPECT_EQ(read("new/junit.xml").find("<failure") != std::string::npos, status == 1);
    const Result compared = shell("opgauge compare base new --format csv");
    EXPECT_EQ(compared.status, status) << compared.err;
    EXPECT_EQ(compared.out, read("new/compare.csv"));
  }

  const std::string held_ = "--baseline base --out new --force";
};

TEST_F(AgainstABaseline, ASharedMachineHidesNoSlowdownOf10Percent) {
  ASSERT_EQ(run("other 100\nnoise 5", "--out base").status, 0);
  const std::string slowed = "other 100\nnoise 5\nseed 2\naclnnSinc 110";
  ASSERT_EQ(run(slowed, "--out alone").status, 0);
  const Result open = shell("opgauge compare base alone");
  EXPECT_EQ(open.status, 0);
  EXPECT_THAT(open.out, HasSubstr("--backend lib.so --baseline base\n"));

  const Result result = run(slowed, held_);
  EXPECT_EQ(result.status, 1) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("2 cases timed in turns"));
  expect_findings(1, {"slower", "same"});
  EXPECT_EQ(shell("rm new/turns.csv; opgauge compare base new").status, 2);
}

TEST_F(AgainstABaseline, KernelsThatLoadOnFirstUseArePartOfTheBuild) {
  // The wrapper's phase 1 loads the kernels, whose variable says how long each call then sleeps.
  write("wrapper.cpp", R"(#include <dlfcn.h>
      #include <unistd.h>
      extern "C" int aclnnSincGetWorkspaceSize(void* a, void* b, void* c, void* d) {
        if (int us = *static_cast<int*>(dlsym(dlopen(KERNELS, RTLD_NOW), "pause_us"))) usleep(us);
        return reinterpret_cast<decltype(&aclnnSincGetWorkspaceSize)>(dlsym(RTLD_NEXT, __func__))(a, b, c, d);
      })");
  make_scripted_build("libdep", "other 100");
  for (const auto& [name, remark] :
       {std::pair{"kernels.so", "timed in turns"}, {"$PWD/kernels.so", "which has changed"}}) {
    const Result result = shell(fmt::format(R"(set -e; exec 2>&1; export LD_LIBRARY_PATH=$PWD
        c++ -shared -fPIC wrapper.cpp -o lib.so -DKERNELS=\"{}\" -Wl,--no-as-needed,--enable-new-dtags -L. -ldep -Wl,-rpath,"$PWD"
        build() {{ echo "int pause_us = $1;" | c++ -xc++ -shared - -o kernels.so; }}
        run() {{ opgauge run --op sinc --shape 64 --set budget=1ms --backend lib.so --allow-linked-ops --force "$@"; }}
        build 0; run --out base; build 1000; run --baseline base --out new)",
                                            name));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, AllOf(HasSubstr("slower: phase 1"), HasSubstr(remark)));
  }
}

TEST_F(AgainstABaseline, ASlowNightIsBlamedOnTheMachine) {
  // The one build takes 100 us in the first run's ten rounds, and 130 us ever after.
  const std::string script = "other 100\naclnnSinc 100 100 100 100 100 100 100 100 100 100 130";
  ASSERT_EQ(run(script, "--out base").status, 0);
  const Result result = run(script, held_);
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.err, HasSubstr("such as sinc/fp32/2048 at 1.30x its stored time"));
  EXPECT_THAT(parse_table(read("new/turns.csv"))["case_id"], Each("sinc/fp32/2048"))
      << "Lerps is no suspect";
  expect_findings(0, {"same", "same"});
}

TEST_F(AgainstABaseline, TheKeptBuildHasItsOwnDependenciesWhereverTheFolderGoes) {
  write("wrapper.cpp", "");
  make_scripted_build("libdep", "other 100");
  // lib.so stays the same, and finds the library that does change by its run path.
  const std::string command =
      "opgauge run --op sinc --shape 2^11 --set budget=1ms --backend lib.so --allow-linked-ops ";
  ASSERT_EQ(
      shell(
          R"(c++ -shared wrapper.cpp -o lib.so -Wl,--no-as-needed,--enable-new-dtags -L. -ldep -Wl,-rpath,"$PWD" && )" +
          command + "--out base && mv base 'at 03:00'")
          .status,
      0);
  make_scripted_build("libdep", "other 120");
  const Result result = shell(command + "--baseline 'at 03:00' --out new");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(parse_table(read("new/turns.csv"))["median_us"], ElementsAre("100", "120"));
}

TEST_F(AgainstABaseline, ABuildThatCannotBeHadIsSaidAndTheStoredTimesDecide) {
  for (const auto& [flags, change, cause] :
       {std::tuple{"--keep-build 0", "true", "has changed or gone, and the run has no copy"},
        {"", "echo >>base/kept-builds/0/lib.so", "is not the library that the run recorded"},
        {"", "rm base/run.json", "it has no run.json"}}) {
    ASSERT_EQ(run("other 100", std::string("--out base --force ") + flags).status, 0);
    ASSERT_EQ(shell(change).status, 0);
    const Result result = run("other 100\naclnnSinc 120", held_);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, AllOf(HasSubstr("cannot be had"), HasSubstr(cause)));
    expect_findings(1, {"slower", "same"});
  }
}

TEST_F(AgainstABaseline, OnlyAFailureThatTheBaselineLacksFailsTheRun) {
  ASSERT_EQ(run("other 100\nwrong 1", "--out base").status, 1);
  EXPECT_EQ(run("other 100\nwrong 1", held_ + " --fail-fast").status, 0);
  expect_findings(0, {"still failing", "same"});
  EXPECT_EQ(run("other 100\nwrong 50", held_ + " --seed 2").status, 1);
  expect_findings(1, {"worse error", "same"});
  write("known.yaml", "[{case: 'lerps/*', reason: r, until: 2020-01-01}]");
  EXPECT_EQ(run("other 100\nwrong 1", held_ + " --known-failures known.yaml").status, 1);
  expect_findings(1, {"still failing", "same"});
  EXPECT_EQ(run("other 100", held_).status, 0);
  expect_findings(0, {"fixed", "same"});
  ASSERT_EQ(run("other 100", "--out base --force").status, 0);
  EXPECT_EQ(run("other 100\nwrong 1", held_).status, 1);
  expect_findings(1, {"new failure", "same"});
}

TEST_F(AgainstABaseline, ACaseThatIsFilteredOutHasNotVanishedButOneThatIsDroppedHas) {
  ASSERT_EQ(run("other 100", "--out base --shape 64").status, 0);
  EXPECT_EQ(run("other 100", held_ + " --shape 64 --exclude lerps").status, 0);
  expect_findings(0, {"same", "same"});
  EXPECT_EQ(run("other 100", held_ + " --exclude lerps").status, 1);
  expect_findings(1, {"vanished", "vanished", "same"});
}

TEST_F(AgainstABaseline, ShardsMergeIntoARunThatIsAVerdictAndABaseline) {
  ASSERT_EQ(run("other 100", "--out base").status, 0);
  const std::string slowed = "other 100\naclnnSinc 120";
  EXPECT_EQ(run(slowed, "--baseline base --shard 2/2 --out s1").status, 1);
  EXPECT_EQ(
      shell(
          "opgauge run --op sinc,lerps --shape 2^11 --threads 1 --set budget=1ms --backend lib.so "
          "--baseline base --shard 1/2 --out s2")
          .status,
      0);
  EXPECT_EQ(shell("opgauge merge s1 s2 --out whole").status, 1);
  EXPECT_THAT(shell("opgauge compare base whole").out, HasSubstr("1 case timed in turns"));
  EXPECT_THAT(run("other 100", "--baseline whole --out none").out,
              HasSubstr("1 case timed in turns"));
}

TEST_F(AgainstABaseline, NoFileOfTheUsersIsLost) {
  ASSERT_EQ(run("other 100", "--out base").status, 0);
  EXPECT_THAT(run("other 100", "--baseline base --out ./base/ --force").err,
              HasSubstr("is the baseline"));
  shell("mkdir new; echo mine >new/compare.md; echo mine >base/kept-builds/0/notes");
  EXPECT_EQ(run("other 100", "--baseline base --out new").status, 2);
  EXPECT_EQ(read("new/compare.md"), "mine\n");
  EXPECT_EQ(run("other 100", "--out base --force --mode check").status, 0);
  EXPECT_EQ(shell("ls base/kept-builds/0").out, "notes\n");
  ASSERT_EQ(run("other 100", "--out kept").status, 0);
  shell(
      "opgauge run --op sinc --shape 8 --mode check --backend kept/kept-builds/0/lib.so --out kept "
      "--force");
  EXPECT_TRUE(exists("kept/kept-builds/0/lib.so"));
  write("base/kept-builds/0/lib.so", "mine");
  for (int time = 0; time < 2; ++time)
    EXPECT_THAT(run("other 100", "--out base --force").err, HasSubstr("is in the way"));
  EXPECT_EQ(read("base/kept-builds/0/lib.so"), "mine");
}

TEST_F(AgainstABaseline, TheNightlyJobFindsAWrongValueOnNight4AndASlowdownOnNight7) {
  std::string statuses;
  for (int night = 1; night <= 10; ++night) {
    make_scripted_build("lib", fmt::format("other 100\nnoise 1\nseed {}\nwrong {}\naclnnSinc {}",
                                           night, night >= 4 ? 1 : 0, night >= 7 ? 115 : 100));
    statuses += std::to_string(
        shell(
            fmt::format(R"("$SOURCE/examples/ci/nightly.sh" runs out --op sinc,lerps --shape 2^11 \
            --set budget=1ms --backend lib.so --tag night={})",
                        night))
            .status);
    if (night == 1) continue;
    const std::vector<std::string> findings = parse_table(read("out/compare.csv"))["finding"];
    EXPECT_THAT(findings,
                ElementsAre(night >= 4 ? "new failure" : "same", night >= 7 ? "slower" : "same"))
        << night;
  }
  EXPECT_EQ(statuses, "0001111111");
  Table history = parse_table(read("out/history.csv"));
  EXPECT_THAT(history["finding"], ElementsAre("began to fail", "slower"));
  EXPECT_THAT(history["case_id"], ElementsAre(StartsWith("lerps/"), StartsWith("sinc/")));
  EXPECT_THAT(history["tags"], ElementsAre("night=4", "night=7"));
}

TEST_F(AgainstABaseline, TheNightlyJobGoesOnComparingIfItsFirstNightFails) {
  const std::string job =
      R"("$SOURCE/examples/ci/nightly.sh" runs out --op sinc,lerps --shape 2^11 --set budget=1ms --backend lib.so)";
  make_scripted_build("lib", "other 100\nwrong 1");
  EXPECT_EQ(shell(job).status, 1);
  make_scripted_build("lib", "other 100\nwrong 1\naclnnSinc 115");
  EXPECT_EQ(shell(job).status, 1);
  EXPECT_THAT(parse_table(read("out/compare.csv"))["finding"],
              ElementsAre("slower", "still failing"));
}

}  // namespace
}  // namespace e2e
