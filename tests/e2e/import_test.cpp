#include <algorithm>

#include "e2e/tool.h"

namespace e2e {
namespace {

using Importing = Tool;
using testing::EndsWith;

TEST_F(Importing, RunsTheRowsThatItCanAndSkipsTheRest) {
  const Result result = check("$CONFIGS/example-ttk-kernel.csv");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  EXPECT_THAT(table["verdict"],
              ElementsAre("pass", "pass", "pass", "pass", "pass", "skipped", "skipped"));
  EXPECT_EQ(table["case_id"].at(6), "skipped/sort_small");
  EXPECT_EQ(table["case_name"].at(6), "sort_small");
  EXPECT_THAT(table["source"].at(6), EndsWith("example-ttk-kernel.csv:8"));
  EXPECT_THAT(table["reason"].at(6), HasSubstr(".csv:8: unknown operator 'sort'"));
}

TEST_F(Importing, EveryReplayCommandGivesTheSameResult) {
  Table table = check("$CONFIGS/example-ttk-*.csv - < $CONFIGS/example-atk.json").table();
  ASSERT_EQ(std::ranges::count(table["verdict"], "pass"), 13);
  for (size_t i = 0; i < table["replay"].size(); ++i) {
    if (table["verdict"][i] == "skipped") continue;
    Table again = shell(table["replay"][i] + " --out none --format csv").table();
    for (const char* column : {"case_id", "tolerance", "digest"}) {
      EXPECT_THAT(again[column], ElementsAre(table[column][i]));
    }
  }
}

TEST_F(Importing, SocSeriesIsHeldAgainstEachBackend) {
  const std::string row = "$CONFIGS/example-ttk-aclnn.csv --filter only_on_950 ";
  const Result result = check(row + "--backend cpu --backend cpu");
  EXPECT_EQ(result.status, 1);  // Nothing ran.
  EXPECT_THAT(result.table()["reason"],
              ElementsAre(HasSubstr(":6: soc_series"), HasSubstr(":6: soc_series")));
  EXPECT_THAT(check(row + "--contract 950").table()["verdict"], ElementsAre("pass"));
}

TEST_F(Importing, SkippedRowsSurviveResumingAndSoaking) {
  const std::string run = "opgauge run $CONFIGS/example-ttk-*.csv --mode check --out run";
  ASSERT_EQ(shell(run).status, 0);
  const std::string whole = read("run/results.csv");
  EXPECT_EQ(shell("sed -i '8,$d' run/results.csv && " + run + " --resume").status, 0);
  EXPECT_EQ(read("run/results.csv"), whole);
  EXPECT_EQ(shell(run + " --force --soak 0.3").status, 0);
  EXPECT_EQ(read("run/results.csv"), whole);
}

TEST_F(Importing, ListNamesEachRowAndWarnsOfWhatItChanges) {
  write("a.csv",
        "op_name,input_shapes,input_dtypes,output_dtypes,input_data_ranges,rnages\n"
        "sinc,[8],int8,fp32,\"(0,300)\"\nconv2d\n");
  const Result result = shell("opgauge list a.csv --format csv");
  EXPECT_THAT(result.table()["source"], ElementsAre("a.csv:2", "a.csv:3"));
  EXPECT_THAT(result.table()["reason"], ElementsAre("", HasSubstr("unknown operator")));
  EXPECT_THAT(result.err, AllOf(HasSubstr("a.csv:1: unknown columns are ignored: 'rnages'"),
                                HasSubstr("a.csv:2: int8 cannot hold 300, so it becomes 127")));
}

}  // namespace
}  // namespace e2e
