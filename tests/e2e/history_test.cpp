// `history`, on runs whose figures are written down.
#include <cmath>
#include <functional>

#include "e2e/written_runs.h"

namespace e2e {
namespace {

class Nights : public Tool {
 protected:
  Result history(int nights, const std::function<WrittenRows(int)>& rows_of,
                 const std::string& flags = "--format csv") const {
    for (int night = 1; night <= nights; ++night)
      write(fmt::format("n{:02}.csv", night), results_csv(rows_of(night)));
    return shell("opgauge history n*.csv " + flags);
  }
};

TEST_F(Nights, EachKindOfChangeIsPutInItsRun) {
  const Result result = history(12, [](int night) {
    const bool is_broken = night == 4 || night == 5;
    return WrittenRows{
        timed("breaks", is_broken ? 1 : 100, {{"verdict", is_broken ? "fail" : "pass"}}),
        night >= 11 ? untimed("skips", "skipped") : timed("skips", 100),
        timed("rough", 100, {{"max_ulp", night >= 3 ? "4" : "0.5"}}),
        timed("reseeded", 100,
              {{"seed", std::to_string(night)},
               {"max_ulp", night == 5 || night >= 9 ? std::to_string(night * night) : "1"}}),
        timed("slow", night >= 7 ? 110 : 100),
        timed("slow_call", 100, {{"prepare_us", night >= 5 ? "50" : "1"}}),
        timed("quick", night >= 9 ? 50 : 100),
        timed("spike", night == 6 || night == 7 ? 300 : 100)};
  });
  EXPECT_EQ(result.status, 0);
  Table table = result.table();
  EXPECT_THAT(table["finding"],
              ElementsAre("began to fail", "vanished", "lost accuracy", "lost accuracy", "slower",
                          "slower", "fixed", "faster", "no change"));
  EXPECT_THAT(table["case_id"], ElementsAre("breaks", "skips", "reseeded", "rough", "slow",
                                            "slow_call", "breaks", "quick", "spike"));
  EXPECT_THAT(table["run"], ElementsAre("n04.csv", "n11.csv", "n09.csv", "n03.csv", "n07.csv",
                                        "n05.csv", "n06.csv", "n09.csv", ""));
  EXPECT_EQ(table["ratio"].at(4), "1.1");
}

TEST_F(Nights, WhereBitsVaryByLaunchALossOfAccuracyMustLast) {
  Table table =
      history(9, [](int night) {
        const auto row = [](const char* id, bool is_rough) {
          return untimed(id, "pass", {{"elements", "8"}, {"max_ulp", is_rough ? "9" : "1"}});
        };
        return WrittenRows{row("lasts", night >= 6), row("once", night == 6)};
      }).table();
  EXPECT_THAT(table["finding"], ElementsAre("lost accuracy", "no change"));
  EXPECT_THAT(table["case_id"], ElementsAre("lasts", "once"));
}

TEST_F(Nights, ADroppedCaseAndARecentRiseAreNoSteadyState) {
  Table table = history(8, [](int night) {
                  WrittenRows rows = {timed("recent", night >= 7 ? 500 : 100)};
                  if (night <= 5) rows.push_back(timed("dropped", 100));
                  return rows;
                }).table();
  EXPECT_THAT(table["finding"], ElementsAre("vanished", "may be slower"));
  EXPECT_THAT(table["run"], ElementsAre("n06.csv", "n07.csv"));
}

TEST_F(Nights, ACreepThatNoNightShowsIsFound) {
  Table table = history(30, [](int night) {
                  return WrittenRows{timed("a", 100 * std::pow(1.01, night))};
                }).table();
  ASSERT_THAT(table["finding"], ElementsAre("crept slower"));
  EXPECT_NEAR(std::stod(table["ratio"][0]), 1.3, 0.05);
  EXPECT_EQ(shell("opgauge compare n29.csv n30.csv").status, 0);
}

TEST_F(Nights, UnlikeMachinesAreKeptApartAndHostsAndFoldersAreNot) {
  Table table = history(16, [](int night) {
                  const std::string number = std::to_string(night);
                  return WrittenRows{timed("a", night > 8 ? 200 : 100,
                                           {{"device_name", night > 8 ? "small" : "large"},
                                            {"host", number},
                                            {"backend", number + "/lib.so"}})};
                }).table();
  EXPECT_THAT(table["finding"], Each("no change"));
  EXPECT_THAT(table["machine"], ElementsAre("lib.so on large", "lib.so on small"));
}

TEST_F(Nights, ADamagedNightIsLeftOutAndAMissingOneIsAnError) {
  write("n00.csv", "garbage");
  const Result result =
      history(3, [](int) { return WrittenRows{timed("a", 1)}; }, "--out pages --format md");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, AllOf(HasSubstr("left out: n00.csv"),
                                HasSubstr("a change in speed takes 6 to show")));
  EXPECT_THAT(result.out, StartsWith("### History: 3 runs"));
  EXPECT_EQ(read("pages/history.md"), result.out);
  EXPECT_EQ(shell("opgauge history n01.csv nowhere").status, 2);
  EXPECT_EQ(shell("opgauge history n00.csv").status, 2);
}

TEST_F(Nights, RunsAreOrderedByTheirTimeAndNoLibraryIsLoaded) {
  const Result result = shell(R"(set -e; cp "$FAULTY" lib.so
      sweep='--op sinc --shape 64 --backend lib.so --set rounds=2 --set budget=1ms --quiet'
      opgauge run $sweep --out b; PLANTED=sinc_all_zeros opgauge run $sweep --out a --tag commit=bad >/dev/null || true
      sed -i 's/"started": "20/"started": "19/' b/run.json
      export LD_DEBUG=files LD_DEBUG_OUTPUT=loaded
      opgauge history a b --no-header --format csv --columns finding,tags,previous_run
      opgauge compare b a >/dev/null || opgauge report a
      unset LD_DEBUG; grep -q libc.so loaded.* && ! grep 'lib.so\|aclnn' loaded.*)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "began to fail,commit=bad,b\n");
}

}  // namespace
}  // namespace e2e
