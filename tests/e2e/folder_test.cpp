// Commands that write into a folder lose nothing that is there, and leave no stale verdict.
#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

class Folders : public Tool {
 protected:
  // `check` runs two quick cases, and `shards` runs them in two parts.
  Result script(const std::string& lines) const {
    return shell(R"(check() { opgauge run --op sinc --shapes 8,9 --mode check "$@"; }
        shards() { for i in 1 2; do check --shard $i/2 --out s$i "$@"; done; }
        )" + lines);
  }

  std::string files_in(const std::string& folder) const {
    return shell("cd " + folder + " && find . -mindepth 1 -printf '%P\\n' | LC_ALL=C sort | xargs")
        .out;
  }

  std::string checksums(const std::string& folder) const {
    return shell("find " + folder + " -type f | sort | xargs cksum").out;
  }

  void expect_no_pass_in(const std::string& folder) const {
    EXPECT_EQ(nlohmann::json::parse(read(folder + "/run.json"))["passed"], false);
    EXPECT_THAT(read(folder + "/junit.xml"), testing::AnyOf("", HasSubstr("<failure")));
    EXPECT_THAT(read(folder + "/report.html"), Not(HasSubstr(">Passed<")));
  }

  const std::string run_files_ = "junit.xml report.html results.csv run.json\n";
};

TEST_F(Folders, ForceRemovesOnlyTheDumpsThatTheRunWrote) {
  const std::string dump = R"(rm -rf run old
      PLANTED=sinc_all_zeros check --backend "$FAULTY" --dump --out old; mv old run
      dumps=(run/dumps/*); test -f ${dumps[1]}/self.npy || exit 9
      )";
  ASSERT_EQ(script(dump + "check --out run --force").status, 0);
  EXPECT_EQ(files_in("run"), "benchmark.json " + run_files_);
  ASSERT_EQ(script(dump + R"(cp -r ${dumps[0]} run/dumps/kept-20260101; touch ${dumps[1]}/mine.npy
      check --out run --force && mv ${dumps[1]} run/dumps/second)")
                .status,
            0);
  EXPECT_EQ(files_in("run/dumps"),
            "kept-20260101 kept-20260101/case.yaml kept-20260101/golden.npy "
            "kept-20260101/result.npy kept-20260101/self.npy second second/mine.npy\n");
}

TEST_F(Folders, AForcedMergeRemovesTheOldRunsDumpsAndNotItsShards) {
  script(R"(export PLANTED=sinc_all_zeros
      shards --backend "$FAULTY" --dump; check --backend "$FAULTY" --dump --out whole)");
  const std::string shards = checksums("s1 s2");
  ASSERT_THAT(shards, HasSubstr("result.npy"));
  EXPECT_EQ(shell("for _ in 1 2; do opgauge merge s1 s2 --out whole --force; done").status, 1);
  EXPECT_FALSE(exists("whole/dumps"));
  EXPECT_EQ(checksums("s1 s2"), shards);
}

TEST_F(Folders, WhatWasSaidOfARunGoesWithIt) {
  ASSERT_EQ(script("shards").status, 0);
  for (const char* change : {"check --out run --force", "opgauge merge s1 s2 --out run --force",
                             "sed -i 3d run/results.csv; check --out run --resume"}) {
    const Result result = script(std::string(R"(rm -rf run other; check --out run; check --out other
        opgauge compare other run --out run && opgauge fleet other run --out run || exit 9
        echo mine >run/fleet.md
        )") + change);
    EXPECT_EQ(result.status, 0) << change << result.err;
    EXPECT_EQ(files_in("run"), "benchmark.json fleet.md " + run_files_) << change;
  }
}

TEST_F(Folders, AComparisonStaysWhileItsRunIsUnchanged) {
  EXPECT_EQ(script(R"(check --out run; opgauge compare run run --out run
      check --out run --resume && opgauge report run)")
                .status,
            0);
  EXPECT_THAT(read("run/compare.md"), StartsWith("### Passed"));
}

TEST_F(Folders, AComparisonThatEndsInAnErrorLeavesNoPass) {
  script("check --out a; check --out b; mkdir pages; touch pages/mine");
  for (const std::string command : {"opgauge compare", "opgauge fleet"}) {
    std::string twice = command + " a b --out pages || exit 9; ";
    twice += command;
    EXPECT_EQ(shell(twice + " a nowhere --out pages --force").status, 2);
    EXPECT_EQ(files_in("pages"), "mine\n");
    EXPECT_EQ(shell(twice + " a b --out pages --force >/dev/full").status, 3);
    EXPECT_EQ(files_in("pages"), "mine\n");
  }
}

TEST_F(Folders, ResumeKeepsWhatTheUserAdded) {
  const Result result = script(R"(check --out run
      sed -i '1s/.*/Night run\nticket,&,备注/; 2s/.*/#12,&,"=A1, caf\xE9"\n# ask first/; 3d' run/results.csv
      truncate -s -1 run/results.csv; check --out run --resume && check --out run --resume)");
  ASSERT_EQ(result.status, 0) << result.err;
  const std::string csv = read("run/results.csv");
  const std::string remarks = "Night run\n# ask first\n";
  ASSERT_THAT(csv, StartsWith(remarks));
  Table table = parse_table(csv.substr(remarks.size()));
  EXPECT_THAT(table["shape"], ElementsAre("8", "9"));
  EXPECT_THAT(table["ticket"], ElementsAre("#12", ""));
  EXPECT_THAT(table["备注"], ElementsAre("=A1, caf\xE9", ""));
}

TEST_F(Folders, ResumeKeepsAWholeLastRowWithNoLineEnd) {
  EXPECT_EQ(script(R"(opgauge() { command opgauge "$@" --backend "$FAULTY" --out run --resume; }
      PLANTED=overrun check; sed -i '2s/,fail,/,pass,/' run/results.csv
      truncate -s -1 run/results.csv; check)")
                .status,
            1);
  EXPECT_THAT(parse_table(read("run/results.csv"))["verdict"], ElementsAre("pass", "fail"));
}

TEST_F(Folders, WhatFailedARunAsAWholeIsHonouredByEveryCommand) {
  ASSERT_EQ(script(R"(check --out good; check --out run; shards
      sed -i 's/"unmet_requirements": \[/&"it crashed at shutdown"/; s/"passed": true/"passed": false/' \
          run/run.json s2/run.json)")
                .status,
            0);
  for (const char* command : {"opgauge compare good run", "opgauge compare good run/results.csv",
                              "opgauge fleet good run", "opgauge merge s1 s2 --out whole",
                              "check --out run --resume", "check --out run --resume"}) {
    const Result result = script(command);
    EXPECT_EQ(result.status, 1) << command;
    EXPECT_THAT(result.out, HasSubstr("it crashed at shutdown")) << command;
  }
  EXPECT_EQ(nlohmann::json::parse(read("run/run.json"))["unmet_requirements"].size(), 1);
  const Result as_base = shell("opgauge compare run good");
  EXPECT_EQ(as_base.status, 0);
  EXPECT_THAT(as_base.err, HasSubstr("it crashed at shutdown"));
}

TEST_F(Folders, AFailedRunDoesNotPassForItsRowsAlone) {
  script(R"(check --out good; check --out run; shards
      sed -i 's/"passed": true/"passed": false/' run/run.json s2/run.json)");
  for (const char* command : {"compare good run", "fleet good run", "merge s1 s2 --out whole"}) {
    const Result result = shell(std::string("opgauge ") + command);
    EXPECT_EQ(result.status, 1) << command;
    EXPECT_THAT(result.out, HasSubstr("says that it failed, but no row does"));
  }
}

TEST_F(Folders, ARunThatIsRefusedLeavesTheStoredOneAlone) {
  ASSERT_EQ(script("check --out run; opgauge compare run run --out run").status, 0);
  const std::string before = checksums("run");
  for (const char* flag : {"--force", "--resume"}) {
    const Result result = script(std::string("check --out run --set require.devices=99 ") + flag);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, HasSubstr("require.devices is 99"));
    EXPECT_THAT(result.err, HasSubstr("the run in run is left as it was"));
    EXPECT_EQ(checksums("run"), before);
  }
}

TEST_F(Folders, ARunThatWasRefusedCanBeResumedOnceItsRequirementIsMet) {
  EXPECT_EQ(script("check --out run --set require.devices=99; check --out run --resume").status, 0);
}

TEST_F(Folders, NoFileSaysPassedUnlessTheExitCodeIs0) {
  ASSERT_EQ(script("shards").status, 0);
  // The page is the largest file, and the last report to be written.
  const std::vector<std::pair<const char*, int>> endings = {
      {"exec >/dev/full", 3}, {"exec > >(true); wait $!", 141}, {"ulimit -f 24", 3}};
  for (const auto& [setup, status] : endings) {
    for (const char* command : {"check", "opgauge merge s1 s2"}) {
      SCOPED_TRACE(std::string(setup) + "; " + command);
      EXPECT_EQ(script(std::string("rm -rf run; ") + setup + "; " + command + " --out run").status,
                status);
      expect_no_pass_in("run");
      EXPECT_THAT(parse_table(read("run/results.csv"))["verdict"], ElementsAre("pass", "pass"));
    }
  }
}

TEST_F(Folders, ReportKeepsTheProcessorsDetails) {
  ASSERT_EQ(script("check --out run; shards; opgauge merge s1 s2 --out whole").status, 0);
  const std::string written = read("run/benchmark.json");
  EXPECT_THAT(written, HasSubstr("num_cpus"));
  EXPECT_THAT(read("whole/benchmark.json"), HasSubstr("num_cpus"));
  ASSERT_EQ(shell("rm run/benchmark.json; opgauge report run").status, 0);
  EXPECT_EQ(read("run/benchmark.json"), written);

  // This run.json lacks them, so they are only in benchmark.json.
  ASSERT_EQ(shell("cp -r \"$SOURCE/tests/fixtures/run-v1\" stored").status, 0);
  const auto context = [&] {
    return nlohmann::json::parse(read("stored/benchmark.json"))["context"];
  };
  const nlohmann::json before = context();
  ASSERT_TRUE(before.contains("caches"));
  ASSERT_EQ(shell("opgauge report stored").status, 0);
  EXPECT_EQ(context(), before);
}

TEST_F(Folders, EveryCommandThatReadsTextTakesAnEncoding) {
  ASSERT_EQ(script(R"(check --out a; check --out b; shards; echo '{op: sinc, shape: 8}' >c.yaml
      for f in {a,b,s1,s2}/results.csv c.yaml; do iconv -t UTF-16BE $f >saved && mv saved $f; done)")
                .status,
            0);
  for (const char* words : {"run c.yaml --mode check --out none", "list c.yaml smoke",
                            "compare a b", "fleet a b", "merge s1 s2 --out whole", "report a"}) {
    const std::string command = std::string("opgauge ") + words;
    const Result unnamed = shell(command);
    EXPECT_EQ(unnamed.status, 2) << command;
    EXPECT_THAT(unnamed.err, HasSubstr("--encoding"));
    EXPECT_THAT(shell(command + " --encoding gkb").err, HasSubstr("--encoding: unknown encoding"));
    EXPECT_EQ(shell(command + " --encoding utf-16be").status, 0) << command;
  }
}

}  // namespace
}  // namespace e2e
