// A definition's `golden` is a Python function.
#include "e2e/python_tool.h"

namespace e2e {
namespace {

class PythonGolden : public PythonTool {
 protected:
  void define_soft_clip(const std::string& source) const {
    write("model.py", "import numpy as np\n" + source);
    write("op.yaml", R"(operators:
  SoftClip:
    args: {x: tensor, bias: tensor, limit: double = 3, out: output}
    dtypes: [fp16, fp32]
    golden: model.py:reference)");
  }
  Result check_soft_clip(const std::string& more = "") const {
    return judge(kOnSoftClip + std::string("op.yaml --shape 9x33 ") + more);
  }
  Result check_sums(const std::string& behaviour, const std::string& sweep) const {
    return judge(
        R"(--operators catalogue.yaml --operators sums.yaml --backend "$TEST_LIB/libsums.so" )" +
            sweep,
        "PLANTED=" + behaviour);
  }

  static constexpr const char* kRight = R"(
def reference(x, bias, limit):
    return limit * np.tanh((x + bias) / limit)
)";
};

TEST_F(PythonGolden, PassesARightKernelAndFailsAWrongOne) {
  define_soft_clip(kRight);
  expect_pass(check_soft_clip("--dtype all --layout contiguous,transposed --set limit=1,6"));
  expect_fail(judge(R"(op.yaml --shape 9x33 --dtype all --data 'uniform(-900..900)' \
                       --backend "$TEST_LIB/libsoft_clip_bug.so")"));
  EXPECT_EQ(with_python("ls -A temp; ls -d __pycache__").out, "");
}

TEST_F(PythonGolden, SeesOnePartInTenThousandInFp32AndInAThousandInFp16) {
  define_soft_clip(
      "def reference(x, bias, limit): return 1.0001 * limit * np.tanh((x + bias) / limit)");
  expect_fail(check_soft_clip());
  define_soft_clip(
      "def reference(x, bias, limit): return 1.001 * limit * np.tanh((x + bias) / limit)");
  expect_fail(check_soft_clip("--dtype fp16"));
  expect_pass(check_soft_clip("--dtype fp16 --tolerance native"));
  expect_pass(check_soft_clip("--tolerance 'rtol(2e-3)'"));
}

TEST_F(PythonGolden, TakesAFunctionOfPyTorch) {
  if (!has_torch()) GTEST_SKIP() << "Python has no PyTorch";
  write("model.py", R"(import torch
def attention(q, k, v, scale):
    return torch.softmax(q @ k.transpose(-1, -2) * scale, dim=-1) @ v
def by_methods(q, k, v, scale):
    return (q @ k.transpose(-1, -2) * scale).softmax(-1) @ v
)");
  for (const std::string function : {"attention", "by_methods"}) {
    write("op.yaml", "operators: {MyAttention: {golden: 'model.py:" + function + "'}}");
    expect_pass(check_sums("flash", "op.yaml --op my_attention --shape 2x40x16 --dtype all"));
  }
  expect_fail(check_sums("flash_forgets_to_rescale",
                         "op.yaml --op my_attention --shape 2x40x16 --dtype all"));
}

TEST_F(PythonGolden, IsFairToOtherOrdersOfASum) {
  for (const char* honest : {"", "flash"})
    expect_pass(check_sums(honest, "--op my_attention --shapes 2x70x16,1x1x64,3x5x1 --dtype all"));
  expect_pass(check_sums("online_softmax", "--op softmax --shapes 3x4097,1x2 --dtype all"));
  expect_pass(check_sums(
      "", "--op rms_norm --shape 3x4097 --dtype all --data 'uniform(-5..5),constant(0.1)'"));
}

TEST_F(PythonGolden, CatchesFaultsOfSums) {
  const std::string attention = "--op my_attention --shape 2x70x16 --set S=70";
  expect_fail(check_sums("flash_forgets_to_rescale", attention + " --dtype all"));
  expect_fail(check_sums("drops_middle", attention + " --dtype all"));
  expect_fail(check_sums("tf32_operands", "--op matmul --shape 9x1000"));
  expect_fail(check_sums("fp16_accumulator", attention + " --dtype fp16,fp32"));
}

TEST_F(PythonGolden, TakesListsAndSeveralOutputs) {
  const std::string lists =
      "--op my_foreach_axpy --shape 5x40 --set x=3 --set x.1.shape=7 --set y.1.shape=7";
  expect_pass(check_sums("", lists + " --dtype all"));
  expect_fail(check_sums("reuses_first_member", lists));
  const std::string ties = "--op first_max --shape 9x300 --dtype bf16 --data 'ties(1)+plant(9)'";
  expect_pass(check_sums("", ties));
  EXPECT_THAT(check_sums("last_of_equal_maxima", ties).table()["reason"],
              ElementsAre(StartsWith("wrong values: in index")));
}

TEST_F(PythonGolden, JudgesTheLaunchesWithOtherInputs) {
  write("model.py", "import numpy as np\ndef sinc(self): return np.sinc(self)");
  write("op.yaml", "operators: {Sinc: {golden: 'model.py:sinc'}}");
  const std::string sweep = R"(op.yaml --shape 4096 --backend "$FAULTY")";
  expect_pass(judge(sweep));
  expect_fail(judge(sweep, "PLANTED=caches_by_a_few_bytes"));
}

// The library's Sinc is right, so each of these functions makes it wrong.
TEST_F(PythonGolden, TheBoundHidesNoGrossError) {
  write("op.yaml", "operators: {Sinc: {golden: 'model.py:f'}}");
  write("model.py",
        "import numpy as np\ndef f(self): return np.nan_to_num(np.sinc(self) + np.inf)");
  expect_fail(judge("op.yaml --shape 9x33 --dtype fp16,bf16,fp32"));

  write("op.yaml", "operators: {Softmax: {golden: 'model.py:f'}}");
  write("model.py", R"(import numpy as np
def f(self, dim):
    e = np.exp(self - self.max(dim, keepdims=True))
    return 1.25 * e / e.sum(dim, keepdims=True))");
  expect_fail(judge(
      R"(op.yaml --shape 64x64 --dtype bf16 --data 'normal(100,1)' --backend "$TEST_LIB/libsums.so")"));
}

TEST_F(PythonGolden, AnInfinityOfASumKeepsItsSign) {
  write("op.yaml", "operators: {Matmul: {golden: 'model.py:f'}}");
  const std::string sweep =
      R"(op.yaml --shape 9x20 --data 'uniform(1..2)+plant(inf)' --backend "$TEST_LIB/libsums.so")";
  write("model.py", "def f(self, mat2, **_): return self @ mat2");
  expect_pass(judge(sweep));
  write("model.py",
        "import numpy as np\ndef f(self, mat2, **_): y = self @ mat2; return np.where(np.isinf(y), "
        "-y, y)");
  expect_fail(judge(sweep));
}

TEST_F(PythonGolden, AFunctionWithTooFewDigitsGivesNoPass) {
  write("op.yaml", "operators: {Sinc: {golden: 'model.py:f'}}");
  for (const std::string last : {"", ".astype(self.dtype)"}) {
    write("model.py",
          "import numpy as np\ndef f(self): return np.sinc(self.astype('float32'))" + last);
    Table table = judge("op.yaml --shape 9x33 --dtype fp32,fp64").table();
    EXPECT_THAT(table["verdict"], ElementsAre("pass", "unchecked"));
    EXPECT_THAT(table["reason"].at(1), HasSubstr("fewer digits than out has"));
  }
}

struct GoldenFault {
  const char* name;
  const char* body;
  const char* reason;
};

const std::vector<GoldenFault> kGoldenFaults = {
    {"Raises", "return helper()", "ZeroDivisionError.*line 5, in reference > .*line 3, in helper"},
    {"Hangs", "time.sleep(100)", "no answer in 2 s.*line 5 in reference"},
    {"Crashes", "ctypes.string_at(0)", "Python died of signal 11.*line 5 in reference"},
    {"Exits", "sys.exit(0)", "SystemExit"},
    {"HasAWrongShape", "return x[0]", "the shape 33 for out, which has 9x33"},
    {"ReturnsTooMany", "return x, x", "2 tensors, where the outputs are 1"},
    {"ReturnsNothing", "pass", "returned nothing"},
    {"ReturnsText", "return 'x'", "returned str"},
    {"IsRandom", "return np.random.rand(9, 33)", "other values of out for the same inputs"},
};

class FaultyGolden : public PythonGolden, public testing::WithParamInterface<GoldenFault> {};

TEST_P(FaultyGolden, IsNeitherAPassNorTheBackendsFailure) {
  define_soft_clip(std::string(R"(import ctypes, sys, time
def helper(): return 1 / 0
def reference(x, bias, limit):
    if limit == 1: )") +
                   GetParam().body + R"(
    else: return limit * np.tanh((x + bias) / limit)
)");
  const Result result =
      with_python(std::string("opgauge run op.yaml --shape 9x33 --set limit=1,2") + kOnSoftClip +
                  "--timeout 2 --mode check --format csv --out run");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.table()["verdict"], ElementsAre("unchecked", "pass")) << result.err;
  EXPECT_THAT(result.table()["reason"].at(0),
              AllOf(StartsWith("golden model: model.py:reference: "),
                    testing::ContainsRegex(GetParam().reason)));
  EXPECT_THAT(result.err, HasSubstr("the golden model failed in 1 case"));
  EXPECT_THAT(read("run/junit.xml"), HasSubstr("the golden model failed in 1 case"));
}

INSTANTIATE_TEST_SUITE_P(Python, FaultyGolden, testing::ValuesIn(kGoldenFaults),
                         [](const auto& fault) { return fault.param.name; });

TEST_F(PythonGolden, NamesWhatCannotBeLoaded) {
  define_soft_clip("def reference(:");
  EXPECT_THAT(check_soft_clip().table()["reason"],
              ElementsAre(testing::ContainsRegex("SyntaxError.*line 2")));
  const Result without = check_soft_clip("--python ./absent");
  EXPECT_EQ(without.status, 3);
  EXPECT_THAT(without.err, HasSubstr("'./absent' cannot be used"));
  const Result missing = with_python("rm model.py; opgauge list op.yaml");
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("op.yaml:5:13: cannot read model.py"));
}

TEST_F(PythonGolden, StartsOnceAndOnlyToCheck) {
  define_soft_clip(std::string("open('starts', 'a').write('started\\n')\nprint('noise')") + kRight);
  const Result result = with_python(
      std::string("set -e; run() { opgauge run op.yaml --shapes 2x8,2x9") + kOnSoftClip +
      R"(--set rounds=2 --set budget=1ms "$@"; }
      run --out a --backend "$TEST_LIB/libsoft_clip.so" --gate off --format csv
      { run --out b --mode time --python ./absent
        opgauge list op.yaml; opgauge ops op.yaml; opgauge report a; opgauge compare b b || true
      } >/dev/null)");
  expect_pass(result);
  EXPECT_EQ(read("starts"), "started\n");
}

TEST_F(PythonGolden, AChangeOfItOrOfWhatItImportsIsNoticed) {
  write("helper.py", "FACTOR = 1\n");
  define_soft_clip(std::string("import helper") + kRight);
  const Result result =
      with_python(std::string("run() { opgauge run op.yaml --shapes 2x8,2x9") + kOnSoftClip +
                  R"(--mode check --quiet "$@" >/dev/null; }
      run --out a; run --out s1 --shard 1/2
      echo 'FACTOR = 2' >helper.py
      run --out b; run --out s2 --shard 2/2
      run --out a --resume; echo $?
      opgauge merge s1 s2 --out whole; echo $?
      opgauge compare a b 2>&1 | grep -c 'different definitions of aclnnSoftClip')");
  EXPECT_EQ(result.out, "2\n2\n1\n") << result.err;
}

TEST_F(PythonGolden, AChangeOfAModuleOnAnAddedPathIsNoticed) {
  define_soft_clip(std::string("import sys\nsys.path.append('common')\nimport helper") + kRight);
  const Result result =
      with_python(std::string("run() { opgauge run op.yaml --shape 2x8") + kOnSoftClip +
                  R"(--mode check --quiet --out a "$@" >/dev/null; echo $?; }
      mkdir common; echo 'A = 1' >common/helper.py; run
      echo 'A = 2' >common/helper.py; run --resume)");
  EXPECT_EQ(result.out, "0\n2\n") << result.err;
}

TEST_F(PythonGolden, TheAttentionExampleWorksAsItsPageSays) {
  const std::string on = R"( --operators attention.yaml --backend "$TEST_LIB/libattention)";
  const Result captured =
      with_python(R"(cp "$SOURCE"/examples/attention/* . && python3 -B capture.py)");
  ASSERT_EQ(captured.status, 0) << captured.err;
  expect_pass(judge("captured.yaml" + on + ".so\""));
  expect_fail(judge("captured.yaml" + on + "_bug.so\""));
  const Result battery = judge("--set battery=types,misuse" + on + ".so\"");
  expect_pass(battery);
  expect_pass(
      judge("--shape 2x40x8 --set causal=1 --set 'value.data=uniform(-5..5)+plant(inf)' "
            "--set S=4 --set 'key.data=constant(1)' --tolerance formula" +
            on + ".so\""));
  // Half of these results are copies of an input, and the others are sums.
  expect_pass(
      judge("--shape 256x2x2 --set key.shape=256x2x2 --set causal=1 --dtype fp16" + on + ".so\""));
  EXPECT_EQ(with_python("opgauge init aclnn_fused_attention.h | opgauge list -").status, 0);
}

}  // namespace
}  // namespace e2e
