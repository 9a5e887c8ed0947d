// Known failures, and the flags that pick or stop cases after a failure.
#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

// Sinc is wrong in this library, and Lerps is right.
class FailingSinc : public Tool {
 protected:
  Result run(const std::string& flags) const {
    return shell(
        R"(PLANTED=sinc_all_zeros opgauge run --backend "$FAULTY" --mode check --format csv )" +
        flags);
  }
  Result run_knowing(const std::string& entry, const std::string& flags = "--out none") const {
    write("known.yaml", "- " + entry);
    return run("--op lerps,sinc --shape 64 --known-failures known.yaml " + flags);
  }
};

TEST_F(FailingSinc, AKnownFailureStillRunsAndIsGreen) {
  const Result result =
      run_knowing("{case: 'sinc/*', reason: '<b>ticket 7', until: 2999-01-01}", "--out run");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, AllOf(HasSubstr("1 xfail"), Not(HasSubstr("warning"))));
  Table table = result.table();
  EXPECT_THAT(table["verdict"], ElementsAre("pass", "xfail"));
  EXPECT_THAT(table["reason"][1], StartsWith("wrong values"));
  EXPECT_THAT(read("run/junit.xml"), AllOf(Not(HasSubstr("<failure")), Not(HasSubstr("<skipped")),
                                           HasSubstr("&lt;b&gt;ticket 7")));
  EXPECT_EQ(shell("xmllint --noout run/junit.xml").status, 0);
}

TEST_F(FailingSinc, TheListMayStandInAConfigOrBesideOne) {
  const std::string list = "known_failures: [{case: 'sinc/*', reason: r}]\n";
  write("both.yaml", list + "op: sinc\nshape: 64");
  write("list.yaml", list);
  write("empty.yaml", "known_failures:\n");
  for (const char* files :
       {"both.yaml", "list.yaml empty.yaml --op sinc --shape 64",
        "--known-failures list.yaml --known-failures empty.yaml --op sinc --shape 64"}) {
    const Result result = run(std::string("--out none ") + files);
    EXPECT_THAT(result.table()["verdict"], ElementsAre("xfail")) << files << result.err;
  }
}

TEST_F(FailingSinc, AnEntryHoldsOnlyForItsBackendAndSoc) {
  for (const auto& [scope, status] : {std::pair{"backend: libplanted.so", 0},
                                      {"backend: cpu", 1},
                                      {"soc: 'opgauge-cpu*'", 0},
                                      {"soc: 'Ascend910B*'", 1}}) {
    const Result result = run_knowing(std::string("{case: 'sinc/*', reason: r, ") + scope + "}");
    EXPECT_EQ(result.status, status) << scope;
    EXPECT_THAT(result.err, Not(HasSubstr("warning"))) << scope;
  }
}

TEST_F(FailingSinc, AStaleEntryIsReported) {
  const Result expired = run_knowing("{case: 'sinc/*', reason: r, until: 2020-02-29}", "--out run");
  EXPECT_EQ(expired.status, 1);
  EXPECT_THAT(expired.err,
              HasSubstr("known.yaml:1: the known failure 'sinc/*' expired after 2020-02-29"));
  EXPECT_THAT(read("run/report.html"), HasSubstr("expired after"));
  EXPECT_THAT(run_knowing("{case: '*', reason: r}").err,
              HasSubstr("now passes in 1 of its 2 rows, such as lerps/"));
  EXPECT_THAT(run_knowing("{case: sinc, reason: r}").err, HasSubstr("'sinc' matches no case"));
  EXPECT_THAT(run_knowing("{case: 'sinc/*', reason: r}", "--out none --exclude sinc").err,
              Not(HasSubstr("warning")));
}

TEST_F(FailingSinc, AnExpiredEntryFailsTheRunEvenAgainstABaseline) {
  ASSERT_EQ(run_knowing("{case: 'sinc/*', reason: r}", "--out base").status, 0);
  EXPECT_EQ(run_knowing("{case: 'sinc/*', reason: r}", "--baseline base --out none").status, 0);
  const std::string expired = "{case: 'sinc/*', reason: r, until: 2020-01-01}";
  EXPECT_EQ(run_knowing(expired, "--baseline base --out none").status, 1);
  EXPECT_THAT(run_knowing(expired, "--out base --resume").err,
              HasSubstr("the known failures have changed"));
}

TEST_F(FailingSinc, ABadEntryIsRefusedAtItsPlace) {
  for (const auto& [entry, message] :
       {std::pair{"{case: x}", "needs both 'case' and 'reason'"},
        {"{case: x, reason: r, until: 2027-02-30}", "is not a date"},
        {"{case: x, reason: r, until: 01/02/2027}", "is not a date"},
        {"{case: x, reason: r, until: }", "'until' takes one value"},
        {"{case: x, reason: r, bakend: cpu}", "did you mean 'backend'?"},
        {"sinc/*", "reads {case: GLOB, reason: TEXT}"}}) {
    const Result result = run_knowing(entry);
    EXPECT_EQ(result.status, 2) << entry;
    EXPECT_THAT(result.err, AllOf(HasSubstr("known.yaml:1: "), HasSubstr(message)));
  }
}

TEST_F(FailingSinc, FailFastStopsAtTheFirstFailureAndCanBeResumed) {
  const std::string sweep = "--op sinc,lerps --shapes 64,65 --out run ";
  const Result stopped = run(sweep + "--fail-fast");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.table()["verdict"], ElementsAre("fail"));
  EXPECT_EQ(nlohmann::json::parse(read("run/run.json"))["status"], "stopped");
  EXPECT_THAT(run(sweep + "--resume").table()["verdict"],
              ElementsAre("fail", "fail", "pass", "pass"));
}

TEST_F(FailingSinc, ARerunKeepsEachCasesOwnSettingsAndItsBackend) {
  write("sweep.yaml", R"(budget: 1ms
sweeps:
  - {op: sinc, shape: 64, seed: 7, tolerance: [strict, ulp(3)], mode: check}
  - {op: lerps, shape: 64, mode: check}
  - {op: sinc, shape: 65, data: 'normal(0, 2)', seed: 8, cache: warm, rounds: 3})");
  const std::string command = "PLANTED=sinc_all_zeros opgauge run --format csv ";
  ASSERT_EQ(
      shell(command + R"(sweep.yaml --backend "it's=$FAULTY" --threads 1 --out first)").status, 1);
  for (const char* rest : {"", "sweep.yaml", "--op lerps --shape 3"}) {
    const Result result = shell(command + "--rerun-failed first --out none " + rest);
    EXPECT_EQ(result.status, 1) << result.err;
    Table again = result.table();
    Table first = parse_table(read("first/results.csv"));
    for (const char* column : {"case_id", "backend", "seed", "tolerance", "other_verdicts", "cache",
                               "threads", "digest", "replay"})
      EXPECT_THAT(again[column], ElementsAre(first[column][0], first[column][2])) << column;
    EXPECT_EQ(std::ranges::count(again["rounds_us"][1], ' '), 2);
  }
  EXPECT_EQ(shell("opgauge run --rerun-failed first --backend cpu --tolerance formula --out fixed")
                .status,
            0);
  EXPECT_EQ(shell("opgauge run --rerun-failed fixed").status, 0);
}

TEST_F(FailingSinc, ARerunOfARunThatFailedInNoCaseIsNoPass) {
  ASSERT_EQ(run("--op lerps --shapes 64,2^44 --set require.max_skips=0 --out run").status, 1);
  EXPECT_EQ(shell("opgauge run --rerun-failed run").status, 1);
}

}  // namespace
}  // namespace e2e
