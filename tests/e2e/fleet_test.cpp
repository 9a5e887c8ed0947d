// These tests cover shards, floors, and many devices.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "e2e/written_runs.h"

namespace e2e {
namespace {

using nlohmann::json;

class Shards : public Tool {
 protected:
  Result run_shard(const std::string& shard, const std::string& out,
                   const std::string& more = "") const {
    return shell("opgauge run " + sweep_ + " --force --shard " + shard + " --out " + out + " " +
                 more);
  }
  void run_all(const std::string& more = "") const {
    for (const std::string index : {"1", "2", "3"}) run_shard(index + "/3", "s" + index, more);
  }
  void expect_refusal(const std::string& runs, const char* message) const {
    const Result result = shell("opgauge merge --out whole " + runs);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_FALSE(exists("whole"));
  }

  const std::string sweep_ = "--op sinc --shapes 1..7:1 --dtype fp32,fp16 --mode check";
};

TEST_F(Shards, AreEvenWhateverThePeriodOfTheSweep) {
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    Table table = shell(std::string("opgauge list --op lerps --shapes 1..100:1 --set weight=0,1,2 "
                                    "--format csv --shard ") +
                        shard)
                      .table();
    EXPECT_EQ(table["case_id"].size(), 100);
    EXPECT_NEAR(double(std::ranges::count(table["scalars"], "weight=0:fp32")), 33, 12);
  }
}

// Merging stored shards depends on it.
TEST_F(Shards, AreDealtAsTheyAlwaysWere) {
  EXPECT_THAT(
      shell("opgauge list --op sinc --shapes 1..12:1 --shard 2/3 --format csv").table()["shape"],
      ElementsAre("1", "5", "7", "10"));
}

TEST_F(Shards, MergeIntoTheRunThatTheyArePartsOf) {
  const std::string backends = "--backend cpu --backend cpu";
  run_all(backends);
  ASSERT_EQ(shell("opgauge run " + sweep_ + " --out one " + backends).status, 0);
  const Result merged = shell("opgauge merge s3 s1 s2 --out whole");
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_THAT(merged.out, HasSubstr("14 pass"));
  EXPECT_EQ(read("whole/results.csv"), read("one/results.csv"));
  const json whole = json::parse(read("whole/run.json"));
  const json one = json::parse(read("one/run.json"));
  for (const char* key : {"passed", "status", "cases", "plan_hash", "seed", "backends"})
    EXPECT_EQ(whole[key], one[key]) << key;
  EXPECT_TRUE(exists("whole/report.html") && exists("whole/junit.xml") &&
              exists("whole/benchmark.json"));
  EXPECT_EQ(shell("opgauge compare one whole").status, 0);
  EXPECT_EQ(shell("opgauge merge s3 s1 s2 --out whole").status, 2);
  EXPECT_EQ(shell("opgauge merge s3 s1 s2 --out s1/ --force").status, 2);
}

TEST_F(Shards, AFailureInOneFailsTheWhole) {
  run_all("--backend \"$FAULTY\"");
  shell("PLANTED=overrun opgauge run " + sweep_ +
        " --force --shard 2/3 --out s2 --backend \"$FAULTY\"");
  EXPECT_EQ(shell("opgauge merge s? --out whole").status, 1);
  EXPECT_EQ(json::parse(read("whole/run.json"))["passed"], false);
}

TEST_F(Shards, TheLimitOnSkipsIsOneForAll) {
  const Result result = shell(R"(for i in 1 2; do
        opgauge run --op sinc --shapes 2^44,2^45,8,9 --mode check --set require.max_skips=1 --shard $i/2 --out s$i || exit 9
      done; opgauge merge s1 s2 --out whole)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("require.max_skips is 1, but found 2"));
}

TEST_F(Shards, TwoBuildsAreGatedOverAllOfThem) {
  const auto merged = [&](const std::string& planted, const std::string& last_flags = "") {
    return shell("export PLANTED=" + planted + R"sh(
        run() { opgauge run --op sinc --shapes 2^44,99 --mode check --backend cpu --backend "$FAULTY" --force "$@"; }
        run --shard 1/2 --out s1; run --shard 2/2 --out s2 )sh" +
                 last_flags + "; opgauge merge s1 s2 --out whole --force");
  };
  EXPECT_EQ(merged("").status, 0) << "one shard has only a skipped case";
  EXPECT_EQ(merged("textbook").status, 1);
  EXPECT_THAT(merged("textbook", "--gate off").err, HasSubstr("the gate differs"));
}

TEST_F(Shards, MissingRepeatedAndMismatchedOnesAreRefused) {
  run_all();
  expect_refusal("s1 s3", "missing 1 of 3 shards: 2/3");
  expect_refusal("s1 s2 s3 s2", "shard 2/3 is repeated");
  run_shard("2/3", "x", "--seed 2");
  expect_refusal("s1 x s3", "the hash of the cases and their settings differs");
  run_shard("2/4", "x");
  expect_refusal("s1 x s3", "the number of shards differs");
  run_shard("2/3", "x", "--backend cpu=\"$FAULTY\"");
  expect_refusal("s1 x s3", "a library differs");
  shell("opgauge run " + sweep_ + " --force --out x");
  expect_refusal("s1 x s3", "not made with --shard");
  shell("cp s2/* x; cp s3/results.csv x");
  expect_refusal("s1 x s3", "has two rows");
  shell(R"(cp s2/* x; sed -i 's/"complete"/"running"/' x/run.json)");
  expect_refusal("s1 x s3", "finish it with --resume");
}

TEST_F(Shards, ABadOneIsRefused) {
  for (const char* shard : {"0/3", "4/3", "3", "1/0", "1/15", "a/b"}) {
    const Result result = run_shard(shard, "s");
    EXPECT_EQ(result.status, 2) << shard;
    EXPECT_THAT(result.err, HasSubstr("--shard: "));
  }
}

// On the fake device's simulated clock, every kernel takes 7 us.
class Cards : public Tool {
 protected:
  Result run(const std::string& arguments) const {
    return shell(R"(put() { install -D "$TEST_LIB/libfake_$1.so" "cann/lib64/$2.so"; }
        put runtime libacl_rt; put nnopbase libnnopbase; put opapi libopapi_math
        unset ${!ASCEND_*}; export ASCEND_HOME_PATH=cann PLANTED_SOC=Ascend910B3
        opgauge run --backend ascend --format csv --out run --force --set rounds=2 --set budget=1ms )" +
                 arguments);
  }
};

TEST_F(Cards, AListNamesSome) {
  EXPECT_THAT(run("--op sinc --shape 8 --device 1,0").table()["backend"],
              ElementsAre("ascend:1", "ascend:0"));
  EXPECT_EQ(run("--op sinc --shape 8 --device 0,0 --force").status, 2);
  EXPECT_EQ(run("--op sinc --shape 8 --device 0,2 --force").status, 3);
}

TEST_F(Cards, AllRunAndMakeAFleet) {
  const Result result = run("--op sinc --shapes 8,9 --device all");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  EXPECT_THAT(table["device"], ElementsAre("0", "1", "0", "1"));
  EXPECT_THAT(table["backend"], ElementsAre("ascend:0", "ascend:1", "ascend:0", "ascend:1"));
  EXPECT_THAT(table["replay"][1], HasSubstr("--device 1"));
  const Result fleet = shell("opgauge fleet run");
  EXPECT_EQ(fleet.status, 0) << fleet.err;
  EXPECT_THAT(fleet.out, HasSubstr("2 of 2 devices are in line"));
}

// 7,000 bytes in 7 us are 1 GB/s.
TEST_F(Cards, ACorrectButSlowOneMissesItsFloors) {
  const auto outcome = [&](const std::string& floors) {
    write("sweep.yaml",
          "sweeps:\n- {op: sinc, shape: 875, require: {" + floors + "}}\n- {op: sinc, shape: 1}");
    const Result result = run("sweep.yaml");
    Table table = result.table();
    EXPECT_THAT(table["verdict"], ElementsAre(result.status == 0 ? "pass" : "fail", "pass"));
    return table["reason"].at(0);
  };
  EXPECT_EQ(outcome("min_gbps: 0.99, max_median_us: 7.1, min_roof_gbps: 1e-3"), "");
  EXPECT_EQ(outcome("min_gbps: 1.1"), "floor: gbps is 1 where require.min_gbps is 1.1");
  EXPECT_THAT(outcome("min_roof_gbps: 1e6"), StartsWith("floor: roof_gbps is "));
  EXPECT_THAT(outcome("max_median_us: 6"), StartsWith("floor: median_us is 7 "));
  EXPECT_THAT(read("run/results.csv"), HasSubstr("--set require.max_median_us=6"));
}

TEST_F(Cards, ALackOfMemoryIsNoWayRoundAFloor) {
  const Result result = run("--op sinc --shapes 2^44,8 --set require.min_gbps=1e-6");
  EXPECT_THAT(result.table()["verdict"], ElementsAre("fail", "pass"));
  EXPECT_THAT(result.table()["reason"][0], HasSubstr("floor: gbps was not measured"));
}

TEST_F(Cards, AFloorThatWouldHoldNothingIsRefused) {
  for (const char* flags : {"--set require.min_gbps=1 --mode check", "--set require.min_gbps=0"}) {
    const Result result = run(std::string("--op sinc --shape 8 ") + flags);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("require.min_gbps"));
  }
}

class Fleet : public Tool {
 protected:
  // A device for each entry, with a case "a" on which all agree and that entry's case "b".
  Result fleet(const std::vector<WrittenRows>& second_rows,
               const std::string& flags = "--format csv") const {
    std::string files;
    for (size_t i = 0; i < second_rows.size(); ++i) {
      WrittenRows rows = second_rows[i];
      rows.push_back(timed("a", 50));
      for (WrittenRow& row : rows) row["host"] = fmt::format("n{}", i);
      write(rows[0]["host"], results_csv(rows));
      files += " " + rows[0]["host"];
    }
    return shell("opgauge fleet " + flags + files);
  }
  const WrittenRows good_ = {timed("b", 100)};
};

TEST_F(Fleet, NamesEachOddDeviceAndNoOther) {
  const Result result = fleet({good_,
                               {timed("b", 130)},
                               {timed("b", 100, {{"digest", "0x2"}})},
                               {timed("b", 104)},
                               {untimed("b", "crash")},
                               {},
                               {untimed("b", "skipped")},
                               {timed("b", 70)},
                               good_},
                              "--format csv --out pages");
  EXPECT_EQ(result.status, 1);
  Table table = result.table();
  table["finding"].resize(6);
  table["device"].resize(5);
  EXPECT_THAT(table["finding"],
              ElementsAre("failed", "missing", "missing", "other bits", "slower", "same"));
  EXPECT_THAT(table["device"], ElementsAre("n4:0", "n5:0", "n6:0", "n2:0", "n1:0"));
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("n1:0 is odd: 1 slower"), HasSubstr("4 of 9 devices are in line")));
  EXPECT_THAT(read("pages/fleet.html"), HasSubstr("other bits"));
  EXPECT_EQ(fleet({good_, {timed("b", 104)}, good_}).status, 0);
}

TEST_F(Fleet, SlowMemoryIsNoExcuseAndHalfARackCannotHide) {
  const WrittenRows slow = {timed("b", 118, {{"roof_gbps", "17"}})};
  const Result result = fleet({slow, good_, slow, good_});
  EXPECT_EQ(std::ranges::count(result.table()["finding"], "slower"), 2);
}

TEST_F(Fleet, WithoutAMajorityNoDevicesBitsAreRight) {
  const Result result = fleet({good_, {timed("b", 100, {{"digest", "0x2"}})}});
  EXPECT_THAT(result.table()["finding"], ElementsAre("other bits", "other bits", "same", "same"));
}

TEST_F(Fleet, AnOperatorWithoutDigestsHasNoVote) {
  const WrittenRows varies = {timed("b", 100, {{"elements", "8"}, {"digest", ""}})};
  EXPECT_THAT(fleet({varies, varies}).table()["finding"],
              ElementsAre("same", "same", "same", "same"));
}

TEST_F(Fleet, AHostThatRanNothingOrCheckedNothingIsOdd) {
  EXPECT_THAT(
      fleet({good_, good_, {timed("b", 100, {{"verdict", "unchecked"}, {"digest", ""}})}}).err,
      HasSubstr("n2:0 is odd: 1 missing"));
  const Result result = shell(R"(for n in 1 1 8; do
        opgauge run --op sinc --shape 8 --mode check --set require.devices=$n --out r$((++i)) >/dev/null
      done; opgauge fleet r1 r2 r3)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, testing::ContainsRegex("is odd: it ran no case.*require.devices is 8"));
  EXPECT_THAT(result.err, HasSubstr(":0 is counted more than once"));
}

TEST_F(Fleet, TheSameBitsAreNoVerdict) {
  const WrittenRows unjudged = {
      timed("b", 100, {{"verdict", "unchecked"}, {"tolerance", "formula"}})};
  EXPECT_THAT(fleet({good_, good_, unjudged}).err, HasSubstr("n2:0 is odd: 1 missing"));
  EXPECT_EQ(fleet({unjudged, unjudged}).status, 0);
}

TEST_F(Fleet, NoDeviceIsHeldToTheTimeOfOneThatFails) {
  EXPECT_THAT(fleet({good_, {timed("b", 1, {{"verdict", "fail"}})}}).table()["finding"],
              ElementsAre("failed", "same", "same", "same"));
}

TEST_F(Fleet, RefusesWhatIsNoFleet) {
  EXPECT_THAT(fleet({good_}).err, HasSubstr("two devices or more"));
  EXPECT_THAT(fleet({good_, good_}, "./n0").err, HasSubstr("named twice"));
  EXPECT_THAT(fleet({good_, {timed("b", 100, {{"seed", "2"}})}}).err, HasSubstr("b has seed 2"));
  const Result result = shell(
      "for n in 8 9; do opgauge run --op sinc --shape $n --mode check --out r$n; done; opgauge "
      "fleet r8 r9");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("r9: it is not the sweep of r8"));
}

TEST_F(Fleet, FindsRealBitsThatDifferThoughTheyPass) {
  const Result result = shell(R"(for planted in '' '' textbook; do
        PLANTED=$planted opgauge run --op sinc --shape 99 --mode check --backend "$FAULTY" --out r$((++n)) || exit 9
      done; opgauge fleet r1 r2 r3)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("(r3) is odd: 1 other bits"),
                                HasSubstr("2 of 3 devices are in line")));
}

}  // namespace
}  // namespace e2e
