// These tests start from a header or a custom package, as the author of an operator does.
#include <fmt/format.h>

#include "e2e/tool.h"

namespace e2e {
namespace {

using testing::SizeIs;
using testing::UnorderedElementsAre;

std::string phase_one(const std::string& name, const std::string& parameters) {
  return fmt::format(
      "ACLNN_API aclnnStatus aclnn{}GetWorkspaceSize({}, uint64_t* workspaceSize,\n"
      "    aclOpExecutor** executor);\n",
      name, parameters);
}

constexpr const char* kGeneratedHeader = R"(#ifndef ACLNN_SOFT_CLIP_H_
#define ACLNN_SOFT_CLIP_H_
#include "aclnn/acl_meta.h"
#ifdef __cplusplus
extern "C" {
#endif
/* function: aclnnSoftClipGetWorkspaceSize(x)
 * biasOptional : optional
 */
__attribute__((visibility("default")))
aclnnStatus aclnnSoftClipGetWorkspaceSize(
    const aclTensor *x,
    const aclTensor *biasOptional,
    double clipLimit,
    const aclTensor *out,
    uint64_t *workspaceSize,
    aclOpExecutor **executor);
__attribute__((visibility("default")))
aclnnStatus aclnnSoftClip(void *workspace, uint64_t size, aclOpExecutor *executor, aclrtStream s);
#ifdef __cplusplus
}
#endif
#endif
)";

constexpr const char* kSoftClipInfo = R"({"SoftClip": {
  "input0": {"name": "x", "dtype": "float16,float16,float32,bfloat16,float8_e5m2,float16"},
  "input1": {"name": "bias", "dtype": "float16,float32,float32,float32,float16,float16",
             "paramType": "optional"},
  "output0": {"name": "y", "dtype": "float16,float16,float32,bfloat16,float16,float16"},
  "attr": {"list": "clip_limit"},
  "attr_clip_limit": {"type": "float", "paramType": "optional", "defaultValue": "3"},
  "opInterface": {"value": "soft_clip_kernel"}}})";

class Init : public Tool {
 protected:
  // Whatever is written must load.
  std::string config_of(const std::string& arguments) const {
    const Result result = shell("opgauge init " + arguments +
                                " >made.yaml && opgauge list made.yaml && opgauge ops made.yaml");
    EXPECT_EQ(result.status, 0) << result.err;
    return read("made.yaml");
  }

  std::string config_of_header(const std::string& text, const std::string& info = "") const {
    write("op.h", text);
    write("info.json", info);
    return config_of(info.empty() ? "op.h" : "op.h --op-info info.json");
  }

  // This gives the arguments of the last config, without comments.
  std::string arguments() const {
    return shell(R"(sed -n 's/ *#.*//; s/^      //p' made.yaml | paste -sd, | tr -d '\n')").out;
  }

  std::string arguments_of(const std::string& name, const std::string& parameters) const {
    config_of_header(phase_one(name, parameters));
    return arguments();
  }

  std::vector<std::string> case_ids() const {
    return shell("opgauge list made.yaml --format csv").table()["case_id"];
  }

  std::string refusal_of(const std::string& header, const std::string& flags = "") const {
    write("op.h", header);
    const Result result = shell("opgauge init op.h " + flags);
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.out, "");
    return result.err;
  }

  void make_package() const {
    shell("mkdir -p p/op_api/include/aclnnop p/op_impl/ai_core/tbe/config/ascend{310p,910b}");
    write("p/op_api/include/aclnn_soft_clip.h", kGeneratedHeader);
    write("p/op_api/include/aclnnop/aclnn_twice.h",
          phase_one("Twice", "const aclTensor* x, const aclTensor* out"));
    write("p/op_impl/ai_core/tbe/config/ascend910b/aic-ascend910b-ops-info.json", kSoftClipInfo);
    write("p/op_impl/ai_core/tbe/config/ascend310p/aic-ascend310p-ops-info.json",
          R"({"SoftClip": {"input0": {"name": "x", "dtype": "int8"}},
              "Twice": {"input0": {"name": "x", "dtype": "int32"},
                        "output0": {"name": "y", "dtype": "int64"}}})");
  }
};

TEST_F(Init, TheConfigRunsAndPassesOnceTheFormulaIsFilledIn) {
  const std::string config = config_of(R"("$SOURCE/examples/soft_clip/soft_clip.cpp")");
  EXPECT_THAT(config, AllOf(HasSubstr("limit: double = 1  # guessed: the default"),
                            HasSubstr("out: output  # guessed: written"),
                            HasSubstr("dtypes: [fp16, fp32]  # guessed: no op-info"),
                            HasSubstr("shape: 8x256  # guessed"),
                            HasSubstr("# def reference(x, bias, limit): return out")));
  const std::string run = R"(made.yaml --backend "$TEST_LIB/libsoft_clip.so")";
  EXPECT_THAT(check(run).table()["verdict"], ElementsAre("unchecked", "unchecked"));
  EXPECT_EQ(shell("sed 's/# shapes:/shapes:/' made.yaml | opgauge list -").status, 0);
  shell(R"(sed -i 's|# formula: ...|formula: limit * tanh((x + bias) / limit)|' made.yaml)");
  EXPECT_THAT(check(run).table()["verdict"], ElementsAre("pass", "pass"));
}

TEST_F(Init, TheSweepsCoverExactlyTheListedCombinations) {
  const std::string config = config_of_header(kGeneratedHeader, kSoftClipInfo);
  EXPECT_EQ(arguments(),
            "x: tensor,biasOptional: optional tensor,clipLimit: double = 3,out: output");
  EXPECT_THAT(config, AllOf(HasSubstr("out: output\n"), HasSubstr("kernels: soft_clip_kernel\n"),
                            HasSubstr("left out: 'float8_e5m2'")));
  EXPECT_THAT(
      case_ids(),
      UnorderedElementsAre("soft_clip/fp16/8x256/clipLimit=3",
                           "soft_clip/fp16/8x256/biasOptional.dtype=fp32/clipLimit=3",
                           "soft_clip/bf16/8x256/clipLimit=3", "soft_clip/fp32/8x256/clipLimit=3",
                           "soft_clip/fp16/8x256/biasOptional=none/clipLimit=3"));
}

TEST_F(Init, ItReadsTheDefinitionForMsopgenAndEveryKindOfDefault) {
  config_of_header(
      phase_one(
          "Step",
          "aclTensor* xRef, const aclTensorList* lastOut, bool on, int64_t n, char* "
          "howOptional, const aclIntArray* axes, const aclBoolArray* mask, const aclIntArray* "
          "pads, char* padOptional, aclDataType to, const aclTensorList* out"),
      R"([{"op": "Step",
        "input_desc": [{"name": "x", "type": ["fp16", "float"]},
                       {"name": "last_out", "param_type": "dynamic", "type": ["fp16", "float"]}],
        "output_desc": [{"name": "x", "type": ["fp16", "float"]}, {"name": "y", "type": "int8"}],
        "attr": [{"name": "on", "default_value": true}, {"name": "n", "default_value": -2},
                 {"name": "how", "default_value": "a: #b, 'c'"},
                 {"name": "axes", "default_value": [0, -1]},
                 {"name": "mask", "default_value": "{True, False}"},
                 {"name": "pads", "default_value": "[]"}, {"name": "pad", "default_value": "none"},
                 {"name": "to", "default_value": 27}]}])");
  EXPECT_EQ(arguments(),
            "xRef: inout,lastOut: tensors,on: bool = true,n: int64 = -2,"
            "howOptional: optional string = a%3A%20%23b%2C%20%27c%27,axes: ints = 0:-1,"
            "mask: bools = true:false,pads: ints = empty,padOptional: string = none,"
            "to: dtype = bf16,out: outputs");
  EXPECT_THAT(read("made.yaml"), HasSubstr("dtypes: {xRef: [fp16, fp32], out: int8}\n"));
}

TEST_F(Init, OtherNamesAndFormsAreMatchedAsAGuess) {
  const std::string config = config_of_header(
      phase_one("SoftClipV2", "const aclTensor* self, const aclTensor* other, aclTensor* result") +
          phase_one("InplaceSoftClip", "aclTensor* selfRef, const aclTensor* other"),
      kSoftClipInfo);
  EXPECT_EQ(arguments(),
            "self: tensor,other: optional tensor,result: output,"
            "selfRef: inout,other: optional tensor");
  EXPECT_THAT(config, AllOf(HasSubstr("# guessed: it is 'bias' of the op-info, by its position"),
                            HasSubstr("# guessed: the op-info of SoftClip holds for it"),
                            Not(HasSubstr("kernels"))));
  EXPECT_THAT(case_ids(), SizeIs(10));
}

TEST_F(Init, ItGuessesWhichTensorsAreWritten) {
  EXPECT_EQ(arguments_of("A", "const aclTensor* layout, const aclTensor* y, int8_t cubeMathType"),
            "layout: tensor,y: output,cubeMathType: int8 = 0");
  EXPECT_EQ(arguments_of("B", "aclTensor* x, aclTensor* y_out, aclTensor* zOutputOptional"),
            "x: tensor,y_out: output,zOutputOptional: optional output");
  EXPECT_EQ(arguments_of("InplaceC", "const aclTensor* self, const aclTensor* other"),
            "self: inout,other: tensor");
  EXPECT_EQ(arguments_of("DBackward",
                         "const aclTensor* gradOutput, const aclTensor* output, "
                         "aclTensor* gradInput, aclTensor* gradBias"),
            "gradOutput: tensor,output: tensor,gradInput: output,gradBias: output");
  EXPECT_EQ(arguments_of("E", "const aclTensor* x, aclTensor* mean, double eps, aclTensor* out"),
            "x: tensor,mean: inout,eps: double = 1e-5,out: output");
}

TEST_F(Init, ItReadsHandWrittenHeaders) {
  config_of_header(
      "\xEF\xBB\xBF// 计算 \xB2\xE2\xCA\x5C\r\n"
      "aclnnStatus aclnnOddGetWorkspaceSize (aclTensor const * const, /* 维度, (a) */ int dim,\r\n"
      "  std::size_t N, unsigned long long int n, const char name[], const ::aclDataType null,\r\n"
      "  aclTensor* __restrict out, float lambda = 2.5e-1f, const char* text = \"a,b)//\",\r\n"
      "  const aclScalar* alpha = nullptr, uint64_t* = nullptr, aclOpExecutor** = nullptr);\r\n"
      "#if 0\r\n" +
      phase_one("Old", "void* x") +
      "#endif\r\n"
      "#define CALL(x) \\\r\n  aclnnStatus aclnnMacroGetWorkspaceSize(x)\r\n"
      "inline int call() { return aclnnOtherGetWorkspaceSize(a, b); }\r\n");
  EXPECT_EQ(arguments(),
            "arg1: tensor,dim: int32 = -1,N: uint64 = 1,n4: uint64 = 1,name: string = %00,"
            "'null': dtype = same,out: output,lambda: float = 0.25,"
            "text: string = a%2Cb%29%2F%2F,alpha: optional scalar = none");
  EXPECT_THAT(read("made.yaml"), HasSubstr("text, alpha, **others)"));
}

TEST_F(Init, AnOperatorOfTheCatalogueKeepsItsFormula) {
  const std::string config =
      config_of_header(phase_one("Sinc", "const aclTensor* x, aclTensor* y") +
                           phase_one("Abs", "const aclTensor* x, bool flag, aclTensor* y"),
                       R"({"Sinc": {"input0": {"name": "x", "dtype": "bfloat16"},
                   "output0": {"name": "y", "dtype": "bfloat16"}}})");
  EXPECT_THAT(config, AllOf(HasSubstr("only sets the dtypes.\n  Sinc:\n    dtypes: bf16\n"),
                            HasSubstr("replaces it, and its formula.\n  Abs:\n    args:\n")));
  EXPECT_THAT(check("made.yaml --filter sinc").table()["verdict"], ElementsAre("pass"));
}

TEST_F(Init, APackageGivesEachOperatorThatCanBeWritten) {
  make_package();
  write("p/op_api/include/aclnn_bad.h", "\n" + phase_one("Bad", "void* table, aclTensor* out"));
  const std::string why = "aclnnBad is left out: p/op_api/include/aclnn_bad.h:2: ";
  EXPECT_THAT(config_of("p"),
              AllOf(HasSubstr("# " + why), HasSubstr("this is ascend910b"),
                    HasSubstr("this is ascend310p"), HasSubstr("dtypes: {x: int32, out: int64}")));
  EXPECT_THAT(case_ids(), SizeIs(6));
  EXPECT_THAT(shell("opgauge init p").err, HasSubstr(why));
}

TEST_F(Init, AHeaderInAPackageFindsItsOpInfo) {
  make_package();
  EXPECT_THAT(shell("cd p/op_api/include && opgauge init aclnn_soft_clip.h").out,
              HasSubstr("clipLimit: double = 3\n"));
}

TEST_F(Init, TextFromTheFilesStaysText) {
  write("a\nb\u2028seed: x.h", phase_one("Op", "const aclTensor* x, int64_t n, aclTensor* out"));
  write("info.json", R"({"Op": {"input0": {"name": "x\nop: 1", "dtype": "float16,a\u2029b: ["},
      "attr": {"list": "n"}, "attr_n": {"defaultValue": "1\nformula: x"},
      "opInterface": {"value": "k\n    formula: x"}}})");
  EXPECT_THAT(config_of("a*.h --op-info info.json"), HasSubstr("'1 formula: x' cannot be written"));
  EXPECT_THAT(case_ids(), ElementsAre("op/fp16/8x256/n=1"));
  EXPECT_THAT(shell("opgauge ops made.yaml").out, HasSubstr("values are unchecked"));
}

TEST_F(Init, WhatCannotBeWrittenIsAnErrorWithItsPlace) {
  EXPECT_THAT(refusal_of(phase_one("A", "aclTensor* out,\nconst int64_t* sizes")),
              HasSubstr("op.h:2: a definition has no kind for the type 'int64_t *' of 'sizes'"));
  EXPECT_THAT(refusal_of(phase_one("A", "aclTensor* out\n#ifdef B\n, int b\n#endif\n")),
              HasSubstr("op.h:2: the parameters depend on an #if"));
  EXPECT_THAT(refusal_of(phase_one("A", "int n")), HasSubstr("op.h:1: aclnnA takes no tensor"));
  EXPECT_THAT(refusal_of("int aclnnAGetWorkspaceSize(aclTensor* x, aclTensor* y);"),
              HasSubstr("must end with"));
  EXPECT_THAT(refusal_of("int aclnnAGetWorkspaceSize(aclTensor* x"), HasSubstr("has no end"));
  EXPECT_THAT(refusal_of("int main();"), HasSubstr("found no declaration"));
  std::string many = "aclTensor* out";
  for (int i = 0; i < 64; ++i) many += ", int";
  EXPECT_THAT(refusal_of(phase_one("A", many)),
              HasSubstr("op.h:1: aclnnA cannot be defined: 'arg65' is past the limit"));
  write("info.json", R"({"SoftClip": {"input0": {"name": "x", "dtype": "int8,int8"},
                                      "output0": {"name": "y", "dtype": "int8,int8,int8"}}})");
  EXPECT_THAT(refusal_of(kGeneratedHeader, "--op-info info.json"),
              HasSubstr("info.json:1: 'x' has 2 dtypes"));
}

TEST_F(Init, ItOverwritesOnlyWithForce) {
  write("op.yaml", "mine");
  EXPECT_THAT(refusal_of(kGeneratedHeader, "--out op.yaml"), HasSubstr("--force"));
  EXPECT_THAT(refusal_of("", "--out op.yaml --force"), HasSubstr("found no declaration"));
  EXPECT_EQ(read("op.yaml"), "mine");
  const std::string config = config_of_header(kGeneratedHeader);
  EXPECT_EQ(shell("opgauge init op.h --out op.yaml --force").out, "");
  EXPECT_EQ(read("op.yaml"), config);
}

}  // namespace
}  // namespace e2e
