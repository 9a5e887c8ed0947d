// `compare` on stored runs. Most of their rows are written down, so no clock decides a test.
#include <nlohmann/json.hpp>

#include "e2e/written_runs.h"

namespace e2e {
namespace {

using nlohmann::json;
using testing::Contains;

class Comparing : public Tool {
 protected:
  Result compare(const WrittenRows& base, const WrittenRows& now,
                 const std::string& flags = "--format csv") const {
    write("base.csv", results_csv(base));
    write("new.csv", results_csv(now));
    return shell("opgauge compare base.csv new.csv " + flags);
  }
};

TEST_F(Comparing, EachCaseGetsItsFindingAndTheWorstComeFirst) {
  const Result result = compare(
      {timed("same", 100), timed("quick", 100), timed("slow", 100), timed("gone", 100),
       timed("skips", 100), timed("breaks", 100), timed("rough", 100),
       timed("mended", 100, {{"verdict", "fail"}}), timed("broken", 100, {{"verdict", "fail"}})},
      {timed("same", 102), timed("quick", 50), timed("slow", 125), untimed("skips", "skipped"),
       untimed("breaks", "crash"), timed("rough", 100, {{"max_ulp", "3"}}), timed("mended", 100),
       timed("broken", 100, {{"verdict", "fail"}}), timed("extra", 1000)});
  EXPECT_EQ(result.status, 1);
  Table table = result.table();
  EXPECT_THAT(table["finding"],
              ElementsAre("new failure", "vanished", "vanished", "worse error", "slower",
                          "still failing", "fixed", "faster", "added", "same"));
  EXPECT_THAT(table["case_id"], ElementsAre("breaks", "skips", "gone", "rough", "slow", "broken",
                                            "mended", "quick", "extra", "same"));
  EXPECT_NEAR(std::stod(table["ratio"][4]), 1.25, 1e-4);
  EXPECT_LT(std::stod(table["ratio_low"][4]), 1.25);
  EXPECT_GT(std::stod(table["ratio_high"][4]), 1.25);
  // The mean is (1.02 * 0.5 * 1.25) ^ (1 / 6).
  EXPECT_THAT(result.err, HasSubstr("0.928x the time of the base (geometric mean of 6 cases)"));
}

TEST_F(Comparing, EachKindOfRegressionFailsTheGateAlone) {
  const WrittenRows base = {timed("a", 100), timed("b", 100), timed("c", 100)};
  const auto status_with = [&](const WrittenRows& last, const std::string& flags = "") {
    WrittenRows now = {base[0], base[1]};
    now.insert(now.end(), last.begin(), last.end());
    return compare(base, now, flags).status;
  };
  EXPECT_EQ(status_with({timed("c", 100)}), 0);
  EXPECT_EQ(status_with({timed("c", 50), timed("d", 900)}), 0);
  EXPECT_EQ(status_with({}), 1);
  EXPECT_EQ(status_with({timed("c", 100), untimed("d", "fail")}), 1);
  EXPECT_EQ(status_with({timed("c", 112)}), 1);
  EXPECT_EQ(status_with({timed("c", 112)}, "--threshold 15%"), 0);
  EXPECT_EQ(status_with({timed("c", 100, {{"max_ulp", "1.2"}})}), 0);
  EXPECT_EQ(status_with({timed("c", 100, {{"max_ulp", "inf"}})}), 1);
  EXPECT_EQ(status_with({timed("c", 100, {{"max_ulp", "9"}, {"seed", "2"}})}), 0) << "other inputs";
}

TEST_F(Comparing, AnErrorThatGrowsByLuckIsNoRegression) {
  const auto status = [&](const WrittenRow& base, const WrittenRow& now) {
    return compare({untimed("a", "pass", base)}, {untimed("a", "pass", now)}).status;
  };
  const auto judged = [](const char* elements, const char* error, const char* digest = "0x1") {
    return WrittenRow{
        {"elements", elements}, {"max_ulp", "999"}, {"max_abs_err", error}, {"digest", digest}};
  };
  EXPECT_EQ(status(judged("64", "1"), judged("64", "5")), 1);
  EXPECT_EQ(status(judged("64", "1"), judged("8", "5")), 0) << "another output is the worst";
  EXPECT_EQ(status(judged("64", "1", ""), judged("64", "5", "")), 0) << "it is not deterministic";
}

TEST_F(Comparing, AFailureOfAnotherKindIsNew) {
  const WrittenRows base = {untimed("a", "fail", {{"reason", "floor: gbps is 1"}})};
  EXPECT_EQ(compare(base, {untimed("a", "fail", {{"reason", "floor: gbps is 2"}})}).status, 0);
  EXPECT_EQ(compare(base, {untimed("a", "fail", {{"reason", "guard: out was written"}})}).status,
            1);
  EXPECT_EQ(compare(base, {untimed("a", "crash")}).status, 1);
  EXPECT_EQ(compare({untimed("a", "fail", {{"reason", "refused: once"}, {"elements", "8"}})},
                    {untimed("a", "fail", {{"reason", "refused: always"}})})
                .status,
            1);
}

TEST_F(Comparing, WhatTheBaseCheckedMustStayChecked) {
  const auto finding = [&](const WrittenRow& base, const WrittenRow& now) {
    const Result result = compare({base, timed("b", 100)}, {now, timed("b", 100)});
    return result.table()["finding"].at(0) + " " + std::to_string(result.status);
  };
  const WrittenRow unjudged = untimed("a", "unchecked", {{"tolerance", "formula"}});
  const WrittenRow only_timed = untimed("a", "unchecked");
  EXPECT_EQ(finding(untimed("a", "pass"), unjudged), "unchecked 1");
  EXPECT_EQ(finding(untimed("a", "pass"), only_timed), "unchecked 1");
  EXPECT_EQ(finding(untimed("a", "fail", {{"mismatches", "3"}}), unjudged), "unchecked 1");
  EXPECT_EQ(finding(untimed("a", "crash", {{"tolerance", "formula"}}), only_timed), "unchecked 1");
  EXPECT_EQ(finding(untimed("a", "crash"), only_timed), "same 0");
  EXPECT_EQ(finding(only_timed, only_timed), "same 0");
  EXPECT_EQ(finding(unjudged, untimed("a", "pass")), "same 0");
  EXPECT_EQ(compare({unjudged}, {unjudged}).status, 1) << "nothing was judged or timed";
}

TEST_F(Comparing, ARowThatFailsIsNeverFaster) {
  for (const char* before : {"pass", "fail"}) {
    const Result result = compare({timed("a", 100, {{"verdict", before}}), timed("b", 100)},
                                  {timed("a", 1, {{"verdict", "fail"}}), timed("b", 100)});
    EXPECT_THAT(result.table()["speed"], ElementsAre("", "same"));
    EXPECT_THAT(result.err, HasSubstr("1.000x the time of the base (geometric mean of 1 case)"));
  }
}

TEST_F(Comparing, TwoBuildsInOneRunAreHeldToTheSame) {
  write("run.csv", results_csv({timed("a", 100),
                                timed("a", 100, {{"backend", "new"}, {"verdict", "unchecked"}})}));
  const Result result = shell("opgauge compare run.csv --format csv");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.table()["finding"], ElementsAre("unchecked"));
  const Result unmet = shell(R"(opgauge run --op sinc --shapes 8,2^44 --mode check --out run \
      --backend cpu --backend cpu --set require.max_skips=0 >/dev/null; opgauge compare run)");
  EXPECT_EQ(unmet.status, 1);
  EXPECT_THAT(unmet.out, HasSubstr("require.max_skips is 0"));
}

TEST_F(Comparing, WhereTermsCancelTheAbsoluteErrorDecides) {
  const auto erring = [](const char* ulps, const char* error) {
    return WrittenRows{timed("a", 100, {{"max_ulp", ulps}, {"max_abs_err", error}})};
  };
  EXPECT_EQ(compare(erring("79000", "1e-6"), erring("300000", "1.2e-6")).status, 0);
  EXPECT_EQ(compare(erring("79000", "1e-6"), erring("300000", "1e-4")).status, 1);
}

TEST_F(Comparing, TheGateIsNeverSilentlyBlind) {
  const WrittenRows base = {timed("a", 100), timed("b", 100)};
  const WrittenRow noisy = timed("a", 100, {{"rounds_us", "60 140 100 80 125"}});
  EXPECT_EQ(compare(base, {noisy, base[1]}).status, 0);
  const Result strict = compare(base, {noisy, base[1]}, "--max-inconclusive 10%");
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out, HasSubstr("1 of 2 timed cases are inconclusive"));
  EXPECT_EQ(compare(base, {untimed("a", "pass"), untimed("b", "pass")}).status, 1);
  EXPECT_EQ(compare(base, {timed("a", 100, {{"rounds_us", "100"}}), untimed("b", "pass")}).status,
            1);
  EXPECT_EQ(compare({untimed("a", "pass"), untimed("b", "pass")}, base).status, 1);
  WrittenRows many = base;
  for (const char* id : {"c", "d", "e", "f"}) many.push_back(timed(id, 100));
  WrittenRows jittery = many;
  jittery[0] = timed("a", 300, {{"rounds_us", "200 300 450 250 380"}});
  EXPECT_THAT(compare(many, jittery, "--threshold 15%").err, HasSubstr("likely slower"));
  EXPECT_THAT(compare({base[0]}, {base[0], base[1], timed("c", 1)}).err,
              HasSubstr("the base lacks 2 of"));
  EXPECT_THAT(compare(base, {base[0], base[1], timed("b", 300)}).err, HasSubstr("b has two rows"));
  EXPECT_EQ(compare({untimed("a", "skipped")}, {untimed("a", "skipped")}).status, 1);
  EXPECT_EQ(compare({untimed("a", "pass")}, {untimed("a", "pass")}).status, 0);
}

TEST_F(Comparing, ItWarnsOfWhatWasNotMeasuredAlike) {
  const Result result = compare({timed("a", 100)}, {timed("a", 100,
                                                          {{"device_name", "other"},
                                                           {"threads", "8"},
                                                           {"cache", "warm"},
                                                           {"roof_gbps", "10"},
                                                           {"backend", "/moved/lib.so"}})});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(
      result.err,
      AllOf(HasSubstr("the device differs"), HasSubstr("threads differs in 1 row: 2 against 8"),
            HasSubstr("cache mode differs"), HasSubstr("roof differs: it is 50%")));
  EXPECT_THAT(compare({timed("a", 100)}, {timed("a", 100)}).err, Not(HasSubstr("warning")));
}

TEST_F(Comparing, ASlowerRoofExcusesNothing) {
  EXPECT_EQ(compare({timed("a", 100)}, {timed("a", 114, {{"roof_gbps", "17.5"}})}).status, 1);
}

TEST_F(Comparing, Phase1CountsByWhatItDoesToAWholeCall) {
  const auto with = [](const char* prepare) {
    return WrittenRows{timed("a", 26, {{"prepare_us", prepare}})};
  };
  const Result result = compare(with("0.13"), with("1001"));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.table()["finding"], ElementsAre("slower"));
  EXPECT_THAT(result.table()["detail"],
              ElementsAre(StartsWith("phase 1 went from 0.13 to 1001 us")));
  EXPECT_THAT(compare(with("0.13"), with("0.9")).table()["finding"], ElementsAre("same"));
}

TEST_F(Comparing, AFixIsNeitherHiddenNorPunished) {
  const WrittenRow broken = timed("a", 100, {{"verdict", "fail"}, {"reason", "unwritten: all"}});
  const WrittenRow noisy = timed("a", 100, {{"rounds_us", "60 140 100 80 125"}});
  EXPECT_THAT(compare({broken, timed("b", 1)}, {noisy, timed("b", 1)}).table()["finding"],
              ElementsAre("fixed", "same"));
  for (const WrittenRow& base : {broken, untimed("a", "crash")}) {
    const Result result = compare({base}, {timed("a", 300)});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.table()["finding"], ElementsAre("fixed"));
  }
}

TEST_F(Comparing, OneRunOfASharedMachineShowsOnlyALargeChange) {
  const auto shaky = [](const char* id, double time) {
    return timed(id, time,
                 {{"rounds_us",
                   fmt::format("{0} {1} {2} {0} {1} {2} {0}", time, time * 1.06, time * 0.94)}});
  };
  const WrittenRows base = {shaky("a", 100), shaky("b", 100)};
  const Result open = compare(base, {shaky("a", 130), shaky("b", 100)});
  EXPECT_EQ(open.status, 0);
  EXPECT_THAT(open.table()["finding"], Each("inconclusive"));
  EXPECT_THAT(open.err, HasSubstr("opgauge run CONFIG --backend OLD.so --backend NEW.so"));
  EXPECT_EQ(compare(base, base, "--max-inconclusive 50%").status, 1);
  EXPECT_EQ(compare(base, {shaky("a", 200), shaky("b", 100)}).status, 1);
}

TEST_F(Comparing, SeveralBasesTeachEachCaseItsOwnSpread) {
  int night = 0;
  for (const double time : {100, 135, 85, 120, 140, 95})
    write(fmt::format("base{}.csv", ++night),
          results_csv({timed("wild", time), timed("calm", 100 + time / 200)}));
  write("new.csv", results_csv({timed("wild", 150), timed("calm", 111)}));
  for (const std::string bases : {"base[1-3].csv", "base?.csv", "*.csv"}) {
    Table table = shell("opgauge compare --format csv " + bases + " new.csv").table();
    EXPECT_THAT(table["case_id"], ElementsAre("calm", "wild")) << bases;
    EXPECT_THAT(table["finding"], ElementsAre("slower", "inconclusive")) << bases;
  }
}

TEST_F(Comparing, FiveScatteredBasesStillShowADoubledTime) {
  const auto write_run = [&](const std::string& name, double time, double first_case_time) {
    WrittenRows rows = {timed("first", first_case_time)};
    while (rows.size() < 20) rows.push_back(timed(fmt::format("case{}", rows.size()), time));
    write(name, results_csv(rows));
  };
  int night = 0;
  for (const double time : {100, 120, 85, 112, 88})
    write_run(fmt::format("base{}.csv", ++night), time, time);
  const auto status_of = [&](double time) {
    write_run("new.csv", 100, time);
    return shell("opgauge compare base?.csv new.csv").status;
  };
  EXPECT_EQ(status_of(130), 0);
  EXPECT_EQ(status_of(200), 1);
}

TEST_F(Comparing, AnAcceptedSlowdownAmongTheBasesNeitherAlarmsNorBlinds) {
  const auto status_of = [&](int slow_nights, double time) {
    for (int night = 10; night < 30; ++night)
      write(fmt::format("base{}.csv", night),
            results_csv({timed("a", night < 30 - slow_nights ? 100 : 150)}));
    write("new.csv", results_csv({timed("a", time)}));
    return shell("opgauge compare base*.csv new.csv").status;
  };
  EXPECT_EQ(status_of(1, 150), 0);
  EXPECT_EQ(status_of(8, 150), 0);
  EXPECT_EQ(status_of(8, 165), 1);
}

TEST_F(Comparing, BackendsPairByLabelAndElseByPlace) {
  const auto on = [](const char* backend, double time) {
    return timed("a", time, {{"backend", backend}});
  };
  const WrittenRows base = {on("/old/x.so", 100), on("torch", 500)};
  EXPECT_THAT(compare(base, {on("torch", 500), on("/new/x.so", 100)}).table()["finding"],
              ElementsAre("same", "same"));
  const Result unclear = compare(base, {on("cpu", 100)});
  EXPECT_EQ(unclear.status, 2);
  EXPECT_THAT(unclear.err, HasSubstr("choose with --base-backend"));
  EXPECT_EQ(compare(base, {on("cpu", 100)}, "--base-backend /old/x.so").status, 0);
}

TEST_F(Comparing, TextStaysTextInEveryFormat) {
  const std::string hostile = "=1+1|<b>@all`[x](y)";
  const WrittenRows base = {timed(hostile, 100), timed("b", 100)};
  const Result markdown = compare(base, {base[1]}, "--format markdown --out pages");
  EXPECT_THAT(markdown.out,
              AllOf(StartsWith("### Failed"), HasSubstr("| `` =1+1\\|<b>@all`[x](y) `` |")));
  EXPECT_EQ(read("pages/compare.md"), markdown.out);
  EXPECT_THAT(parse_table(read("pages/compare.csv"))["case_id"], Contains("'" + hostile));
  EXPECT_THAT(read("pages/compare.html"), AllOf(HasSubstr("vanished"), Not(HasSubstr("<b>@all"))));
  EXPECT_EQ(json::parse(compare(base, {base[1]}, "--format json").out)[0]["case_id"], hostile);
  EXPECT_EQ(compare(base, base, "--out pages").status, 2);
  EXPECT_EQ(compare(base, base, "--out pages --force").status, 0);
}

TEST_F(Comparing, ABadPercentageIsRefused) {
  for (const char* value : {"0.05", "-1", "five", "5%%", "%5", "nan"}) {
    const Result result =
        compare({timed("a", 1)}, {timed("a", 1)}, std::string("--threshold=") + value);
    EXPECT_EQ(result.status, 2) << value;
    EXPECT_THAT(result.err, HasSubstr("--threshold: "));
  }
}

TEST_F(Comparing, TheStoredRunOfFormat1IsABaseline) {
  const Result result =
      shell(R"(opgauge run "$SOURCE/tests/fixtures/run-v1.yaml" --out new >/dev/null
      opgauge compare "$SOURCE/tests/fixtures/run-v1" new --format csv --threshold 10000% --max-inconclusive 100%)");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.table()["ratio"], AllOf(testing::SizeIs(testing::Gt(10)), Each(Not(""))));
}

TEST_F(Comparing, AnErrorThatGrowsWithinItsToleranceIsARegression) {
  const Result result = shell(R"(sweep='--op sinc --shape 999 --mode check'
      opgauge run $sweep --out base && PLANTED=textbook opgauge run $sweep --out new --backend "$FAULTY" || exit 9
      opgauge compare base new)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, testing::ContainsRegex("worse error +sinc/fp32/999 +max_ulp went from"));
}

}  // namespace
}  // namespace e2e
