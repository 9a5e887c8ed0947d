// The flags that shape standard output, and the other comforts of a shell.
#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

using FromAShell = Tool;

constexpr const char* kSmallSweep =
    "opgauge run --op sinc,lt_scalar --shapes 8,100,1024 --mode check ";

TEST_F(FromAShell, ALiveRunAndAStoredOnePrintAlike) {
  for (const std::string view :
       {"--format csv", "--format json --sort -elements",
        "--format jsonl --columns case_id,time,tags", "--format markdown --columns verdict,shape",
        "--columns shape,tag.commit --no-header", "--sort shape --quiet"}) {
    const Result live = shell(kSmallSweep + view + " --tag commit=3f2a --out run --force");
    EXPECT_EQ(live.status, 0) << live.err;
    EXPECT_EQ(shell("opgauge show run " + view).out, live.out) << view;
  }
}

TEST_F(FromAShell, ColumnsAreChosenAndSortedByValueWithEmptyCellsLast) {
  const std::string command = std::string(kSmallSweep) + "--out none --quiet --no-header ";
  const Result result = shell(command + "--format csv --columns op,shape --sort -op,-shape");
  EXPECT_EQ(result.out,
            "aclnnSinc,1024\naclnnSinc,100\naclnnSinc,8\naclnnLtScalar,1024\naclnnLtScalar,"
            "100\naclnnLtScalar,8\n");
  EXPECT_EQ(result.err, "");
  for (const char* order : {"max_ulp", "-max_ulp"}) {
    EXPECT_EQ(shell(command + "--columns op,max_ulp --sort " + order + " | tail -1 | xargs").out,
              "aclnnLtScalar -\n");
  }
  const Result unknown = shell(std::string(kSmallSweep) + "--columns median --out run");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("--columns: unknown column 'median'"));
  EXPECT_FALSE(exists("run"));
}

TEST_F(FromAShell, RowsCarryTheirRunsTagsAndTimeAsText) {
  shell(std::string(kSmallSweep) + "--tag 'note==1+1,\"x\"' --out a; " + kSmallSweep + "--out b");
  EXPECT_EQ(nlohmann::json::parse(read("a/run.json"))["tags"]["note"], "=1+1,\"x\"");
  Table table = shell("opgauge show a b --format csv --columns run,time,tag.note").table();
  EXPECT_EQ(table["run"].size(), 12);
  EXPECT_EQ(shell("opgauge show a b --format csv --filter sinc").table()["run"].size(), 6);
  EXPECT_EQ(table["tag.note"].front(), "'=1+1,\"x\"");
  EXPECT_EQ(table["tag.note"].back(), "");
  EXPECT_EQ(table["time"].front(),
            nlohmann::json::parse(read("a/run.json"))["started"].get<std::string>());
  const std::string line =
      shell("opgauge show a --format jsonl --columns elements,tag.note | head -1").out;
  EXPECT_EQ(nlohmann::json::parse(line),
            nlohmann::json({{"elements", 8}, {"tag.note", "=1+1,\"x\""}}));
  for (const char* tags : {"x", "=1", "'a b=1'", "a=1 --tag a=2"})
    EXPECT_EQ(shell(std::string(kSmallSweep) + "--tag " + tags).status, 2) << tags;
}

TEST_F(FromAShell, AQuietRunSaysOnlyWhatFailed) {
  const Result passing = shell(std::string(kSmallSweep) + "--quiet");
  EXPECT_EQ(passing.out + passing.err, "");
  const Result failing =
      shell(std::string("PLANTED=sinc_all_zeros ") + kSmallSweep + "--quiet --backend \"$FAULTY\"");
  EXPECT_THAT(failing.out, AllOf(HasSubstr("sinc/fp32/100"), Not(HasSubstr("lt_scalar"))));
  EXPECT_EQ(failing.err, "opgauge: error: 3 cases failed\n");
}

TEST_F(FromAShell, MarkdownHasTheVerdictAndTheReasons) {
  EXPECT_THAT(shell(std::string("PLANTED=sinc_all_zeros ") + kSmallSweep +
                    "--format md --backend \"$FAULTY\"")
                  .out,
              AllOf(StartsWith("### Failed"), HasSubstr("| fail | `sinc/fp32/8` |"),
                    HasSubstr("wrong values")));
}

TEST_F(FromAShell, APatternWithoutWildcardsMatchesAPartUnlessItIsAWholeId) {
  const auto listed = [&](const std::string& flags) {
    return shell("opgauge list --op sinc --shapes 8,80 --dtype fp32,fp16 " + flags + " | xargs")
        .out;
  };
  EXPECT_EQ(listed("--filter FP16"), "sinc/fp16/8 sinc/fp16/80\n");
  EXPECT_EQ(listed("--filter /8 --exclude 32/ --exclude '*0'"), "sinc/fp16/8\n");
  EXPECT_EQ(listed("--filter sinc/fp32/8"), "sinc/fp32/8\n");
  EXPECT_EQ(listed("--exclude sinc/fp32/8 --exclude fp16"), "sinc/fp32/80\n");
  EXPECT_EQ(shell("opgauge list --op sinc --shape 8 --exclude ''").status, 2);
  EXPECT_EQ(check("--op sinc --shape 8 --exclude sinc").status, 1);
}

TEST_F(FromAShell, LatestLeadsToTheNewestRunAndIsNotCountedTwice) {
  const Result result =
      shell(std::string("set -e; for i in 1 2; do ") + kSmallSweep + R"(--quiet --tag i=$i; done
      opgauge show reports/latest --columns tag.i --no-header --quiet | uniq
      opgauge compare reports/* --quiet; opgauge fleet reports/* --quiet 2>/dev/null
      opgauge run --op sinc,lt_scalar --shapes 8,100,1024 --mode check --quiet --baseline reports/latest
      opgauge show reports/* --format csv --no-header | wc -l)");
  EXPECT_EQ(result.out, "2\n18\n") << result.err;
  EXPECT_EQ(shell(std::string("rm reports/latest; mkdir reports/latest; ") + kSmallSweep +
                  "&& rmdir reports/latest")
                .status,
            0);
}

}  // namespace
}  // namespace e2e
