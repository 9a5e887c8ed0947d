// These tests open the pages in headless Chromium. The checks themselves are the scripts in
// browser/.
#include <fmt/format.h>

#include "e2e/tool.h"
#include "formats/csv.h"
#include "report/comparison_report.h"

namespace e2e {
namespace {

// browser/checks.js has the same text.
constexpr const char* kHostile =
    R"(</script><!--<script><img src=x onerror="hacked=1">&lt;\'{0}昇)";

class Page : public Tool {
 protected:
  void SetUp() override {
    Tool::SetUp();
    // conda-forge has no Chromium. CI installs Debian's, and may not do without it.
    if (shell("command -v chromium || test -n \"$CI\"").status != 0) GTEST_SKIP() << "no chromium";
  }

  // The page is left as it is, with the checks after its end. No name resolves in this browser.
  void expect_in_browser(const std::string& page, const std::string& checks) const {
    const Result result = shell(fmt::format(R"(
        {{ cat {}; echo '<script>'; cat "$SOURCE/tests/e2e/browser/checks.js"
          echo 'report({});</script>'; }} >checked.html
        HOME=$PWD TMPDIR=$PWD timeout 600 chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile \
            --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
            --enable-logging=stderr --dump-dom "file://$PWD/checked.html" 2>log | grep '^outcome:'
        grep CONSOLE log >&2)",
                                            page, checks));
    EXPECT_EQ(result.out, "outcome: all held\n") << read("log");
    EXPECT_EQ(result.err, "");
  }
};

TEST_F(Page, AFailingRunOfTwoBackendsShowsEverySection) {
  ASSERT_EQ(shell(R"(PLANTED=sinc_all_zeros opgauge run --op sinc,lerps --shapes 64,4096 --out run \
      --backend cpu --backend new="$FAULTY" --cache warm --set rounds=1 --set budget=1ms)")
                .status,
            1);
  expect_in_browser("run/report.html", "checkFailingRun");
}

TEST_F(Page, ManyRowsSortAndFilterAndTextStaysText) {
  std::string csv =
      "case_id,backend,op,dtype,out_dtype,verdict,max_ulp,ulp_histogram,median_us,gbps,reason,"
      "replay\n";
  for (int i = 0; i < 250; ++i) {
    const std::string id = fmt::format("{}/{}", kHostile, i);
    const std::string error = i == 7 ? "inf" : std::to_string(i);
    csv += opgauge::format_csv({id, kHostile, kHostile, kHostile, kHostile,
                                i == 9 ? "crash" : "pass", i == 0 ? "" : error, "1 0 0 0 0 0 2",
                                "2", "3", kHostile, "run " + id});
  }
  shell("mkdir run");
  write("run/results.csv", csv);
  ASSERT_EQ(shell("opgauge report run").status, 0);
  expect_in_browser("run/report.html", "checkManyRows");
}

TEST_F(Page, BuildsPairByCardAndFailuresGroupByReason) {
  std::string csv = "case_id,shape,backend,device,op,verdict,reason\n";
  for (const char* backend : {"old:0,0", "new:0,0", "old:1,1", "new:1,1"}) {
    for (const int size : {5, 4, 3, 2, 1, 9, 8, 7, 6}) {
      const char* failure = size <= 5 ? "crash,signal 11" : "crash,exit code 1";
      csv += fmt::format("2x{0},2x{0},{1},aclnnSinc,{2}\n", size, backend,
                         backend == std::string("new:1,1") ? failure : "pass,");
    }
  }
  shell("mkdir run");
  write("run/results.csv", csv);
  ASSERT_EQ(shell("opgauge report run").status, 0);
  expect_in_browser("run/report.html", "checkTwoCards");
}

TEST_F(Page, ALineJoinsOnlyCasesThatDifferInOneSize) {
  std::string csv = "op,shape,other_shape,scalars,median_us,tflops,case_id,verdict,gbps,elements\n";
  const auto add = [&](const std::string& cells) {
    csv += fmt::format("{},{},pass,1,1\n", cells, csv.size());
  };
  for (const int n : {16, 64, 256}) {
    add(fmt::format("Mm,{0}x64,64x32,M={0} K=64 N=32,{0},1", n));
    add(fmt::format("Mm,{0}x32,32x64,M={0} K=32 N=64,{0},2", n));
    add(fmt::format("Square,{0}x{0},{0}x{0},M={0} K={0} N={0},{0},1", n));
    add(fmt::format("Mixed,{0}x{1},{1}x8,M={0} K={1} N=8,{0},1", n, n + 1));
    for (const char* dims : {"0:1", "1:2"}) add(fmt::format("Sum,{0}x8x8,,dims={1},{0},", n, dims));
    for (const int weight : {0, 1})
      add(fmt::format("Lerps,{0},{0},weight={1}:fp32,{0},", n, weight));
  }
  shell("mkdir run");
  write("run/results.csv", csv);
  ASSERT_EQ(shell("opgauge report run").status, 0);
  expect_in_browser("run/report.html", "checkLines");
}

TEST_F(Page, AComparisonDrawsItsIntervalsAroundOne) {
  using enum opgauge::ComparisonTable::Tone;
  write("comparison.html",
        opgauge::render_comparison({.title = kHostile,
                                    .passed = false,
                                    .summary = {kHostile},
                                    .warnings = {"bad \xFF\x01"},
                                    .facts = {{kHostile, kHostile}},
                                    .columns = {{"case_id", false},
                                                {"finding", false},
                                                {"ratio", true},
                                                {"ratio_low", true},
                                                {"ratio_high", true},
                                                {kHostile, false}},
                                    .rows = {{kBad, {"a", "slower", "1.5", "1.4", "inf", kHostile}},
                                             {kBad, {"b", "vanished"}},
                                             {kPlain, {kHostile, "same", "1", "0.98", "1.02", ""}},
                                             {kGood, {"d", "faster", "0.8", "0.7", "0.9", ""}}}},
                                   {opgauge::Format::kHtml}));
  expect_in_browser("comparison.html", "checkSheet");
}

TEST_F(Page, AHistoryDrawsATrendForEachCase) {
  for (int night = 1; night <= 8; ++night) {
    write(fmt::format("n{}.csv", night),
          "case_id,verdict,median_us\n" +
              opgauge::format_csv({kHostile, "pass", night > 4 ? "20" : "10"}) +
              fmt::format("untimed,{},\n", night == 8 ? "fail" : "pass"));
  }
  ASSERT_EQ(shell("opgauge history n?.csv --out .").status, 0);
  expect_in_browser("history.html", "checkHistory");
}

TEST_F(Page, ARareFailureAndAnOperatorAreFoundAmongMany) {
  shell(
      R"sh(PLANTED=sinc_all_zeros opgauge run --shape 8 --mode check --out run --backend "$FAULTY" \
      --op "lerps, exp, log, sin, cos, tan, abs, neg, sqrt, tanh, gelu, relu, silu, erf, ceil, floor, \
            trunc, round, sign, mish, log_sigmoid, sinc")sh");
  expect_in_browser("run/report.html", "checkManyOperators");
}

}  // namespace
}  // namespace e2e
