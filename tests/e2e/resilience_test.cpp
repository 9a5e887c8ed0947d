// Nothing is lost, and a failure is easy to act on.
#include <sys/ptrace.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <thread>

#include "e2e/tool.h"

namespace e2e {
namespace {

using Losing = Tool;

TEST_F(Losing, ADisasterCostsOneCase) {
  const std::vector<std::array<const char*, 3>> table = {
      {"segfault", "crash", "signal 11"},      {"abort", "crash", "signal 6"},
      {"exit_0", "crash", "exited with 0"},    {"killed", "crash", "memory may have run out"},
      {"hang", "timeout", "no answer in 3 s"}, {"device_fault", "crash", "returned 507015"}};
  for (const auto& [fault, verdict, reason] : table) {
    const Result result =
        check_planted(fault, "--op sinc --shape 8 --dtype fp32,fp16,bf16 --timeout 3");
    EXPECT_EQ(result.status, 1) << fault;
    EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", verdict, "pass"));
    EXPECT_THAT(result.table()["reason"], ElementsAre("", HasSubstr(reason), ""));
  }
}

TEST_F(Losing, FailuresComeFirstInTheTable) {
  const Result result = shell(
      "PLANTED=abort opgauge run --backend \"$FAULTY\" --out none --op sinc "
      "--shape 8 --dtype fp32,fp16 --mode time --set rounds=1 | cut -c1-11");
  EXPECT_THAT(result.out, testing::ContainsRegex("^verdict *\ncrash *\nunchecked"));
}

TEST_F(Losing, AfterFiveLossesAKnownGoodCaseDecidesWhetherTheDeviceIsDead) {
  for (const char* dtypes : {"fp32,fp16,bf16", "fp16,bf16"}) {
    const std::string sweep = std::string("--op sinc --shapes 1..7:1 --dtype ") + dtypes;
    const Result alive = check_planted("abort", sweep);
    EXPECT_EQ(alive.status, 1);
    EXPECT_EQ(alive.table()["verdict"].back(), "pass");

    const Result dead = check_planted("device_dies", sweep, "rm -f mark; PLANTED_MARK=mark");
    EXPECT_EQ(dead.status, 3);
    EXPECT_THAT(dead.err, HasSubstr("the device is dead"));
    EXPECT_EQ(std::ranges::count(dead.table()["verdict"], "crash"), 5);
  }
}

// While a tracer holds a process, its parent cannot see it end, as with one stuck in a driver.
TEST_F(Losing, AWorkerThatWillNotDieIsNotWaitedFor) {
  std::jthread tracer([&](const std::stop_token& stop) {
    while (!stop.stop_requested() && !read("worker").ends_with('\n')) usleep(10'000);
    if (stop.stop_requested()) return;
    write("held",
          ptrace(PTRACE_SEIZE, std::stoi(read("worker")), nullptr, nullptr) == 0 ? "yes" : "no");
    while (!stop.stop_requested()) usleep(10'000);
  });
  const Result result = shell(R"sh(
      PLANTED=hang opgauge run --backend "$FAULTY" --op sinc --shape 8 --dtype fp16,fp32 \
        --mode check --timeout 3 --format csv --out none & tool=$!
      until worker=$(pgrep -x opgauge-worker -P $tool); do sleep 0.01; done
      echo $worker >worker; wait $tool; ps -o stat= -p $worker >state)sh");
  if (read("held") == "no") GTEST_SKIP() << "tracing is not allowed here";
  EXPECT_THAT(result.table()["verdict"], ElementsAre("timeout", "pass"));
  EXPECT_THAT(read("state"), StartsWith("Z")) << "it was still held when the run ended";
}

TEST_F(Losing, ARebuiltLibraryIsNotTakenForTheOneThatTheRunBeganWith) {
  const Result result = shell(R"sh(cp "$FAULTY" lib.so
      PLANTED=hang opgauge run --backend ./lib.so --op sinc --shape 8 --dtype fp32,fp16,bf16 \
        --mode check --out run & tool=$!
      until [[ $(cat run/results.csv 2>/dev/null | wc -l) == 2 ]]; do sleep 0.05; done
      touch -d tomorrow lib.so; pkill -KILL -P $tool; wait $tool)sh");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("its library has changed since the run began"));
}

TEST_F(Losing, WhatABackendPrintsStaysOutOfTheResults) {
  const Result result = check_planted("chatter", "--op sinc --shape 8");
  EXPECT_THAT(result.out, Not(HasSubstr("CHATTER")));
  EXPECT_THAT(result.err, HasSubstr("CHATTER"));
}

class Resuming : public Tool, public testing::WithParamInterface<const char*> {
 protected:
  const std::string run_ =
      "opgauge run --backend ./lib.so --out run --op sinc --shapes 5,6 "
      "--dtype fp32,fp16 --set rounds=1 --set budget=1ms ";
};

TEST_P(Resuming, AStoppedRunLeavesNoWorkerAndCanBeFinished) {
  // Job control keeps SIGINT from being ignored in the background.
  const Result stopped = shell("set -m; cp \"$FAULTY\" lib.so; PLANTED=hang " + run_ +
                               R"sh(& tool=$!
      until [[ $(cat run/results.csv 2>/dev/null | wc -l) == 3 ]]; do sleep 0.05; done
      worker=$(pgrep -P $tool) || exit 10
      kill -)sh" + GetParam() + R"sh( $tool; wait $tool; status=$?
      for _ in {1..100}; do
        [[ $(ps -o stat= -p $worker) == [!Z]* ]] || exit $status
        sleep 0.1
      done; exit 11)sh");
  EXPECT_GT(stopped.status, 128);
  const std::string before = read("run/results.csv");
  EXPECT_THAT(parse_table(before)["verdict"], ElementsAre("pass", "pass"));
  EXPECT_NE(nlohmann::json::parse(read("run/run.json"))["status"], "complete");

  const Result changed = shell(run_ + "--resume --seed 2");
  EXPECT_EQ(changed.status, 2);
  EXPECT_THAT(changed.err, HasSubstr("the cases or their settings have changed"));
  EXPECT_THAT(shell("echo >>lib.so; " + run_ + "--resume; cp \"$FAULTY\" lib.so").err,
              HasSubstr("a library has changed"));
  EXPECT_EQ(read("run/results.csv"), before);

  const Result resumed =
      shell("printf 'sinc/fp16/5,\"cut' >>run/results.csv; " + run_ + "--resume");
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.out, HasSubstr("4 pass"));
  EXPECT_THAT(read("run/results.csv"), StartsWith(before));
  EXPECT_THAT(parse_table(read("run/results.csv"))["shape"], ElementsAre("5", "6", "5", "6"));
  EXPECT_EQ(nlohmann::json::parse(read("run/benchmark.json"))["benchmarks"].size(), 4);
}
INSTANTIATE_TEST_SUITE_P(Signal, Resuming, testing::Values("INT", "KILL"),
                         [](const auto& signal) { return std::string(signal.param); });

TEST_F(Losing, AResumedRunRemembersItsFailures) {
  const std::string run =
      "opgauge run --backend \"$FAULTY\" --out run --op sinc --shape 8 --mode check --resume";
  EXPECT_EQ(shell("PLANTED=overrun " + run).status, 1);
  EXPECT_EQ(shell(run).status, 1);
}

TEST_F(Losing, ASoakCannotBeResumedIntoAPass) {
  const std::string run = "opgauge run --out run --op sinc --shape 8 --mode check ";
  ASSERT_EQ(shell(run + "--soak 10ms").status, 0);
  EXPECT_THAT(shell(run + "--resume").err, HasSubstr("the run was a soak"));
}

using Acting = Tool;

TEST_F(Acting, TheReplayCommandGivesTheSameFailure) {
  Table first = check_planted("lerp_misses_end",
                              "--op lerps --shape 9x9 --layout 'strides(20, 2)+1' "
                              "--data 'normal(0, 99)' --set weight=1 --seed 5 --tolerance strict")
                    .table();
  Table again = shell("PLANTED=lerp_misses_end " + first["replay"].at(0) + " --format csv").table();
  EXPECT_THAT(first["verdict"], ElementsAre("fail"));
  EXPECT_EQ(again, first);
}

TEST_F(Acting, ShrinkFindsTheSmallestAndPlainestFailure) {
  const std::vector<std::array<const char*, 3>> table = {
      {"tail_done_twice", "inplace_sinc/fp32/9x111/layout=strided", "inplace_sinc/fp32/17"},
      {"offset_ignored", "sinc/fp32/9x11/layout=strides(30:2)+5/out.layout=strided",
       "sinc/fp32/1/layout=offset"},
      {"le_is_not_greater", "le_scalar/fp32/7x99/data=special",
       "le_scalar/fp32/1/other=0/data=constant(nan)"},
      {"abort", "sinc/fp16/3x4x5/layout=transposed", "sinc/fp16/1"}};
  for (const auto& [fault, id, smallest] : table) {
    EXPECT_THAT(
        check_planted(fault, std::string("--shrink --case '") + id + "'").table()["shrunk_case"],
        ElementsAre(smallest));
  }
}

template <class T>
std::vector<T> npy_values(const std::string& file, const std::string& header) {
  const size_t start = file.find('\n') + 1;
  EXPECT_THAT(file.substr(0, start), AllOf(StartsWith("\x93NUMPY"), HasSubstr(header)));
  EXPECT_EQ(start % 64, 0);
  std::vector<T> values((file.size() - start) / sizeof(T));
  std::memcpy(values.data(), file.data() + start, values.size() * sizeof(T));
  return values;
}

TEST_F(Acting, DumpWritesInputsResultAndGoldenOfFailures) {
  shell(
      "PLANTED=lerp_clamps_weight opgauge run --backend \"$FAULTY\" --out run --dump --mode check "
      "--op lerps --dtype bf16 --shape 2x3 --set weight=0.5,2 --set end.shape=3 --set "
      "out.layout=transposed");
  const std::vector<std::string> dumps = parse_table(read("run/results.csv"))["dump"];
  ASSERT_THAT(dumps, ElementsAre("", StartsWith("run/dumps/")));
  const auto self = npy_values<float>(read(dumps[1] + "/self.npy"), "'<f4'");
  const auto end = npy_values<float>(read(dumps[1] + "/end.npy"), "(3, )");
  const auto result = npy_values<float>(read(dumps[1] + "/result.npy"), "(2, 3, )");
  const auto golden = npy_values<double>(read(dumps[1] + "/golden.npy"), "'<f8'");
  for (size_t i = 0; i < 6; ++i) {
    EXPECT_EQ(result.at(i), end.at(i % 3));
    EXPECT_EQ(golden.at(i), 2.0 * end.at(i % 3) - self.at(i));
  }
}

TEST_F(Acting, SoakFindsARareFaultOnAFreshSeed) {
  const std::string environment = "PLANTED_AFTER=31";
  EXPECT_EQ(check_planted("rare_bit_flip", "--op sinc --shape 8", environment).status, 0);
  const Result result =
      check_planted("rare_bit_flip", "--op sinc --shape 8 --soak 3s", environment);
  EXPECT_EQ(result.status, 1);
  Table table = result.table();
  EXPECT_EQ(table["verdict"].at(0), "pass");
  EXPECT_EQ(table["verdict"].at(1), "fail");
  EXPECT_GT(std::stoi(table["seed"].at(1)), 1);
}

TEST_F(Acting, OtherTolerancesAreShownAndDoNotDecide) {
  const Result result =
      check_planted("textbook", "--op sinc --shape 999 --tolerance formula,strict,torch");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.table()["other_verdicts"], ElementsAre("strict=fail torch=pass"));
  EXPECT_THAT(result.err, HasSubstr("under strict, for information: 1 fail"));
}

TEST_F(Acting, AnUnmetRequirementCannotEndInExit0) {
  const auto run = [&](const std::string& requirement) {
    write("sweep.yaml", "require: {" + requirement + "}\nsweeps:\n- {op: sinc, shapes: [8, 2^44]}");
    return check("sweep.yaml");
  };
  for (const char* unmet : {"soc: 'Ascend910B?*'", "devices: 8", "memory: 99TiB", "max_skips: 0"}) {
    const Result result = run(unmet);
    EXPECT_EQ(result.status, 1) << unmet;
    EXPECT_THAT(result.err, HasSubstr("unmet requirement: sweep.yaml:1"));
  }
  const Result met = run("soc: [Ascend*, opgauge-cpu*], devices: 1, memory: 1MB, max_skips: 1");
  EXPECT_EQ(met.status, 0);
  EXPECT_THAT(met.err,
              AllOf(Not(HasSubstr("never exercised")), HasSubstr("PASSED: 1 pass, 1 skipped")));
}

}  // namespace
}  // namespace e2e
