// These tests cover stored runs, and the files that are made from them for other programs.
#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

class Reporting : public Tool {
 protected:
  void copy_stored_run(const std::string& change = "true") const {
    ASSERT_EQ(
        shell("rm -rf run; cp -r \"$SOURCE/tests/fixtures/run-v1\" run && cd run && " + change)
            .status,
        0);
  }

  // An XML parser reads the file, and fails if it is not well formed.
  std::string junit(const std::string& xpath) const {
    const Result result = shell("xmllint --xpath '" + xpath + "' run/junit.xml");
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out.substr(0, result.out.find_last_not_of('\n') + 1);
  }
};

TEST_F(Reporting, ARebuildGivesWhatTheRunWrote) {
  const Result result = shell(R"(
      PLANTED=sinc_all_zeros opgauge run --op sinc,lerps --shape 64 --backend "$FAULTY" \
          --mode check --out run
      mv run/{report.html,junit.xml} . && opgauge report run &&
          cmp report.html run/report.html && cmp junit.xml run/junit.xml)");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(junit("concat(/*/@tests, /*/@failures, count(//testcase), count(//failure))"), "5151");
  EXPECT_EQ(junit("string(//failure/../@name)"), "sinc/fp32/64");
  EXPECT_THAT(junit("string(//failure)"), HasSubstr("run --case sinc/fp32/64"));
}

TEST_F(Reporting, ASpreadsheetChangesNoTiming) {
  copy_stored_run();
  ASSERT_EQ(shell("opgauge report run").status, 0);
  const std::string timings = read("run/benchmark.json");
  ASSERT_EQ(nlohmann::json::parse(timings)["benchmarks"].size(), 36);
  for (const char* save :
       {R"(sed -E 's/,/;/g; :a; s/;([0-9]+)\.([0-9]+);/;\1,\2;/; ta; s/$/;;\r/')",
        R"(tr , '\t' | iconv -t UTF-16)",
        R"(sed 's/,/","/g; s/.*/"&"/; 1s/^/\xEF\xBB\xBFBaseline\n/; $s/$/\n,,\n/')",
        "head -c -1"}) {
    copy_stored_run(std::string("cat results.csv | ") + save + " >saved && mv saved results.csv");
    const Result result = shell("opgauge report run");
    EXPECT_EQ(result.status, 0) << save << result.err;
    EXPECT_EQ(read("run/benchmark.json"), timings) << save;
  }
}

TEST_F(Reporting, ARunWithFewerColumnsIsResumed) {
  const Result result = shell(R"(
      run() { opgauge run --op sinc --shapes 8,9 --mode check --out run --resume; }
      run && head -n 2 run/results.csv | cut -d, -f1-30 >older && mv older run/results.csv && run)");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(parse_table(read("run/results.csv"))["replay"], ElementsAre("", HasSubstr("/9 ")));
  EXPECT_EQ(junit("count(//testsuite[2]/testcase)"), "2");
}

TEST_F(Reporting, ADamagedRunIsRefusedWithItsCause) {
  const std::vector<std::pair<const char*, const char*>> damages = {
      {"truncate -s -9 results.csv", "results.csv:19: the file is truncated"},
      {"sed -i 5d results.csv", "it has 17 rows, and run.json accounts for 18"},
      {"rm results.csv", "run: this is not a run folder"},
      {"truncate -s 300 run.json", "run.json: this is not whole JSON"},
      {"cp benchmark.json run.json", "run.json: this is not opgauge's run.json"},
      {R"(sed -i 's/"format_version": 1/"format_version": 3/' run.json)", "format version 3"},
      {R"(sed -i 's/"pass": 18/"pass": []/' run.json)", "'pass' is missing, or is no number"}};
  for (const auto& [damage, message] : damages) {
    copy_stored_run(damage);
    const Result result = shell("opgauge report run");
    EXPECT_EQ(result.status, 2) << damage;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_FALSE(exists("run/report.html"));
  }
}

TEST_F(Reporting, WhatFailsARunFailsItsReports) {
  const std::vector<std::pair<const char*, const char*>> changes = {
      {"s/complete/interrupted/", "the run was interrupted before its end"},
      {"s/complete/running/", "the run was killed before its end"},
      {R"(s/"unmet_requirements": \[/&"two cards"/)", "unmet requirement: two cards"},
      {R"(s/"cases"/"regressions": ["sinc is slower"], &/)", "regression: sinc is slower"},
      {R"(s/"passed": true/"passed": false/)", "run.json says that the run failed"}};
  for (const auto& [change, message] : changes) {
    copy_stored_run(std::string("sed -i '") + change + "' run.json && opgauge report .");
    EXPECT_EQ(junit("string(/*/@failures)"), "1");
    EXPECT_THAT(junit("string(//failure/@message)"), HasSubstr(message));
    EXPECT_THAT(read("run/report.html"), AllOf(HasSubstr(">Failed<"), HasSubstr(message)));
  }
  copy_stored_run("opgauge report .");
  EXPECT_EQ(junit("count(//failure)"), "0");
  EXPECT_THAT(read("run/report.html"), HasSubstr(">Passed<"));
}

TEST_F(Reporting, ARunThatNeverStartsIsRed) {
  EXPECT_EQ(shell("opgauge run --op sinc --shape 8 --set require.devices=99 --out run").status, 1);
  EXPECT_THAT(junit("//failure"), HasSubstr("require.devices is 99"));
}

TEST_F(Reporting, AKilledRunLeavesNoEarlierVerdict) {
  copy_stored_run("opgauge report .");
  shell(R"(opgauge run --op sinc --shape 8 --mode check --soak 1h --out run --force &
           for _ in {1..600}; do grep -q sinc/fp32/8, run/results.csv && break; sleep 0.1; done
           kill -9 $!; wait)");
  EXPECT_FALSE(exists("run/junit.xml") || exists("run/report.html"));
  EXPECT_EQ(shell("opgauge report run").status, 0);
  EXPECT_THAT(junit("//failure"), HasSubstr("killed"));
}

TEST_F(Reporting, AnyTextIsWellFormedXml) {
  shell("mkdir run");
  write("run/results.csv",
        "case_id,backend,verdict,reason\n"
        "a,\"<b c=\"\"&amp;\"\">\",crash,]]><!-- \x01\x1B\xEF\xBF\xBF\n"
        "a,\"<b c=\"\"&amp;\"\">\",skipped,&\n");
  ASSERT_EQ(shell("opgauge report run").status, 0);
  EXPECT_EQ(junit("string(//error/../../@name)"), "<b c=\"&amp;\">");
  EXPECT_EQ(junit("string(//error/@message)"), "]]><!--   ?");
  EXPECT_EQ(junit("string(//skipped/../@name)"), "a #2");
}

}  // namespace
}  // namespace e2e
