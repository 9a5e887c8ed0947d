// These tests cover the column `tflops`, its floor, and the sweep that ships for it.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "e2e/tool.h"

namespace e2e {
namespace {

// Sinc is given a count here, since the scripted library has no product. 2 MFLOP in 8 us are
// 0.25 TFLOP/s.
class Throughput : public Tool {
 protected:
  Result run(const std::string& flags) const {
    make_scripted_build("build", "aclnnSinc 8\nother 100");
    write("counted.yaml", R"(operators:
        Sinc: {args: {self: tensor, out: output}, dtypes: fp32, flops: 2000 * self.size})");
    return shell(
        "opgauge run --operators counted.yaml --backend ./build.so --mode time --cache warm "
        "--set rounds=2 --set budget=1ms --out run --force " +
        flags);
  }
};

TEST_F(Throughput, EveryFormatHasItForACaseWithACount) {
  const Result result = run("--op sinc,lerps --shape 1000 --format csv");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["tflops"], ElementsAre("0.25", ""));
  EXPECT_EQ(shell("opgauge show run --format jsonl --columns tflops | tr -d ' '").out,
            "{\"tflops\":0.25}\n{\"tflops\":null}\n");
  for (const std::string format : {"table", "markdown"}) {
    const std::string show = "opgauge show run --format " + format;
    EXPECT_THAT(shell(show).out, AllOf(HasSubstr("TFLOP/s"), HasSubstr(" 0.25")));
    EXPECT_THAT(shell(show + " --filter lerps").out,
                AllOf(HasSubstr("GB/s"), Not(HasSubstr("TFLOP/s"))));
  }
  const auto rounds = nlohmann::json::parse(read("run/benchmark.json"))["benchmarks"];
  EXPECT_DOUBLE_EQ(rounds.front().value("tflops", 0.0), 0.25);
  EXPECT_FALSE(rounds.back().contains("tflops"));
}

TEST_F(Throughput, TheColumnsThatCutCanReadKeepTheirNumbers) {
  ASSERT_EQ(run("--op sinc --shape 1000").status, 0);
  const auto header = [&](const std::string& folder) {
    return shell(fmt::format("head -n 1 {}/results.csv | cut -d, -f1-51", folder)).out;
  };
  EXPECT_EQ(header("run"), header("\"$SOURCE\"/tests/fixtures/run-v2"));
  EXPECT_EQ(shell("cut -d, -f52 run/results.csv").out, "tflops\n0.25\n");
  EXPECT_EQ(shell("awk -F, 'NR == 1 { print $NF }' run/results.csv").out, "replay\n");
}

TEST_F(Throughput, OnlyACaseWithACountCanMeetTheFloor) {
  EXPECT_EQ(run("--op sinc --shapes 1000,0 --set require.min_tflops=0.24").status, 0);
  const Result result =
      run("--op sinc,lerps --shape 1000 --set require.min_tflops=0.26 --format csv");
  EXPECT_EQ(result.status, 1);
  Table table = result.table();
  EXPECT_THAT(table["reason"],
              ElementsAre(StartsWith("floor: tflops is 0.25 where require.min_tflops is 0.26"),
                          StartsWith("floor: tflops was not measured where require.min_tflops is "
                                     "0.26, since the operator has no FLOP count")));
  EXPECT_THAT(table["replay"], Each(HasSubstr("--set require.min_tflops=0.26")));
  EXPECT_THAT(check("--op sinc --shape 8 --set require.min_tflops=1").err,
              HasSubstr("no case with this floor is timed"));
}

TEST_F(Throughput, TheTransformerSweepHasProductsAndNormsInBothTypes) {
  // A shipped sweep is narrowed to the operators of the backend, and standard input is not.
  const Result result = shell("opgauge list - --format csv <\"$CONFIGS/transformer.yaml\"");
  ASSERT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  EXPECT_EQ(std::ranges::count(table["dtype"], "fp16"), 26);
  EXPECT_EQ(std::ranges::count(table["dtype"], "bf16"), 26);
  EXPECT_THAT(table["op"],
              testing::IsSupersetOf({"aclnnMm", "aclnnAddmm", "aclnnBatchMatMul", "aclnnSoftmax",
                                     "aclnnRmsNorm", "aclnnLayerNorm"}));
}

}  // namespace
}  // namespace e2e
