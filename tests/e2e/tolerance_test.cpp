// These tests show what the default tolerance refuses, what contracts grant beyond it, and how a
// row shows that.
#include "e2e/tool.h"

namespace e2e {
namespace {

class Tolerances : public Tool {
 protected:
  // The text reads "pass native".
  std::string verdict_and_grade(const std::string& behaviour, const std::string& arguments) const {
    Table table = check_planted(behaviour, arguments).table();
    return table["verdict"].at(0) + " " + table["grade"].at(0);
  }
};

TEST_F(Tolerances, PrecisionLostIn16BitsFailsInEveryFamily) {
  const std::string sweep = "--op sinc,lerps,lerp,logspace,linspace --shape 4096 --dtype ";
  const std::vector<std::pair<const char*, const char*>> faults = {
      {"truncates", "fp16,bf16"}, {"slightly_high", "fp16,bf16"}, {"rounds_through_bf16", "fp16"}};
  for (const auto& [fault, dtypes] : faults) {
    for (const char* options : {"", " --tolerance strict", " --contract loosest"}) {
      const Result result = check_planted(fault, sweep + dtypes + options);
      EXPECT_EQ(result.status, 1) << fault << options;
      EXPECT_THAT(result.table()["reason"], Each(StartsWith("wrong values"))) << fault << options;
    }
  }
  const Result twin = check_planted("rounds_to_nearest", sweep + "fp16,bf16");
  EXPECT_EQ(twin.status, 0);
  EXPECT_THAT(twin.table()["verdict"], Each("pass"));
}

TEST_F(Tolerances, AComplexResultMustBeRoundedToANarrowerOutput) {
  const std::string arguments = "--case sinc/complex128/4096/out.dtype=complex64";
  EXPECT_EQ(verdict_and_grade("truncates_to_complex64", arguments), "fail native");
  EXPECT_EQ(verdict_and_grade("", arguments), "pass strict");
  EXPECT_EQ(check_planted("textbook", arguments).status, 0);
}

TEST_F(Tolerances, TheGradeIsTheSameWhateverToleranceDecides) {
  for (const std::string tolerance : {"strict", "formula", "native", "vendor-v2"}) {
    const std::string flags = "--tolerance " + tolerance + " --case ";
    const auto grade = [&](const char* behaviour, const std::string& id) {
      return check_planted(behaviour, flags + id).table()["grade"];
    };
    EXPECT_THAT(grade("", "sinc/fp16/9999"), ElementsAre("strict")) << tolerance;
    EXPECT_THAT(grade("textbook", "sinc/fp32/9999"), ElementsAre("formula")) << tolerance;
    EXPECT_THAT(grade("textbook", "sinc/fp16/9999"), ElementsAre("native")) << tolerance;
    EXPECT_THAT(grade("truncates", "sinc/fp16/9999"), ElementsAre("native")) << tolerance;
    EXPECT_THAT(grade("sinc_all_zeros", "sinc/fp16/9999"), ElementsAre("")) << tolerance;
    EXPECT_THAT(grade("", "sinc/fp16/0"), ElementsAre("")) << tolerance;
  }
}

TEST_F(Tolerances, AGrantHoldsOnlyWhereFormulaDecides) {
  const std::string sweep = "--case sinc/fp16/9999 --contract a2";
  EXPECT_THAT(check_planted("textbook", sweep).table()["reason"],
              ElementsAre("the contract grants native"));
  EXPECT_THAT(check_planted("", sweep).table()["reason"], ElementsAre(""));
  EXPECT_EQ(verdict_and_grade("textbook", sweep + " --tolerance strict"), "fail native");
  EXPECT_EQ(verdict_and_grade("sinc_all_zeros", sweep), "fail ");
}

TEST_F(Tolerances, AHabitPassesOnlyOnTheProductsThatHaveIt) {
  struct ProductHabit {
    const char* behaviour;
    std::string id;
    std::vector<const char*> granted;
    std::vector<const char*> refused;
  };
  const std::vector<ProductHabit> habits = {
      {"textbook", "sinc/bf16/9999", {"a2", "a3", "910"}, {"950", "torch", "full", "loosest"}},
      {"textbook", "lerps/fp16/9999", {"a2", "910"}, {"950", "torch", "full"}},
      {"textbook", "logspace/fp16/9999", {"a2", "950", "torch"}, {"full", "loosest"}},
      {"textbook", "linspace/fp16/9999", {"a2", "310p", "torch"}, {"950", "full"}},
      {"textbook", "linspace/int64/99/end=2^40+1", {"a2", "950"}, {"full"}},
      {"linspace_doubles", "linspace/fp32/99999/start=1024/end=1100", {"a2", "a3"}, {"950", "910"}},
      {"sine_ends_at_1e7", "sinc/fp32/9999/data=bits", {"a2", "a3"}, {"950", "910", "full"}}};
  for (const auto& [behaviour, id, granted, refused] : habits) {
    const std::string sweep = "--case " + id + " --contract ";
    for (const char* contract : granted) {
      EXPECT_EQ(verdict_and_grade(behaviour, sweep + contract), "pass native") << id << contract;
    }
    for (const char* contract : refused) {
      EXPECT_THAT(verdict_and_grade(behaviour, sweep + contract), StartsWith("fail"))
          << id << contract;
    }
  }
}

TEST_F(Tolerances, ACaseWithMostElementsUnjudgedIsUnchecked) {
  const std::string sweep =
      "--case 'lerps/fp16/4096/data=uniform(31000..65504)/end.data=uniform(-65504..-31000)'";
  EXPECT_EQ(verdict_and_grade("", sweep), "pass strict");
  EXPECT_EQ(verdict_and_grade("textbook", sweep), "fail ");

  Table table = check_planted("textbook", sweep + " --tolerance native").table();
  EXPECT_THAT(table["verdict"], ElementsAre("unchecked"));
  EXPECT_THAT(table["reason"], ElementsAre("unjudged: " + table["unjudged"].at(0) +
                                           " of 4096 elements have no bound"));

  // An A2 may overflow here, which gives no finite number.
  EXPECT_EQ(verdict_and_grade("textbook", sweep + " --contract a2"), "unchecked ");
  EXPECT_EQ(verdict_and_grade("lerp_overflows_to_zero", sweep + " --contract a2"), "fail ");
}

TEST_F(Tolerances, AGrantThatJudgesLittleExcusesNothing) {
  const std::string sweep = "--case logspace/bf16/999/start=-9000/end=9000/base=10 --contract a2";
  EXPECT_EQ(verdict_and_grade("", sweep), "pass strict");
  EXPECT_EQ(verdict_and_grade("logspace_negated", sweep), "fail ");
}

TEST_F(Tolerances, LtScalarMayTakeAComplexScalarOnlyOnAscend) {
  const std::string sweep = "\"$CONFIGS/invalid-calls.yaml\" --filter '*lt_scalar*' --contract ";
  EXPECT_EQ(check_planted("takes_a_complex_scalar", sweep + "a2").status, 0);
  EXPECT_THAT(check_planted("takes_a_complex_scalar", sweep + "torch").table()["verdict"],
              testing::Contains("fail").Times(8));
}

TEST_F(Tolerances, TheNewerProductsMayNotRefuseWhatTheirPagesList) {
  const std::string sweep = "--op lerps,le_scalar,sinc --shape 8 --dtype bf16 --contract ";
  for (const char* contract : {"a3", "950"}) {
    EXPECT_THAT(check_planted("refuses_bf16", sweep + contract).table()["verdict"],
                ElementsAre("fail", "fail", "fail"));
  }
  EXPECT_THAT(check_planted("refuses_bf16", sweep + "310b").table()["reason"],
              Each(StartsWith("the operator is not listed")));
}

}  // namespace
}  // namespace e2e
