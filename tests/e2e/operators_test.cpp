// These tests define operators as a user does, and start from examples/soft_clip.
#include <set>

#include "e2e/tool.h"

namespace e2e {
namespace {

using testing::Contains;
using testing::SizeIs;

class Operators : public Tool {
 protected:
  void SetUp() override {
    Tool::SetUp();
    ASSERT_EQ(shell(R"(cp "$SOURCE/examples/soft_clip/soft_clip.yaml" . &&
        ln -s "$TEST_LIB"/lib{soft_clip,soft_clip_bug,user_operators}.so .)")
                  .status,
              0);
  }

  void edit_definition(const std::string& sed_script) const {
    const std::string before = read("soft_clip.yaml");
    shell("sed -i '" + sed_script + "' soft_clip.yaml");
    ASSERT_NE(read("soft_clip.yaml"), before);
  }

  void expect_failure_on_every_contract(const std::string& arguments, const char* reason) const {
    for (const char* contract :
         {"full", "torch", "910", "a2", "a3", "310p", "310b", "950", "loosest"}) {
      const Result result = check(arguments + " --contract " + contract);
      EXPECT_EQ(result.status, 1) << contract;
      EXPECT_THAT(result.table()["verdict"], ElementsAre("fail")) << contract;
      EXPECT_THAT(result.table()["reason"], ElementsAre(HasSubstr(reason))) << contract;
    }
  }
};

TEST_F(Operators, TheExamplePassesItsWholeBattery) {
  const Result result = check("soft_clip.yaml --backend libsoft_clip.so");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  EXPECT_THAT(table["verdict"], Each("pass"));
  for (const char* part : {"/fp16/", "/scalar/", "/2x0x3/", "layout=strided", "bias.shape=9x1",
                           "out.alias=x", "data=special", "limit=1.11", "misuse=null:bias"}) {
    EXPECT_THAT(table["case_id"], Contains(HasSubstr(part)));
  }
}

TEST_F(Operators, TheExamplesBugPassesOnEverydayInputsButFailsTheBattery) {
  const std::string faulty = "soft_clip.yaml --backend libsoft_clip_bug.so ";
  EXPECT_EQ(check(faulty + "--shape 48x48 --dtype all").status, 0);
  const Result result = check(faulty + "--filter '*/48x48/*'");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.table()["reason"], Contains(HasSubstr("gave nan for 3 ")));
}

TEST_F(Operators, TheCommandsInTheExamplesReadmeWorkInAnInstalledTree) {
  if (is_sanitized()) GTEST_SKIP() << "the other tests run the example with the sanitizers";
  const Result result = shell(R"(set -e; cmake --install "$LIB/.." --prefix "$PWD/tree" >/dev/null
      export PATH=$PWD/tree/bin:$PATH PKG_CONFIG_PATH=$PWD/tree/lib/pkgconfig
      cp -r tree/share/doc/opgauge/examples/soft_clip mine; cd mine
      grep '^c++ ' README.md | bash
      $(grep '^opgauge ' README.md) --filter '*/37x29/*')");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out + result.err, HasSubstr("/mine/libsoft_clip.so"));
}

TEST_F(Operators, AFailureShrinksDumpsAndReplays) {
  const Result result = shell(
      "opgauge run soft_clip.yaml --backend libsoft_clip_bug.so --shrink --dump --out run "
      "--filter 'soft_clip/fp32/48x48/limit=3/data=uniform(-1000..1000)'");
  EXPECT_EQ(result.status, 1) << result.err;
  Table table = parse_table(read("run/results.csv"));
  ASSERT_THAT(table["verdict"], ElementsAre("fail"));

  const Result replayed = shell(table["replay"][0] + " --format csv");
  EXPECT_EQ(replayed.status, 1) << replayed.err;
  EXPECT_EQ(replayed.table()["reason"], table["reason"]);

  const std::string shrunk = table["shrunk_case"][0];
  EXPECT_THAT(shrunk, StartsWith("soft_clip/fp32/1/"));
  const std::string smallest = "--operators soft_clip.yaml --case '" + shrunk + "' --backend ";
  EXPECT_THAT(check(smallest + "libsoft_clip_bug.so").table()["verdict"], ElementsAre("fail"));
  EXPECT_THAT(check(smallest + "libsoft_clip.so").table()["verdict"], ElementsAre("pass"));

  EXPECT_THAT(shell("ls run/dumps/*").out,
              AllOf(HasSubstr("x.npy"), HasSubstr("bias.npy"), HasSubstr("golden")));
}

TEST_F(Operators, TheExampleIsTimed) {
  const Result result =
      shell("opgauge run soft_clip.yaml --backend libsoft_clip.so --shape 256 --format csv");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  ASSERT_THAT(table["verdict"], ElementsAre("pass"));
  // The call reads two fp32 tensors and writes one.
  const double bytes = std::stod(table["gbps"][0]) * std::stod(table["median_us"][0]) * 1000;
  EXPECT_NEAR(bytes, 3 * 256 * 4, 1);
}

TEST_F(Operators, TheGateTellsWhichBuildBroughtTheBug) {
  const std::string cases = "soft_clip.yaml --filter '*/fp32/48x48/limit=3/data=special' ";
  const Result broken = check(cases + "--backend libsoft_clip.so --backend libsoft_clip_bug.so");
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err,
              HasSubstr("regression: libsoft_clip_bug.so against libsoft_clip.so: 1 new failure"));
  const Result mended = check(cases + "--backend libsoft_clip_bug.so --backend libsoft_clip.so");
  EXPECT_THAT(mended.table()["verdict"], ElementsAre("fail", "pass"));
  EXPECT_THAT(mended.err, Not(HasSubstr("regression:")));
}

TEST_F(Operators, ADefinitionStandsInAConfigOrInAFileOfItsOwn) {
  const std::string sweeps =
      "sweeps:\n  - {op: soft_clip, shape: 4x8, bias.shape: 8, limit: [1, 6]}\n";
  write("both.yaml", read("soft_clip.yaml") + sweeps);
  write("sweeps.yaml", sweeps);
  for (const std::string files : {"both.yaml", "sweeps.yaml --operators soft_clip.yaml"}) {
    const Result result = check(files + " --backend libsoft_clip.so");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.table()["scalars"], ElementsAre("limit=1", "limit=6")) << files;
  }
}

TEST_F(Operators, AForgottenDefinitionIsBlamedOnTheOperatorAndNotOnItsKeys) {
  write("sweeps.yaml", "{op: soft_clip, shape: 8, limit: 6}");
  const Result result = check("sweeps.yaml --backend libsoft_clip.so");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("unknown op 'soft_clip'"));
}

TEST_F(Operators, TheBatteryFlagGivesTheCasesOfAFileOfDefinitions) {
  const Result by_flag = shell("opgauge list --operators soft_clip.yaml --op soft_clip --battery");
  EXPECT_THAT(by_flag.out, HasSubstr("soft_clip/fp16/")) << by_flag.err;
  EXPECT_EQ(by_flag.out, shell("opgauge list soft_clip.yaml").out);
}

TEST_F(Operators, OpsShowsADefinition) {
  const Result own = shell("opgauge ops soft_clip --operators soft_clip.yaml");
  EXPECT_EQ(own.status, 0) << own.err;
  EXPECT_THAT(own.out, AllOf(HasSubstr("aclnnSoftClipGetWorkspaceSize(const aclTensor* x, const "
                                       "aclTensor* bias, double limit, aclTensor* out, "),
                             HasSubstr("fp16 fp32"), HasSubstr("limit * tanh((x + bias) / limit)"),
                             HasSubstr("soft_clip.yaml")));
  EXPECT_THAT(shell("opgauge ops log1p").out, HasSubstr("log1p(self)"));
}

TEST_F(Operators, AMistakeGivesItsPlaceAndItsCause) {
  const std::string start = "operators:\n  Twice:\n";
  const std::string args = start + "    args: {x: tensor, out: output}\n";
  const std::string head = args + "    dtypes: [fp32]\n";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {start + "    args: {x: tensr, out: output}\n", "3:15: unknown kind 'tensr'"},
      {start + "    args: {x: tensor}\n", "3:5: no argument is an 'output'"},
      {start + "    args:\n      n: int8 = 300\n", "4:10: int8 cannot hold '300'"},
      {start + "    dtypes: [fp32]\n", "2:3: 'Twice' is not a known operator"},
      {args, "2:3: Twice needs 'dtypes'"},
      {args + "    dtypes: [fp32, fp15]\n", "4:20: unknown dtype 'fp15'"},
      {head + "    fromula: x\n", "5:5: unknown key 'fromula'; did you mean 'formula'?"},
      {head + "    formula: 2 * z\n", "5:18: unknown name 'z'"},
      {head + "    formula: x ^ 2\n", "5:16: bitwise_xor does not take a floating value"},
      {head + "    formula: \"2 * tanh(x, x)\"\n", "5:19: tanh takes 1 operand, not 2"},
      {head + "    formula: '2 * sqirt(x)'\n", "5:19: unknown function 'sqirt'"},
      {head + "    formula: |\n      y = 2 * x\n      out = y + z\n", "7:17: unknown name 'z'"},
      {head + "    formula: >\n      2 * x\n      + z\n", "7:9: unknown name 'z'"},
      {start + "    {args: {x: tensor, out: output}, dtypes: fp32, formula: maximum(x, z)}\n",
       "3:72: unknown name 'z'"},
  };
  for (const auto& [definition, message] : mistakes) {
    write("bad.yaml", definition);
    const Result result = check("bad.yaml");
    EXPECT_EQ(result.status, 2) << definition;
    EXPECT_THAT(result.err, HasSubstr("bad.yaml:" + message)) << definition;
  }
}

TEST_F(Operators, WithoutAFormulaTheValuesAreUnchecked) {
  edit_definition("/formula/d");
  const Result result =
      check("soft_clip.yaml --backend libsoft_clip_bug.so --shape 8 --data special");
  EXPECT_THAT(result.table()["verdict"], ElementsAre("unchecked")) << result.err;
  EXPECT_THAT(result.table()["reason"], ElementsAre(HasSubstr("no formula")));
}

TEST_F(Operators, ADeclaredOperatorThatTheLibraryLacksFails) {
  expect_failure_on_every_contract("soft_clip.yaml --backend cpu --shape 8", "lacks aclnnSoftClip");
}

TEST_F(Operators, ADeclaredDtypeThatTheLibraryRefusesFails) {
  edit_definition("s/fp16/bf16/");
  expect_failure_on_every_contract(
      "soft_clip.yaml --backend libsoft_clip.so --shape 8 --dtype bf16",
      "aclnnSoftClipGetWorkspaceSize returned 161002");
}

TEST_F(Operators, ASincOfTwoDtypesPassesOnceItIsNarrowed) {
  write("narrow.yaml", "operators:\n  Sinc: {dtypes: [fp16, fp32]}\n");
  for (const std::string cases : {"conformance --filter 'sinc/*/48x48' --filter 'sinc/*/5x37/*'",
                                  "--op sinc --battery --filter '*/37x29*' --filter '*/2x3/*'"}) {
    const std::string arguments = cases + " --backend libuser_operators.so";
    const Result narrowed = check(arguments + " --operators narrow.yaml");
    EXPECT_EQ(narrowed.status, 0) << narrowed.err;
    EXPECT_THAT(narrowed.table()["verdict"], Each("pass"));
    EXPECT_THAT(narrowed.table()["dtype"], AllOf(Contains("fp16"), Contains("fp32")));
  }
  const Result whole = check("narrow.yaml --backend libuser_operators.so");
  EXPECT_EQ(whole.status, 0) << whole.err;
}

TEST_F(Operators, ASincOfTwoDtypesFailsUnlessItIsNarrowed) {
  for (const std::string cases : {"conformance --filter 'sinc/bf16/48x48'",
                                  "--op sinc --battery --filter 'sinc/bf16/37x29'"}) {
    const Result result = check(cases + " --backend libuser_operators.so");
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(result.table()["reason"], ElementsAre(StartsWith("refused: ")));
  }
}

TEST_F(Operators, AllTakesWhatTheBackendHasAndCountsTheRest) {
  const Result result = check("--op all --shape 8 --backend cpu");
  EXPECT_EQ(result.status, 0) << result.err;
  const std::vector<std::string> ops = result.table()["op"];
  EXPECT_THAT(std::set(ops.begin(), ops.end()), SizeIs(32));
  const int defined =
      std::stoi(shell("opgauge ops | grep -ow 'aclnn[A-Za-z0-9]*' | sort -u | wc -l").out);
  EXPECT_THAT(result.err, HasSubstr(std::to_string(defined - 32) + " operators left out"));
}

TEST_F(Operators, ANamedOperatorThatTheBackendLacksFailsAndSaysWhoHasIt) {
  const Result result = check("--op exp,sinc --shape 8 --backend cpu");
  EXPECT_EQ(result.status, 1) << result.err;
  Table table = result.table();
  ASSERT_THAT(table["verdict"], ElementsAre("fail", "pass"));
  EXPECT_THAT(table["reason"][0], AllOf(HasSubstr("lacks aclnnExp"), HasSubstr("torch")));
}

TEST_F(Operators, AChangedDefinitionStopsAResumeButACommentDoesNot) {
  const std::string run =
      "opgauge run soft_clip.yaml --backend libsoft_clip.so --shape 8 --mode check --out run";
  ASSERT_EQ(shell(run).status, 0);
  edit_definition("1i # This comment is new.");
  const Result same = shell(run + " --resume");
  EXPECT_EQ(same.status, 0) << same.err;
  edit_definition("s/x + bias/x - bias/");
  const Result changed = shell(run + " --resume");
  EXPECT_EQ(changed.status, 2);
  EXPECT_THAT(changed.err, HasSubstr("different definitions of aclnnSoftClip"));
}

// The 64-bit defaults change their last two digits if they pass through a double.
constexpr const char* kEveryKindDefinition = R"(operators:
  EveryKind:
    args:
      x: tensor
      y: tensor
      bias: optional tensor
      negate: bool = false
      tiny: int8 = -3
      gain: float = 0.5
      small: int32 = -70005
      alpha: scalar = 2
      large: int64 = 9007199254740993
      shift: double = 0.25
      huge: uint64 = 18446744073709551615
      beta: optional scalar = 7
      rule: string = once
      type: dtype = fp16
      total: inout
      out: output
      copy: output
    dtypes: {x: [fp16, fp32], copy: [fp16, fp32]}
    promotes: true
    formula: |
      terms = x * gain + y * alpha + (0 if bias is None else bias)
      scaled = where(negate, -terms, terms) * where(rule == 'twice', 2, 1)
      integers = tiny + fmod(small, 100) + large % 100 + huge % 100
      out = scaled + (0 if beta is None else beta) + shift + integers
      total = total + x
      copy = x
)";

TEST_F(Operators, EveryKindOfArgumentReachesTheLibraryAndTheFormula) {
  std::string config = std::string(kEveryKindDefinition) + R"(op: every_kind
shape: 3x5
data: constant(1.5)
copy.dtype: fp16
sweeps:
)";
  const std::vector<std::string> changes = {"negate: false",
                                            "negate: true",
                                            "tiny: -128",
                                            "gain: 0.1",
                                            "small: -2^31",
                                            "alpha: -0.3",
                                            "large: 2^63-1",
                                            "shift: 0.001",
                                            "huge: 2^63+1",
                                            "beta: 11.5",
                                            "beta: none",
                                            "bias: none",
                                            "rule: twice",
                                            "y.data: constant(4)",
                                            "total.data: constant(4)",
                                            "type: fp32, copy.dtype: fp32"};
  for (const std::string& change : changes) config += "  - {" + change + "}\n";
  write("every.yaml", config);
  const Result result = check("every.yaml --backend libuser_operators.so");
  EXPECT_EQ(result.status, 0) << result.err;
  Table table = result.table();
  EXPECT_THAT(table["verdict"], Each("pass"));
  // A value that reached neither side would pass, but would repeat the first case's outputs.
  EXPECT_THAT(std::set(table["digest"].begin(), table["digest"].end()), SizeIs(changes.size()));
}

TEST_F(Operators, TensorsOfTwoDtypesArePromoted) {
  write("every.yaml", kEveryKindDefinition);
  const Result result = check(
      "every.yaml --backend libuser_operators.so --shape 3x5 --dtype fp16 --set y.dtype=fp16,fp32");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "pass"));
}

TEST_F(Operators, EachOutputIsJudgedByItsOwnLineOfTheFormula) {
  for (const std::string output : {"out", "total", "copy"}) {
    std::string definition = kEveryKindDefinition;
    const std::string assignment = " " + output + " = ";
    write("every.yaml", definition.insert(definition.find(assignment) + assignment.size(), "1 + "));
    const Result result = check("every.yaml --backend libuser_operators.so --shape 8 --dtype fp16");
    EXPECT_THAT(result.table()["reason"], ElementsAre(StartsWith("wrong values: in " + output)));
  }
}

}  // namespace
}  // namespace e2e
