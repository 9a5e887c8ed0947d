// These tests cover `opgauge run`, and what it leaves behind.
#include <rapidcheck.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "e2e/tool.h"

namespace e2e {
namespace {

using nlohmann::json;
using Running = Tool;

constexpr const char* kQuick = " --set rounds=2 --set budget=1ms ";

TEST_F(Running, TheSmokeSweepChecksAndTimesEveryEntryPoint) {
  const Result result =
      shell("opgauge run \"$CONFIGS/smoke.yaml\" --set rounds=1 && mv reports/2* run");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, AllOf(StartsWith("verdict"), HasSubstr("cpu on device 0 (opgauge-cpu")));
  Table table = parse_table(read("run/results.csv"));
  EXPECT_EQ(std::set(table["op"].begin(), table["op"].end()).size(), 32);
  EXPECT_THAT(table["verdict"], Each("pass"));
  for (const char* column : {"elements", "median_us", "min_us", "p95_us", "samples", "threads",
                             "prepare_us", "gbps", "roof_gbps", "roof_pct"}) {
    ASSERT_EQ(table[column].size(), table["op"].size()) << column;
    for (const std::string& cell : table[column]) EXPECT_GT(std::stod(cell), 0) << column;
  }

  const json manifest = json::parse(read("run/run.json"));
  const json& library = manifest["backends"][0]["libraries"][0];
  EXPECT_EQ(manifest["format_version"], 2);
  EXPECT_EQ(manifest["status"], "complete");
  EXPECT_EQ(manifest["backends"][0]["entry_points"]["aclnnSinc"], library["path"]);
  EXPECT_THAT(shell("sha256sum \"$LIB/libaclnn_cpu.so\"").out,
              StartsWith(library["sha256"].get<std::string>()));

  const json benchmarks = json::parse(read("run/benchmark.json"))["benchmarks"];
  ASSERT_EQ(benchmarks.size(), table["op"].size());
  EXPECT_EQ(benchmarks[0]["name"], table["case_id"][0]);
  EXPECT_EQ(benchmarks[0]["real_time"], std::stod(table["median_us"][0]));
}

TEST_F(Running, EveryShippedConfigExpandsAndTheExamplesPass) {
  // The default backend has no operator of the transformer sweep, which has a test of its own.
  EXPECT_EQ(shell(R"(for f in "$CONFIGS"/*.*; do
      [[ $f == */transformer.yaml ]] || opgauge list "$f" || exit; done)")
                .status,
            0);
  EXPECT_EQ(
      shell("opgauge list \"$CONFIGS\"/{smoke,perf,acceptance}.yaml --op sinc --dtype fp16").status,
      0);
  EXPECT_EQ(check("\"$CONFIGS/example.yaml\"").status, 0);
  EXPECT_EQ(shell("opgauge run - --mode check --out none <\"$CONFIGS/example.csv\"").status, 0);
}

TEST_F(Running, BandwidthCountsBytesReadAndWritten) {
  Table table = shell(std::string("opgauge run --out none --format csv --cache warm") + kQuick +
                      "--case lt_tensor/fp32/100x10/other.shape=10 --case inplace_sinc/fp16/1000 "
                      "--case 'sinc/fp32/100x10/layout=strides(0:7)'")
                    .table();
  const auto bytes = [&](size_t row) {
    return std::stod(table["gbps"].at(row)) * std::stod(table["median_us"].at(row)) * 1e3;
  };
  EXPECT_NEAR(bytes(0), 4000 + 40 + 1000, 1);
  EXPECT_NEAR(bytes(1), 2 * 2000, 1);
  EXPECT_NEAR(bytes(2), 40 + 4000, 1);
  EXPECT_THAT(table["cache"], Each("warm"));
}

TEST_F(Running, InPlaceInputsDoNotDriftBetweenSamples) {
  for (const char* cache : {"cold", "warm"}) {
    const Result result =
        shell(std::string("PLANTED=minds_drift opgauge run --backend \"$FAULTY\" --out none") +
              kQuick + "--case 'inplace_sinc/fp32/100/data=uniform(2..5)' --cache " + cache);
    EXPECT_EQ(result.status, 0) << result.out;
  }
}

TEST_F(Running, ACaseGetsMoreRoundsOnlyToReachItsPrecision) {
  const auto rounds_with = [&](const std::string& flags) {
    Table table = shell(
                      "opgauge run --op sinc --shape 999 --cache warm --out none --format csv "
                      "--set rounds=3 --set budget=1ms " +
                      flags)
                      .table();
    return std::ranges::count(table["rounds_us"].at(0), ' ') + 1;
  };
  EXPECT_EQ(rounds_with(""), 3);
  EXPECT_EQ(rounds_with("--set precision=0%"), 12);
}

TEST_F(Running, BracketsInAFlagReachOurOwnParser) {
  EXPECT_EQ(shell("opgauge list --op sinc --shape '[4,2]' --shape 3").out,
            "sinc/fp32/4x2\nsinc/fp32/3\n");
}

TEST_F(Running, AMissedFloorComesBeforeANote) {
  const Result result =
      shell(std::string("opgauge run --out none --format csv --cache warm") + kQuick +
            "--case 'sinc/fp32/64/data=constant(3e38)' --set require.min_gbps=1e6");
  EXPECT_THAT(result.table()["reason"], ElementsAre(AllOf(StartsWith("floor:"), HasSubstr("; "))));
}

TEST_F(Running, WhatIsNotMeasuredIsEmpty) {
  EXPECT_THAT(check("--op sinc --shape 8").table()["median_us"], ElementsAre(""));
  const Result timed = shell(
      std::string("opgauge run --op sinc --shape 8 --mode time --format json --out none") + kQuick);
  EXPECT_EQ(timed.status, 0);
  const json row = json::parse(timed.out).at(0);
  EXPECT_EQ(row["verdict"], "unchecked");
  EXPECT_EQ(row["shape"], "8");
  EXPECT_TRUE(row["mismatches"].is_null());
  EXPECT_TRUE(row["median_us"].is_number());
}

TEST_F(Running, BackendsStandSideBySide) {
  const Result result =
      shell(std::string("opgauge run --op sinc --shape 999 --format csv --out none") + kQuick +
            "--gate off --backend cpu --backend new=\"$LIB/libaclnn_cpu.so\" --backend cpu");
  Table table = result.table();
  EXPECT_THAT(table["backend"], ElementsAre("cpu", "new", "cpu#2"));
  EXPECT_NEAR(std::stod(table["time_ratio"][1]) * std::stod(table["median_us"][0]) /
                  std::stod(table["median_us"][1]),
              1, 1e-4);
  EXPECT_THAT(result.err, HasSubstr("x the time of cpu"));
}

TEST_F(Running, TheBitsDependOnTheSeedAndNotOnLayoutOrThreads) {
  const auto digests = [&](const std::string& more) {
    return check("--op lerps --shape 1500x1000 --layout contiguous,transposed,strided " + more)
        .table()["digest"];
  };
  const std::string digest = digests("--threads 1").at(0);
  EXPECT_THAT(digests("--threads 3"), ElementsAre(digest, digest, digest));
  EXPECT_THAT(digests("--seed 2"), Each(Not(digest)));
}

// A stored run is the record of what each seed meant.
TEST_F(Running, TheStoredRunOfFormat1StillReplaysToTheSameBits) {
  Table stored = parse_table(shell("cat \"$SOURCE/tests/fixtures/run-v1/results.csv\"").out);
  Table fresh = check("\"$SOURCE/tests/fixtures/run-v1.yaml\"").table();
  ASSERT_GT(stored["digest"].size(), 10);
  EXPECT_EQ(fresh["case_id"], stored["case_id"]);
  EXPECT_EQ(fresh["digest"], stored["digest"]);
  for (const auto& column : stored) EXPECT_TRUE(fresh.contains(column.first)) << column.first;
}

TEST_F(Running, BadInputExitsWith2BeforeAnythingIsWritten) {
  write("bad.yaml", "sweeps:\n- {op: sinc, shape: 8}\n- {op: snic, shape: 8}\n");
  const std::vector<std::pair<const char*, const char*>> table = {
      {"bad.yaml", "bad.yaml:3: unknown op 'snic'; did you mean 'sinc'?"},
      {"none.yaml", "none.yaml: cannot open"},
      {"", "name a config file"},
      {"--op sinc --shape 8x", "--shape: malformed shape"},
      {"--op sinc --shape 8 --dtpye fp16", "did you mean '--dtype'?"},
      {"--op sinc --shape 8 --backend cdua", "did you mean 'cuda'?"},
      {"--op sinc --shape 8 --threads 0", "--threads: '0' is less than 1"},
      {"--op sinc --shape 8 --resume", "--resume: name the run's folder"},
      {"--op sinc --shape 8 --gate on", "give --backend twice"},
      {"--op sinc --shape 8 --threshold 10%", "give --backend twice"},
      {"--op lerp --shape 8 --set weight=0.3", "use weight.data=constant(X)"},
      {"--case sinc/fp32", "is not a case id"}};
  for (const auto& [arguments, message] : table) {
    const Result result = shell(std::string("opgauge run ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(result.out, "");
  }
  EXPECT_FALSE(exists("reports"));
}

TEST_F(Running, ACaseTooBigForMemoryIsSkippedWithBothSizes) {
  const Result result = check("--op sinc --shapes 2^44,8");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.table()["verdict"], ElementsAre("skipped", "pass"));
  EXPECT_THAT(result.table()["reason"][0], testing::ContainsRegex("needs 128.0 TiB.*iB is free"));
}

TEST_F(Running, ARunInWhichNothingRanFails) {
  EXPECT_EQ(check("--op sinc --shape 2^44").status, 1);
  // In fp16, pi * x overflows, so `native` has no bound for any element.
  EXPECT_EQ(check("--case 'sinc/fp16/8/data=constant(60000)' --tolerance native").status, 1);
  EXPECT_EQ(check("--op sinc --shape 8 --filter 'lerps*'").status, 1);
}

TEST_F(Running, ARunIsOverwrittenOnlyWhenAsked) {
  const std::string run = "opgauge run --op sinc --mode check --out run --shape ";
  ASSERT_EQ(shell(run + "8").status, 0);
  const std::string before = read("run/results.csv");
  EXPECT_EQ(shell(run + "9").status, 2);
  EXPECT_EQ(shell(run + "9 --force --backend ./none.so").status, 3);
  EXPECT_EQ(shell("ulimit -f 0; " + run + "9 --force").status, 3);
  EXPECT_EQ(read("run/results.csv"), before);
  EXPECT_EQ(shell(run + "9 --force").status, 0);
  EXPECT_THAT(parse_table(read("run/results.csv"))["shape"], ElementsAre("9"));
}

TEST_F(Running, AFullDiskExitsWith3AndLeavesWholeRows) {
  const Result result = shell(
      "(ulimit -f 8; opgauge run --op sinc --shapes 1..99:1 --mode check --out run >/dev/null)");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("cannot write run/results.csv"));
  EXPECT_THAT(read("run/results.csv"), testing::EndsWith("--mode check\n"));
  EXPECT_EQ(json::parse(read("run/run.json"))["status"], "aborted");
  EXPECT_EQ(check("--op sinc --shape 8 >/dev/full").status, 3);
  EXPECT_EQ(shell("touch file; opgauge run --op sinc --shape 8 --out file/run").status, 3);
}

TEST_F(Running, AClosedPipeEndsQuietly) {
  const Result result = check("--op sinc --shapes 1..9999:1 | head -1; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(result.status, 141);
  EXPECT_EQ(result.err, "");
}

TEST_F(Running, TextFromUsersAndBackendsStaysText) {
  const Result result = shell(R"sh(ln -s "$FAULTY" "it's \$(x).so"
      PLANTED=sinc_all_zeros PLANTED_SOC=$'=cmd|"a",\e[2J\xff' opgauge run --op sinc --shape 8 \
        --mode check --out run --backend "@sum=./it's \$(x).so")sh");
  Table table = parse_table(read("run/results.csv"));
  EXPECT_THAT(table["backend"], ElementsAre("'@sum"));
  EXPECT_THAT(table["device_name"], ElementsAre("'=cmd|\"a\", [2J?"));
  EXPECT_THAT(result.out, Not(HasSubstr("\033")));
  EXPECT_EQ(json::parse(read("run/run.json"))["backends"][0]["name"], "@sum");
  EXPECT_EQ(shell(table["replay"].at(0)).status, 0);
}

TEST_F(Running, OpsAndBackendsSayWhatIsHere) {
  EXPECT_THAT(shell("opgauge ops").out, testing::ContainsRegex("inplace_lerps +aclnnInplaceLerps"));
  const Result result = shell("ASCEND_HOME_PATH=nowhere opgauge backends");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::ContainsRegex("cpu +ready.*32 of 372 entry points"));
  EXPECT_THAT(result.out,
              testing::ContainsRegex("ascend +unavailable.*nowhere; set ASCEND_HOME_PATH"));
}

TEST_F(Running, ALibraryThatCannotBeUsedExitsWith3) {
  write("text.so", "not a library");
  for (const auto& [path, message] :
       {std::pair{"./none.so", "there is no file"}, std::pair{"./text.so", "cannot load"},
        std::pair{"\"$TEST_LIB/libfake_runtime.so\"", "aclCreateTensor is not in"},
        std::pair{"cpu --device 3", "there is no device 3"}}) {
    const Result result = check(std::string("--op sinc --shape 8 --backend ") + path);
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1);
  }
}

// The kernels and the golden model share no code, so each is the other's oracle here.
TEST_F(Running, RandomShapesViewsAndDtypesAreWithinTheStrictBounds) {
  const auto one_of = [](const std::vector<std::string>& texts) {
    return *rc::gen::elementOf(texts);
  };
  const auto draw = [](int low, int end) {
    return *rc::gen::resize(100, rc::gen::inRange(low, end));
  };
  std::string config;
  rc::check([&] {
    std::string shape;
    std::string other;
    std::string strides;
    for (int rank = draw(0, 7), axis = 0; axis < rank; ++axis) {
      const std::string size = std::to_string(draw(1, 2 + 64 / (rank * rank))) + ", ";
      shape += size;
      other += one_of({size, "1, "});
      strides += std::to_string(draw(0, 50)) + ",";
    }
    const std::vector<std::string> layouts = {"contiguous", "transposed", "strided", "offset"};
    const std::vector<std::string> dtypes = {"bool", "int8", "uint8", "int32",     "int64",
                                             "fp16", "bf16", "fp64",  "complex128"};
    config += "- {op: all, shape: [" + shape + "], other.shape: [" + other +
              "], layout: ['strides(" + strides + ")', " + one_of(layouts) +
              "], other.layout: " + one_of(layouts) + ", out.layout: " + one_of(layouts) +
              ", dtype: [fp32, " + one_of(dtypes) + "], other.dtype: [fp32, " + one_of(dtypes) +
              "], out.dtype: [fp32, " + one_of(dtypes) +
              "], data: " + one_of({"bits", "special", "normal", "ties"}) + "}\n";
  });
  write("random.yaml", config);
  const Result result = check("random.yaml --tolerance strict");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_GT(result.table()["verdict"].size(), 2000);
}

}  // namespace
}  // namespace e2e
