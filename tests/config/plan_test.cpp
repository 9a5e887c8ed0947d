#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/text.h"
#include "config/plan_of.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Sweep, IsTheProductOfItsAxes) {
  EXPECT_THAT(ids_of("{weight: [0, 1], op: aclnnLerps, shapes: [0x4, [2, 3]], dtype: half}"),
              ElementsAre("lerps/fp16/0x4/weight=0", "lerps/fp16/0x4/weight=1",
                          "lerps/fp16/2x3/weight=0", "lerps/fp16/2x3/weight=1"));
}

TEST(Sweep, ShapeIsOneAndShapesAreSeveral) {
  EXPECT_THAT(ids_of("{op: sinc, shape: [4, 2]}"), ElementsAre("sinc/fp32/4x2"));
  EXPECT_THAT(ids_of("{op: sinc, shapes: [4, 2]}"), ElementsAre("sinc/fp32/4", "sinc/fp32/2"));
  EXPECT_THAT(ids_of("{op: sinc, shape: []}"), ElementsAre("sinc/fp32/scalar"));
}

TEST(Sweep, MendsWhatYamlSplitsAtAComma) {
  const auto expected = ElementsAre("sinc/fp32/8/data=uniform(-1..2)");
  EXPECT_THAT(ids_of("{op: sinc, shape: 8, data: [uniform(-1, 2)]}"), expected);
  EXPECT_THAT(ids_of("{op: sinc, data: uniform(-1, 2), shape: 8}"), expected);
  EXPECT_THAT(ids_of("{op: sinc, layout: strides(9, 3, 1), shape: (2, 2, 2)}"),
              ElementsAre("sinc/fp32/2x2x2/layout=strides(9:3:1)"));
}

TEST(Sweep, TakesDefaultsAnchorsAndMergeKeys) {
  const Plan plan = plan_of(
      "seed: 7\nx-base: &b {op: sinc, shape: 8}\nsweeps:\n- <<: *b\n"
      "- {<<: *b, shape: 9, seed: 8}\n- {<<: *b}");
  ASSERT_EQ(plan.cases.size(), 2);
  EXPECT_EQ(plan.cases[0].settings->seed, 7);
  EXPECT_EQ(plan.cases[1].id, "sinc/fp32/9");
  EXPECT_EQ(plan.cases[1].settings->seed, 8);
}

TEST(Sweep, TheNearerOfShapeAndStepsDecides) {
  const std::string tail = "/start=-3/end=4/base=10";
  EXPECT_THAT(ids_of("shape: 8\nsweeps:\n- {op: [logspace, sinc], steps: 5}"),
              ElementsAre("logspace/fp32/5" + tail, "sinc/fp32/8"));
  EXPECT_THAT(ids_of("steps: 5\nsweeps:\n- {op: logspace, shape: 2x4}"),
              ElementsAre("logspace/fp32/2x4" + tail));
  EXPECT_THAT(ids_of("{op: logspace, shape: 8}", "a.yaml", with_flag("steps", "3")),
              ElementsAre("logspace/fp32/3" + tail));
  EXPECT_THAT(error_of("{op: logspace, shape: 8, steps: 5}"), HasSubstr("does not hold 5 steps"));
}

TEST(Sweep, LimitsAreCheckedBeforeAnySweepIsExpanded) {
  // Expanding the first sweep would give another error.
  const std::string first = "- {op: lerps, shape: 8, dtype: int8}\n";
  EXPECT_THAT(error_of(first + "- {op: all, shapes: 1..99999:1, data: bits(0..9)}"),
              HasSubstr(":2: this sweep takes the run past 10000000"));
  EXPECT_THAT(error_of(first + "- {op: sinc, shape: 2^30x2^30}"), HasSubstr("over 2^56 elements"));
  EXPECT_THAT(error_of(std::string(100'000, '[')), HasSubstr("nested over 16 levels"));
  EXPECT_THAT(error_of("op,shape\nsinc,8" + std::string(20'000, ','), "a.csv"),
              HasSubstr(":2: the row is over the limit"));
}

TEST(Sweep, ANoBreakSpaceIsASpace) {
  EXPECT_THAT(ids_of("op:\u00A0sinc\nshape: 8"), ElementsAre("sinc/fp32/8"));
}

TEST(Sweep, LeavesOutAndCountsWhatAnOpLacks) {
  const Plan plan = plan_of("{op: [lerps, sinc], dtype: [fp32, int8], shape: 8, weight: 1}");
  EXPECT_EQ(plan.cases.size(), 3);
  EXPECT_EQ(plan.left_out, 1);
  EXPECT_THAT(plan.left_out_notes,
              ElementsAre(HasSubstr(":1: 1 left out: lerps: self cannot be int8")));
}

TEST(Sweep, CommasThatCanMeanOnlyOneThingAreRead) {
  EXPECT_THAT(ids_of("{op: sinc, shape: [128,256]}"), ElementsAre("sinc/fp32/128x256"));
  EXPECT_THAT(ids_of("op;shape;weight\nlerps;8;0,25, 0,5", "sweep.csv"),
              ElementsAre("lerps/fp32/8/weight=0.25", "lerps/fp32/8/weight=0.5"));
}

TEST(Sweep, AScalarGetsATypeThatHoldsIt) {
  const auto dtype = [](const char* id) { return name_of(case_from_id(id)["other"].dtype); };
  EXPECT_EQ(dtype("le_scalar/uint8/8/other=3"), "uint8");
  EXPECT_EQ(dtype("le_scalar/uint8/8/other=300"), "int64");
  EXPECT_EQ(dtype("le_scalar/uint8/8/other=0.5"), "fp32");
}

TEST(Sweep, TolerancesMayBeGivenByOpAndDtype) {
  const Plan plan = plan_of(
      "{op: [sinc, lerps], dtype: [fp16, fp32], shape: 8, tolerance: "
      "[strict, torch, fp16=ulp(3), sinc/fp32=rtol(1e+2)+atol(0.5)]}");
  std::vector<std::string> deciding;
  for (const PlannedCase& planned : plan.cases) {
    deciding.push_back(format_tolerance(planned.settings->tolerances.at(0)));
    EXPECT_EQ(format_tolerance(planned.settings->tolerances.at(1)), "torch");
  }
  EXPECT_THAT(deciding, ElementsAre("ulp(3)", "rtol(100)+atol(0.5)", "ulp(3)", "strict"));
}

TEST(Sweep, StatedRoundsAreExactUnlessAPrecisionIsStatedToo) {
  const auto precision_with = [](const std::string& keys) {
    return plan_of("{op: sinc, shape: 8" + keys + "}").cases.at(0).settings->precision;
  };
  EXPECT_EQ(precision_with(""), 0.04);
  EXPECT_EQ(precision_with(", rounds: 10"), HUGE_VAL);
  EXPECT_EQ(precision_with(", precision: 2%, rounds: 10"), 0.02);
  EXPECT_THAT(error_of("{op: sinc, shape: 8, precision: 0.02}"), HasSubstr("with the % sign"));
}

TEST(Sweep, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"op: sinc\nshpae: 8", ":2: unknown key 'shpae'; did you mean 'shape'?"},
      {"sweps:\n- op: sinc",
       ":1: unknown key 'sweps' (known: sweeps, known_failures); did you mean 'sweeps'?"},
      {"shape: 8\nop:\n- sinc\n- lreps", ":4: unknown op 'lreps'; did you mean 'lerps'?"},
      {"op: sinc\nshape: 8\ndtype: fp61", ":3: unknown dtype 'fp61'; did you mean 'fp16'?"},
      {"op: sinc\nshape: 4y2", ":2: malformed shape '4y2'"},
      {"op: sinc\nshape: [4x2, 8x8]", "several shapes, which go under 'shapes'"},
      {"op: sinc\nshape: 8\nshape: 9", ":3: 'shape' is given twice"},
      {"op: sinc\nshape: 8\nshapes: [9]", ":3: 'shape' is given twice"},
      {"op: sinc\nshape: 8\ndtype:", ":3: 'dtype' has no value"},
      {"op: sinc\nshape: 8\nweight: 1", ":3: 'weight' does not apply to sinc"},
      {"op: sinc\nshape: 8\nseed: [1, 2]", ":3: 'seed' takes one value"},
      {"op: sinc\nshape: 8\nrequire: {memory: 5}", ":3: '5' is not a size with its unit"},
      {"op: sinc\nshape: 8\nmisuse: nul:self", "no misuse has such a name"},
      {"op: sinc", ":1: this sweep yields no case; sinc needs a 'shape'"},
      {"op: lerps\nshape: 8\ndtype: int8",
       ":1: this sweep yields no case; lerps: self cannot be int8"},
      {"op: lerps\nshape: 8\nend.shape: 3", "8 and 3 do not broadcast"},
      {"op: inplace_sinc\nshape: 8\nlayout: strides(0)", "must not overlap"},
      {"- {op: sinc, shape: 8}\n- {op: sinc, shape: 8, seed: 2}",
       ":2: sinc/fp32/8 is also in an earlier sweep, with another seed"},
      {"op: sinc\nshape: 65,536", ":2: '65,536' under 'shape' may be one number or several"},
      {"op: sinc\nshapes: [65,536, 262,144]", "may be one number or several"},
      {"op: lerps\nshape: 8\nweight: 0,3", ":3: '0,3' under 'weight' may be one number or several"},
      {"sweeps: []\nSweeps: []", ":2: 'sweeps' is given twice"},
      {"op: sinc\nshape: 8\ntolerance: [rtol(1e-3), atol(1e-5)]", "write rtol(X)+atol(Y)"},
      {"op: sinc\nshape: 8\nbackend: cuda", "use the flag --backend"},
      {"op: all\nshapes: 1..99999:1\ndtype: all\nout.dtype: all\ndata: bits(0..99)",
       "past 10000000"},
      {"op: [sinc", "not valid YAML"},
      {"op: sinc\nshapes: &a [*a]", "nested"},
      {"# nothing", ":1: the file holds no sweep"}};
  for (const auto& [text, message] : table) EXPECT_THAT(error_of(text), HasSubstr(message)) << text;
}

TEST(Sweep, AliasesCannotBlowUp) {
  std::string text = "x-0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int i = 1; i < 12; ++i) {
    const std::vector<std::string> items(8, "*a" + std::to_string(i - 1));
    text += "x-" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + join(items, ",") + "]\n";
  }
  EXPECT_THAT(error_of(text + "op: sinc\nshapes: *a11"), HasSubstr("aliases expanded"));
}

TEST(CsvConfig, ReadsTheSameHoweverItWasSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("op\tshape\tweight\r\nlerps\t4x2\t0.5\r\n")) utf16 += {c, '\0'};
  for (const std::string& text : std::vector<std::string>{
           "op,shape,weight\nlerps,4x2,0.5\n", "op,shape\u3000,weight\nｌｅｒｐｓ,４ｘ２,０．５\n",
           "\xEF\xBB\xBF Weight ;SHAPE;Op;;\r\n;;;;\r\n0,5;[4, 2];Lerps;;",
           "My \"cases\n\nop,shape,weight\nlerps,\"（4，2）\",5.00E-01\n",
           "\xB2\xE2\xCA\xD4\nop,shape,weight\nlerps,4x2,0.5\n",
           ",op,shape,weight,Remarks\n0,['lerps'],2**2x2.0,0.5,\"any, text\"\n", utf16}) {
    EXPECT_THAT(ids_of(text, "sweep.csv"), ElementsAre("lerps/fp32/4x2/weight=0.5")) << text;
  }
}

TEST(CsvConfig, ANameMayStartWithTheMarkOfAComment) {
  EXPECT_THAT(
      ids_of("# first\nname,op,shape,dtype\n#1 small,sinc,1\n#big,sinc,2,fp16\n# off,sinc,3,\n"
             "#slow ones, for later\n#,,,\n\"# quoted\",sinc,4",
             "a.csv"),
      ElementsAre("sinc/fp32/1", "sinc/fp16/2", "sinc/fp32/4"));
  EXPECT_THAT(error_of("name,op,shape\n#1,snic,8\nb,sinc,8", "a.csv"), HasSubstr(":2: unknown op"));
  EXPECT_THAT(ids_of("op,shape\n#sinc,1\nsinc,2", "a.csv"), ElementsAre("sinc/fp32/2"));
}

TEST(Config, IsNotTakenForAVendorsFile) {
  for (const char* text : {"inputs: 3\nop: sinc\nshape: 8", "- {op: sinc, shape: 8, inputs: [a]}",
                           "inputs: [a]\nshape: 8"}) {
    EXPECT_THAT(error_of(text), HasSubstr(":1: unknown key 'inputs'")) << text;
  }
  EXPECT_THAT(error_of("aclnn_name: Sinc\nsweeps: []"), HasSubstr("unknown key 'aclnn_name'"));
  EXPECT_THAT(ids_of("op,shape,note,remark\nsinc,8,op_name,input_shapes", "a.csv"),
              ElementsAre("sinc/fp32/8"));
}

TEST(CsvConfig, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"op,shape,dtpye\nsinc,8,", ":1: unknown key 'dtpye'; did you mean 'dtype'?"},
      {"opp,shape\nsinc,8", ":1: unknown key 'opp'"},
      {"op,shape,shape\nsinc,8,9", ":1: 'shape' is given twice"},
      {"op,shape\n\nsinc,4,2", ":3: '2' stands in column 3, which has no header"},
      {"op,shape,weight\nlerps,8,\"0,5\"", ":2: '0,5' under 'weight' may be one number or several"},
      {"op,shape\nsinc,\"65,536\"", ":2: '65,536' under 'shape' may be one number or several"},
      {"op,shapes\nsinc,\"2x65,536\"", "may be one number or several"},
      {"op,shape,weight\nlerps,8,(0.5)", ":2: '(0.5)' under 'weight' may be a negative number"},
      {"op,shape\nsinc,\"8", ":2: a quoted cell is never closed"},
      {"op,shape,weight\nlerps,8,1\nsinc,8,\nlerps,9,1\nsinc,9,1",
       ":5: 'weight' does not apply to sinc"},
      {"op,shapes,data\nsinc,8\nsinc,1..1000:1,bits(0..9998)\nsinc,1..998:1\nsinc,9\nsinc,10",
       ":6: this sweep takes the run past"},
      {"sinc,8\nop,shape\nlerps,8", ":1: this row stands above the header"},
      {"op,shape\n", "the file holds no sweep"}};
  for (const auto& [text, message] : table) {
    EXPECT_THAT(error_of(text, "sweep.csv"), HasSubstr(message)) << text;
  }
}

RC_GTEST_PROP(CaseId, DescribesItsCaseCompletely, ()) {
  const auto one_of = [](const char* texts) { return *rc::gen::elementOf(split(texts, " ")); };
  Sweep sweep({"test"});
  const auto add = [&](const char* key, const std::string& text) {
    sweep.add(make_axis(shipped_keys().parse(key), text, {}));
  };
  add("op", "all");
  for (const char* key : {"dtype", "other.dtype"}) {
    add(key, name_of(*rc::gen::elementOf(all_dtypes())) + ", fp32");
  }
  add("shape", one_of("scalar 0x3 2x3 1x3"));
  add("other.shape", one_of("scalar 1 3"));
  add("layout", one_of("transposed offset strides(9,2)+1") + ", contiguous");
  add("data", one_of("normal(1e-9,0.1) bits(3) ties(2^53+1) uniform(-inf..inf)"));
  for (const char* key : {"weight", "other", "base"}) add(key, one_of("-0 0.1 1e300 2^63"));
  expand(sweep, select_ops(sweep, shipped_ops()).ops, [](const Case& test_case) {
    const Case again = case_from_id(test_case.id);
    RC_ASSERT(again.id == test_case.id);
    for (size_t i = 0; i < test_case.operands.size(); ++i) {
      const Operand& a = test_case.operands[i];
      const Operand& b = again.operands[i];
      RC_ASSERT((a.dtype == b.dtype && a.shape == b.shape && a.layout == b.layout));
      RC_ASSERT((a.value == b.value && a.data.form == b.data.form && a.data.first == b.data.first));
    }
  });
}

RC_GTEST_PROP(Config, AnyTextGivesCasesOrAnInputError, ()) {
  const auto piece =
      rc::gen::elementOf(split("1 0 x 2^ .. : , ( ) - + e nan strides normal bits", " "));
  const std::string value =
      join(*rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(piece)), "");
  const auto* key = *rc::gen::element<const char*>("shapes", "other.shape", "layout", "data",
                                                   "weight", "tolerance");
  const std::string text =
      std::string("shape: 2\nsweeps:\n- op: lerps\n  ") + key + ": '" + value + "'";
  const std::string error = error_of(text);
  RC_ASSERT((error == "no error" || error.find("sweep.yaml:") != std::string::npos));
}

}  // namespace
}  // namespace opgauge
