// TTK's golden and input plug-ins run with --plugin.
#include "e2e/python_tool.h"

namespace e2e {
namespace {

class Plugins : public PythonTool {
 protected:
  void SetUp() override {
    PythonTool::SetUp();
    write("aclnn_soft_clip.h", R"(
aclnnStatus aclnnSoftClipGetWorkspaceSize(const aclTensor *x, const aclTensor *bias, double limit,
    const aclTensor *out, uint64_t *workspaceSize, aclOpExecutor **executor);)");
    write(
        "kernel.csv",
        "testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes\n"
        R"x(wide,soft_clip,"((9,33),(33,))","('float32','float32')","((9,33),)","('float32',)",{'limit':2.0})x"
        "\n"
        R"x(half,soft_clip,"((9,33),(9,33))","('float16','float16')","((9,33),)","('float16',)",{'limit':3.0})x"
        "\n");
    write("aclnn.csv",
          "testcase_name,api_name,tensor_view_shapes,tensor_dtypes,attributes\n"
          R"x(half,aclnnSoftClip,"((9,33),(33,),(9,33))","('float16',)",{'limit':2.0})x"
          "\n");
  }

  Result check_with(const std::string& source, const std::string& more) const {
    write("golden.py", "import numpy as np\n" + source);
    return judge("--operators aclnn_soft_clip.h --plugin golden.py" + (kOnSoftClip + more));
  }

  static constexpr const char* kKernelGolden = R"(
"""__golden__ = {"kernel": {"soft_clip": "in_a_docstring"}}"""
__golden__ = {
    "kernel": {"soft_clip": "clip"},  # a comment with a }
    "e2e": {"torch.soft_clip": "absent"},
}
def clip(x, bias=None, *, limit=3.0, **kwargs):
    assert kwargs["input_dtypes"][0] in ("float16", "float32")
    sums = x.astype("float32") + bias.astype("float32")
    return [(limit * np.tanh(sums / limit)).astype(kwargs["output_dtypes"][0])]
)";
};

TEST_F(Plugins, AKernelGoldenJudgesTheRowsOfItsFile) {
  expect_pass(check_with(kKernelGolden, "kernel.csv"));
  expect_fail(check_with(std::string(kKernelGolden) + "np.tanh = np.arctan", "kernel.csv"));
}

TEST_F(Plugins, AFileAloneRunsNoPython) {
  write("golden.py", std::string("open('ran', 'w')") + kKernelGolden);
  expect_verdicts(judge(std::string("kernel.csv --operators aclnn_soft_clip.h") + kOnSoftClip),
                  "unchecked", 1);
  EXPECT_EQ(with_python("opgauge list kernel.csv --operators aclnn_soft_clip.h --plugin golden.py")
                .status,
            0);
  EXPECT_FALSE(exists("ran"));
}

TEST_F(Plugins, AnInputFunctionMakesTheInputsOfEveryLaunch) {
  const std::string source = std::string(kKernelGolden) + R"(
__input__ = {"kernel": {"soft_clip": "large"}}
def large(x, bias=None, **kwargs):
    assert kwargs["input_ranges"][0] == (-2, 2) and kwargs["testcase_name"]
    return [np.abs(x) + 500, bias]
)";
  expect_pass(check_with(source, "kernel.csv"));
  // The bug shows only on large inputs, and the replay command must find them again.
  const Result result = with_python(R"sh(run() {
        opgauge run kernel.csv --operators aclnn_soft_clip.h --plugin . --format csv --quiet \
          --backend "$TEST_LIB/libsoft_clip_bug.so" --set rounds=1 --set budget=1ms "$@"; }
      run --dump --out a; python3 -c "
import glob, numpy; assert min(numpy.load(x).min() for x in glob.glob('a/dumps/*/x.npy')) >= 500" || exit 9
      opgauge run --rerun-failed a --out none --format csv --no-header | grep -c 'wrong values' >count
      false)sh");
  expect_fail(result);
  EXPECT_EQ(read("count"), "2\n") << result.err;
}

TEST_F(Plugins, AFailedInputFunctionStopsItsCase) {
  const Result result = check_with(std::string(kKernelGolden) + R"(
__input__ = {"kernel": {"soft_clip": "broken"}}
def broken(x, bias, **kwargs): raise KeyError("gone")
)",
                                   "kernel.csv");
  expect_verdicts(result, "unchecked", 1);
  EXPECT_THAT(result.table()["reason"],
              Each(StartsWith("golden model: golden.py:broken: KeyError")));
}

TEST_F(Plugins, AClassIsFoundByItsName) {
  expect_pass(check_with(R"(
class SoftClipTestSpec:
    tolerance = {"float16": {"standard": "stat_rel_err"}}
    def golden(x, bias=None, *, limit=3.0, **kwargs):
        assert (x >= 0).all()
        return limit * np.tanh((x + bias) / limit)
    def customize_inputs(x, bias=None, **kwargs):
        return np.abs(x), bias
)",
                         "kernel.csv"));
  expect_pass(check_with(R"(
__spec__ = {"soft_clip": "Spec"}
class Spec:
    class golden:
        def __init__(self, limit): self.limit = limit
        def __call__(self, x, bias): return self.limit * np.tanh((x + bias) / self.limit)
)",
                         "kernel.csv"));
}

TEST_F(Plugins, AGoldenMayTakeOnlyItsOwnDtypes) {
  expect_pass(check_with(R"(
__golden__ = {"kernel": {"soft_clip": "clip"}}
def clip(x, bias, *, limit, **kwargs):
    wide = {"float16": "float32", "float32": "float32"}[x.dtype.name]
    return (limit * np.tanh((x.astype(wide) + bias) / limit)).astype(x.dtype)
)",
                         "kernel.csv"));
}

TEST_F(Plugins, TheResultInTheCasesOwnDtypesPassesOnlyAsAWhole) {
  const auto with_factors = [&](const std::string& wide, const std::string& own) {
    return check_with(R"(
__golden__ = {"kernel": {"soft_clip": "clip"}}
def clip(x, bias, *, limit, **kwargs):
    factor = )" + own + " if x.dtype == np.float16 else " +
                          wide + R"(
    return (factor * limit * np.tanh((x.astype("float64") + bias) / limit)).astype(x.dtype)
)",
                      "--op soft_clip --shape 9x33 --dtype fp16 --set limit=3");
  };
  expect_pass(with_factors("1.02", "1"));
  expect_fail(with_factors("1.02", "0.98"));
  expect_fail(with_factors("2", "1"));
}

TEST_F(Plugins, EachFolderHasItsOwnModules) {
  const Result made = with_python(R"sh(for op in exp log1p; do
      mkdir -p all/$op
      echo "from numpy import $op as compute" >all/$op/_util.py
      printf '%s\n' "__golden__ = {'kernel': {'$op': 'f'}}" 'def f(x, **kwargs):' \
        '    import _util' '    return _util.compute(x)' >all/$op/golden.py
    done)sh");
  ASSERT_EQ(made.status, 0) << made.err;
  const std::string sweep =
      R"(--plugin all --op exp,log1p --shape 9x33 --backend "$TEST_LIB/libcatalogue.so")";
  expect_pass(judge(sweep));
  write("all/log1p/_util.py", "from numpy import exp as compute");
  EXPECT_THAT(judge(sweep).table()["verdict"], ElementsAre("pass", "fail"));
}

TEST_F(Plugins, EachModeTakesTheFunctionsOfItsLevel) {
  if (!has_torch()) GTEST_SKIP() << "Python has no PyTorch";
  const std::string source = R"(import torch
__golden__ = {"kernel": {"soft_clip": "wrong"}, "aclnn": {"aclnnSoftClip": "clip"}}
__input__ = {"aclnn": {"aclnnSoftClip": "positive"}}
def wrong(x, bias, **kwargs): return x
def clip(x, bias, limit, out, **kwargs):
    assert kwargs["use_torch"] and (out == 1).all() and (x >= 0).all()
    return limit * torch.tanh((x.float() + bias) / limit)
def positive(x, bias, limit, out, **kwargs): x.abs_()
)";
  expect_pass(check_with(source, "aclnn.csv"));
  expect_fail(check_with(source, "kernel.csv"));
}

TEST_F(Plugins, AGoldenJudgesAnOperatorOfTheCatalogue) {
  write("less.csv",
        "op_name,input_shapes,input_dtypes,output_dtypes\n"
        R"x(less,"((64,),(64,))","('int32','int32')","('bool',)")x"
        "\n");
  for (const std::string relation : {"<", "<="}) {
    write("golden.py",
          "__golden__ = {'kernel': {'less': 'f'}}\n"
          "def f(x1, x2, **kwargs): return x1 " +
              relation + " x2");
    EXPECT_EQ(judge("less.csv --plugin golden.py").status, relation == "<" ? 0 : 1);
  }
}

TEST_F(Plugins, APathThatRegistersNothingIsAnError) {
  for (const auto& [source, message] :
       {std::pair{"x = 1", "golden.py registers nothing"},
        {"__golden__ = make({})", "__golden__ must be a plain dictionary"}}) {
    const Result result = check_with(source, "kernel.csv");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST_F(Plugins, TwoSweepsMustAgreeOnTheLevelOfOneCase) {
  write("two.yaml",
        "sweeps:\n- {op: sinc, shape: 8}\n- {op: sinc, shape: 8, plugin_level: kernel}");
  const Result result = shell("opgauge list two.yaml");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("with another plugin_level"));
}

}  // namespace
}  // namespace e2e
