// These tests read what a person sees at the end of a command.
#include <sstream>

#include "base/terminal.h"
#include "e2e/tool.h"

namespace e2e {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;

class Terminal : public Tool {
 protected:
  Result look(const std::string& arguments, const std::string& environment = "") const {
    return shell(environment + " opgauge run --mode check --out none " + arguments);
  }

  // A command must stay on one line to be copied, and so must a path.
  static void expect_to_fit(const std::string& text, size_t width) {
    std::istringstream lines(text);
    EXPECT_NE(text, "");
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("  replay: ") || line.starts_with("    /")) continue;
      EXPECT_LE(opgauge::display_width(line), width) << line;
    }
  }
};

TEST_F(Terminal, TheLastLineHasTheVerdict) {
  EXPECT_THAT(look("--op sinc --shape 8").out, EndsWith("\nPASSED: 1 pass\n"));
  const std::string faulty = "--op sinc --shapes 8,9 --backend \"$FAULTY\"";
  EXPECT_THAT(look(faulty, "PLANTED=sinc_all_zeros").out, EndsWith("\nFAILED: 2 cases failed\n"));
  EXPECT_THAT(look(faulty + " --format csv", "PLANTED=sinc_all_zeros").err,
              EndsWith("\nFAILED: 2 cases failed\n"));
  EXPECT_THAT(look("--op sinc --shape 8 --set require.devices=9").out,
              ContainsRegex("\nFAILED: .*a requirement is not met\n$"));
  EXPECT_THAT(look("--op sinc --shape 2^44").out, ContainsRegex("\nFAILED: no case was judged"));
}

TEST_F(Terminal, OneWrongValueIsNotBuriedByHundredsOfRefusals) {
  const Result result = look(
      "--op sinc,exp,log,sin,cos,tan,abs,neg,sqrt,tanh,gelu --shapes 30,1..29:1 --backend "
      "\"$FAULTY\"",
      "PLANTED=sinc_all_zeros");
  EXPECT_THAT(result.out, ContainsRegex("and 299 like it\n  refused: [^\n]*\n  in 10 operators: "));
  EXPECT_THAT(result.out,
              ContainsRegex("\nfail: sinc/fp32/1, and 29 like it\n  wrong values: [^\n]*\n"
                            "  replay: [^\n]* --case sinc/fp32/1 [^\n]*\n\nFAILED"));
  EXPECT_LT(std::ranges::count(result.out, '\n'), 24) << result.out;
}

TEST_F(Terminal, TheErrorIsAShareOfItsBound) {
  const std::string cancelling = "--op lerps --shape 2^16";
  Table sound = check(cancelling).table();
  EXPECT_GT(std::stod(sound["max_ulp"].at(0)), 100);
  EXPECT_THAT(std::stod(sound["bound_pct"].at(0)), AllOf(testing::Gt(0), testing::Le(100)));
  EXPECT_THAT(look(cancelling).out,
              ContainsRegex("^verdict +case +error/bound\npass .* [0-9]+%\n"));
  Table wrong = check_planted("sinc_all_zeros", "--op sinc --shape 8").table();
  EXPECT_GT(std::stod(wrong["bound_pct"].at(0)), 100);
}

TEST_F(Terminal, TwoBackendsStandSideBySide) {
  EXPECT_THAT(
      look("--op sinc --shape 8 --backend cpu --backend mine=\"$FAULTY\"", "PLANTED=sinc_all_zeros")
          .out,
      ContainsRegex("^case +cpu +error/bound +mine +error/bound\n"
                    "sinc/fp32/8 +pass +[0-9]+% +fail +>99999%\n"));
}

TEST_F(Terminal, SkipsAreCountedByReason) {
  const Result result = look(
      "--op sinc,lerps --shapes 8,9,2^44 --dtype bf16,fp32 --contract 910 --backend \"$FAULTY\"",
      "PLANTED=refuses_bf16");
  EXPECT_THAT(result.out, ContainsRegex("\nskipped:\n +4  [^\n]+\n +4  [^\n]+\n\n"));
  EXPECT_THAT(result.out, Not(HasSubstr("never exercised")));
}

TEST_F(Terminal, OnlyAnOperatorThatWasAskedForIsNeverExercised) {
  EXPECT_THAT(look("--op sinc --shape 0").out, HasSubstr("never exercised: aclnnSinc\n"));
  EXPECT_THAT(look("--op sinc --shape 6 --set misuse=all").out, Not(HasSubstr("never exercised")));
}

TEST_F(Terminal, MarkdownKeepsTheSkipsAndTheCauseOfALongRun) {
  const Result result =
      look("--op sinc --shapes 1..110:1,2^44 --set require.max_skips=0 --format markdown");
  EXPECT_THAT(result.out, AllOf(HasSubstr("| skipped |"), HasSubstr("not listed: 110 rows"),
                                HasSubstr("- a requirement is not met")));
}

TEST_F(Terminal, NoPassIsClaimedBeyondTheEvidence) {
  const Result full = shell("ulimit -f 20; opgauge run --op sinc --shape 8 --mode check --out run");
  EXPECT_EQ(full.status, 3);
  EXPECT_THAT(full.out, EndsWith("FAILED: the reports could not be written\n"));
  EXPECT_THAT(shell("cp run/results.csv alone.csv; opgauge show alone.csv").out,
              EndsWith("only the rows were judged\n"));
}

TEST_F(Terminal, EachKnownFailureKeepsItsOwnWords) {
  write("known.yaml", "[{case: '*/8', reason: bug 123}, {case: '*/9', reason: bug 456}]");
  EXPECT_THAT(look("--op sinc --shapes 8,9 --known-failures known.yaml --backend \"$FAULTY\"",
                   "PLANTED=sinc_all_zeros")
                  .out,
              AllOf(HasSubstr("bug 123"), HasSubstr("bug 456"), EndsWith("PASSED: 2 xfail\n")));
}

TEST_F(Terminal, EverythingFitsItsWidth) {
  for (const size_t width : {80, 120}) {
    const Result result =
        shell("export COLUMNS=" + std::to_string(width) + R"( PLANTED=sinc_all_zeros
        run() { opgauge run example --force --set rounds=1 --set budget=1ms "$@"; }
        run --out one; run --out two --backend cpu --backend new="$FAULTY" --gate off
        opgauge compare one two --new-backend new
        run --out none --backend cpu --backend cpu --backend cpu --gate off
        opgauge ops; opgauge ops '*norm*' batch_norm; opgauge configs
        opgauge --help; opgauge run --help; opgauge show --help)");
    EXPECT_EQ(result.status, 0) << result.err;
    expect_to_fit(result.out, width);
  }
}

TEST_F(Terminal, TheOperatorsTakeTwoScreensOrALineEach) {
  EXPECT_LT(std::stoi(shell("COLUMNS=80 opgauge ops | wc -l").out), 80);
  EXPECT_THAT(shell("COLUMNS=80 opgauge ops").out, ContainsRegex("\nsinc +sinc\\+\n"));
  EXPECT_EQ(shell("opgauge ops | grep -c aclnn").out, "372\n");
  EXPECT_EQ(shell("opgauge ops 'no_such*'").status, 2);
}

TEST_F(Terminal, EachShippedConfigIsListedWithAWholeSentence) {
  const Result result =
      shell("opgauge configs | grep -c '[.?]$'; find \"$CONFIGS/\" -maxdepth 1 -type f | wc -l");
  EXPECT_EQ(result.out, "15\n15\n");
  EXPECT_THAT(shell("opgauge configs").out, ContainsRegex("\nsmoke +A quick check"));
}

TEST_F(Terminal, TheOlderNamesOfTwoConfigsStillWork) {
  EXPECT_EQ(shell("cmp <(opgauge list contract) <(opgauge list invalid-calls) && "
                  "cmp \"$CONFIGS\"/{acceptance,conformance}.yaml")
                .status,
            0);
}

}  // namespace
}  // namespace e2e
