// A crash says where it happened, and can be run again under a debugger.
#include "e2e/tool.h"

namespace e2e {
namespace {

class Crash : public Tool {
 protected:
  static constexpr const char* kCase = R"( --op sinc --dtype fp16 --shape 64 --backend "$FAULTY" )";
};

TEST_F(Crash, TheRowNamesThePhaseAndTheFrames) {
  if (is_sanitized()) GTEST_SKIP() << "the sanitizer prints the stack instead";
  EXPECT_THAT(check(kCase, "PLANTED=abort").table()["reason"],
              ElementsAre(testing::ContainsRegex(
                  "signal 6 .*; in phase 2; backtrace: .*abort .*libplanted.so.0x")));
  EXPECT_THAT(check(kCase, "PLANTED=overflows_its_stack_in_phase_1").table()["reason"],
              ElementsAre(testing::ContainsRegex("; in phase 1; backtrace: .*recurse")));
}

TEST_F(Crash, AHangNamesItsPhase) {
  EXPECT_THAT(check(kCase + std::string("--timeout 1"), "PLANTED=hang").table()["reason"],
              ElementsAre("no answer in 1 s; in phase 2"));
}

TEST_F(Crash, TheDumpKeepsTheInputs) {
  const Result result =
      shell(std::string("run() { opgauge run --mode check --dump \"$@\"; }\n") +
            "PLANTED=segfault run --out crashed" + kCase + "\nrun --out sound" + kCase + R"(
      cmp crashed/dumps/*/self.npy sound/dumps/*/self.npy >&2 || exit 9
      PLANTED=segfault run crashed/dumps/* --backend "$FAULTY" --out again --format csv >again.csv)");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(parse_table(read("again.csv"))["verdict"], ElementsAre("crash"));
}

TEST_F(Crash, ACommandWrapsTheWorkerOnceAndWithoutATimeLimit) {
  write("slow", "echo started >>log; sleep 1; \"$@\"; sleep 0.3; echo ended >>log; exit $CODE");
  const std::string command =
      "opgauge run --under 'sh slow' --timeout 0.2 --set rounds=3 --out none" + std::string(kCase);
  EXPECT_EQ(shell("CODE=0 " + command).status, 0);
  EXPECT_EQ(read("log"), "started\nended\n");
  // This is how a sanitizer says that it has found something.
  const Result found = shell("CODE=7 " + command);
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.out, HasSubstr("--under exited with 7"));
}

TEST_F(Crash, TheNextWorkerAcceptsTheCheckedBitsOnOtherCores) {
  if (is_sanitized()) GTEST_SKIP() << "the sanitizer's library must be loaded first";
  write("grow", R"sh(echo >>workers
      CORES=$((2 + $(wc -l <workers))) LD_PRELOAD=$TEST_LIB/libmore_cores.so exec "$@")sh");
  const Result result = shell(R"(PLANTED=abort opgauge run --backend "$FAULTY" --under 'sh grow' \
      --op sinc --dtype fp64,fp16 --shape 300x333 --set rounds=2 --set budget=10ms --out none --format csv)");
  EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "crash"));
  EXPECT_EQ(read("workers"), "\n\n");
}

TEST_F(Crash, GdbStopsAtTheFault) {
  if (shell("gdb -q -batch -ex run true | grep 'exited normally'").status != 0)
    GTEST_SKIP() << "gdb cannot run a program here";
  const Result result = check(kCase + std::string("--under gdb"), "PLANTED=segfault");
  EXPECT_THAT(result.table()["verdict"], ElementsAre("crash"));
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("SIGSEGV"), testing::ContainsRegex("#[0-9] .*libplanted.so")));
}

}  // namespace
}  // namespace e2e
