// Inputs and expected results come from files, or from the config itself.
#include "e2e/python_tool.h"

namespace e2e {
namespace {

class DataFiles : public PythonTool {
 protected:
  void expect_error(const std::string& arguments, const std::string& message) const {
    const Result result = with_python("opgauge list --op sinc " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
};

TEST_F(DataFiles, EveryFormOfAFileGivesTheSameBits) {
  python(R"(
x = np.linspace(-3, 3, 3 * 40 * 17, dtype='f4').reshape(3, 40, 17)
np.save('a.npy', x); np.save('b.npy', np.asfortranarray(x)); np.save('c.npy', x.astype('>f4'))
for major in (2, 3):
    np.lib.format.write_array(open(f'v{major}.npy', 'wb'), x, version=(major, 0))
x.tofile('raw.bin'); np.save('want.npy', np.sinc(x.astype('f8')))
)");
  const Result result = judge(
      "--op sinc --shape 3x40x17 --layout contiguous,transposed --set 'expected=file(want.npy)' "
      "--data 'file(a.npy),file(b.npy),file(c.npy),file(v2.npy),file(v3.npy),file(raw.bin)'");
  expect_pass(result);
  const std::vector<std::string> digests = result.table()["digest"];
  ASSERT_EQ(digests.size(), 12);
  EXPECT_THAT(digests, Each(digests.front()));
}

TEST_F(DataFiles, AFileGivesTheShapeAndTheDtype) {
  python(R"(
np.save('c.npy', np.array([[1 + 2j, 3j]], '>c8')); np.save('i.npy', np.arange(5, dtype='i2'))
np.save('s.npy', np.float16(2)); np.save('e.npy', np.zeros((0, 3), 'f8'))
np.save('v.npy', np.array([0x3F80, 0x4000], 'u2').view('V2'))
)");
  const Result result =
      judge("--op sinc --data 'file(c.npy),file(i.npy),file(s.npy),file(e.npy),file(v.npy)'");
  expect_pass(result);
  EXPECT_THAT(result.table()["dtype"], ElementsAre("complex64", "int16", "fp16", "fp64", "bf16"));
  EXPECT_THAT(result.table()["shape"], ElementsAre("1x2", "5", "scalar", "0x3", "2"));
}

TEST_F(DataFiles, AFileThatDoesNotFitNamesBothSides) {
  python(R"(
x = np.full((2, 3), 0.1, 'f4'); np.save('x.npy', x); x.tofile('x.bin'); np.savez('x.npz', x)
np.save('half.npy', x.astype('f2')); np.save('pickle.npy', np.array([{}]), allow_pickle=True)
open('cut.npy', 'wb').write(open('x.npy', 'rb').read()[:-1]); open('text.npy', 'w').write('1 2')
)");
  expect_error("--data 'file(x.npy)' --shape 3x2", "x.npy has the shape 2x3, but self has 3x2");
  expect_error("--data 'file(x.npy)' --dtype bf16", "x.npy holds fp32, but self is bf16");
  expect_error("--data 'file(x.bin)' --shape 7",
               "x.bin has 24 bytes, but self needs 28 for 7 of fp32");
  expect_error("--data 'file(x.bin)'", "self needs a 'shape'");
  expect_error("--data 'file(x.npy),file(half.npy)' --dtype fp32", "half.npy holds fp16");
  expect_error("--data 'file(pickle.npy)'", "pickled objects");
  expect_error("--data 'file(cut.npy)'", "23 bytes after its header, where its shape 2x3 needs 24");
  expect_error("--data 'file(text.npy)'", "not a NumPy array file");
  expect_error("--data 'file(x.npz)'", "only .npy files and raw .bin files");
  expect_error("--data 'file(absent.npy)'", "cannot read absent.npy");
  expect_error("--data 'file(x.npy)' --set 'expected=file(half.npy)'",
               "holds fp16, but out is fp32");
  expect_error("--shape 2x3 --set 'expected=file(x.npy)'", "self needs a file or values");
  write("two.yaml",
        "operators: {Two: {args: {x: tensor, out: output, more: output}, dtypes: fp32}}");
  EXPECT_THAT(judge("two.yaml --data 'file(x.npy)' --set 'expected=file(x.npy)'").err,
              HasSubstr("nothing would judge more"));
}

TEST_F(DataFiles, ExpectedResultsJudgeAnOperatorWithNoModel) {
  write("op.yaml", R"(operators:
  SoftClip:
    args: {x: tensor, bias: tensor, limit: double = 3, out: output}
    dtypes: [fp16, fp32])");
  python(R"(
x = np.linspace(-9, 9, 600).reshape(200, 3)
for name in ('f2', 'f4'):
    np.save(f'{name}.npy', x.astype(name))
    want = 3 * np.tanh((x.astype(name) + np.array([1, 2, 0.5])) / 3)
    want.astype(name).tofile(f'right_{name}.bin')
    want[150, 1] *= 1.01 if name == 'f2' else 1.0001
    np.save(f'wrong_{name}.npy', want)
)");
  const auto against = [&](const std::string& input, const std::string& results) {
    return judge("op.yaml --data 'file(" + input + ".npy)' --set 'bias.data=values(1, 2, 0.5)'" +
                 kOnSoftClip + "--set 'expected=file(" + results + ")'");
  };
  for (const std::string name : {"f2", "f4"}) {
    expect_pass(against(name, "right_" + name + ".bin"));
    EXPECT_THAT(against(name, "wrong_" + name + ".npy").table()["reason"],
                ElementsAre(StartsWith("wrong values: 1 of 600; at [150 1]")));
  }
}

TEST_F(DataFiles, APathIsRelativeToItsConfigAndSurvivesAReplay) {
  python(
      "import os; os.mkdir('team'); np.save(\"team/it's a (1), 数据+=.npy\", np.ones(1001, 'f4'))");
  write("team/c.yaml", "op: sinc\ndata: file(it's a (1), 数据+=.npy)");
  const Result result = with_python(R"sh(export PLANTED=tail_unwritten
      opgauge run team/c.yaml --backend "$FAULTY" --mode check --out a >/dev/null
      eval "$(opgauge show a --columns replay --format jsonl |
        python3 -c 'import json; print(json.loads(input())["replay"])') --out none --format csv")sh");
  expect_fail(result);
  EXPECT_THAT(result.table()["case_id"],
              ElementsAre("sinc/fp32/1001/data=file(it%27s%20a%20%281%29%2C%20数据%2B%3D.npy)"));
}

TEST_F(DataFiles, TwoFilesOfOneNameAreTwoCases) {
  python(
      "import os\nfor f in 'ab': os.mkdir(f); np.save(f + '/x.npy', np.full(4, ord(f) / 7, 'f4'))");
  for (const char* config : {"a/c.yaml", "b/c.yaml"}) write(config, "op: sinc\ndata: file(x.npy)");
  const std::vector<std::string> digests = judge("a/c.yaml b/c.yaml a/c.yaml").table()["digest"];
  ASSERT_EQ(digests.size(), 2);
  EXPECT_NE(digests[0], digests[1]);
}

TEST_F(DataFiles, TimingUsesTheData) {
  python("np.save('x.npy', np.linspace(0, 9, 4096, dtype='f4'))");
  const Result result = with_python(
      "opgauge run --op sinc --data 'file(x.npy)' --set rounds=2 --set budget=2ms --out none "
      "--format csv");
  // A timed launch must give the bits that the check judged.
  expect_pass(result);
  EXPECT_GT(std::stod(result.table()["median_us"].at(0)), 0);
}

TEST_F(DataFiles, AChangedFileIsNoticed) {
  const Result result = with_python(R"sh(
      save() { python3 -c "import numpy; numpy.save('x.npy', numpy.full(4, $1, 'f4'))"; }
      run() { opgauge run --op sinc,inplace_sinc --data 'file(x.npy)' --mode check "$@" >/dev/null; }
      save 1; run --out a; run --out s1 --shard 1/2
      save 1; run --out a --resume; echo $?
      save 2; run --out b; run --out s2 --shard 2/2
      run --out a --resume; echo $?
      opgauge merge s1 s2 --out whole; echo $?
      opgauge compare a b 2>&1 | grep -c 'different contents of x.npy')sh");
  EXPECT_EQ(result.out, "0\n2\n2\n1\n") << result.err;
}

TEST_F(DataFiles, ARowOfTtkNamesItsInputFiles) {
  python("import os; os.mkdir('ttk'); np.arange(6, dtype='f2').tofile('ttk/x.bin')");
  write("ttk/cases.csv",
        "op_name,input_shapes,input_dtypes,output_dtypes,manual_input_binaries\n"
        R"x(sinc,"((2,3),)","('float16',)","('float16',)","('x.bin',)")x"
        "\n");
  const Result result = judge("ttk/cases.csv");
  expect_pass(result);
  EXPECT_THAT(result.table()["case_id"], ElementsAre("sinc/fp16/2x3/data=file(x.bin)"));
}

class GivenValues : public Tool {};

TEST_F(GivenValues, ADumpRunsAgainOnItsOwnBits) {
  for (const std::string sweep :
       {"--op lerps --dtype bf16 --set end.shape=7 --set weight=0.25",
        "--op sinc --dtype complex128 --layout transposed", "--op inplace_lt_tensor --dtype int64",
        "--op sinc --layout 'strides(1,1)'"}) {
    const Result result = shell(
        "set -e; run() { opgauge run --mode check --format csv \"$@\"; }\n"
        "run --shape 5x7 --dump --out a --force --seed 9 " +
        sweep + "\nrun a/dumps/* --out none --no-header");
    EXPECT_EQ(result.status, 0) << result.err;
    Table table = result.table();
    ASSERT_EQ(table["digest"].size(), 2) << sweep;
    for (const char* column : {"digest", "dtype", "layout", "scalars", "max_ulp"})
      EXPECT_EQ(table[column][0], table[column][1]) << sweep;
  }
}

TEST_F(GivenValues, TheGoldenValuesOfADumpServeAsExpectedResults) {
  const Result result = shell(R"sh(
      opgauge run --op sinc --shape 99 --dtype fp64 --mode check --dump --out a >/dev/null
      mv a/dumps/* d; opgauge run --op sinc --data 'file(d)' --set 'expected=file(d)' --mode check --out none --format csv)sh");
  EXPECT_THAT(result.table()["verdict"], ElementsAre("pass")) << result.err;
}

TEST_F(GivenValues, AConfigListsValuesAndComplexNumbers) {
  write("c.yaml", R"yaml(sweeps:
  - {op: eq_tensor, dtype: complex64, data: "values(1+2j, 1-2j, 2j)", other.data: constant(1+2j)}
  - {op: lt_tensor, shape: 2x3, data: values(1, 2, 3), other.data: values(2, 2, 2)}
  - {op: sinc, dtype: complex128, shape: 3, data: constant(0.5-1j)})yaml");
  const Result result = check("c.yaml");
  EXPECT_EQ(result.status, 0) << result.err;
  const std::vector<std::string> ids = result.table()["case_id"];
  EXPECT_THAT(
      ids,
      ElementsAre("eq_tensor/complex64/3/data=values(1+2j:1-2j:0+2j)/other.data=values(1+2j)",
                  "lt_tensor/fp32/2x3/other.shape=3/data=values(1:2:3)/other.data=values(2:2:2)",
                  "sinc/complex128/3/data=values(0.5-1j)"));
  // A constant would pass only the last case, whose elements are all the same.
  EXPECT_THAT(result.table()["weak"], ElementsAre("0", "0", "1"));
  for (const std::string& id : ids)
    EXPECT_EQ(shell("opgauge list --case '" + id + "'").out, id + "\n");
  EXPECT_THAT(shell("opgauge list --op sinc --shape 4 --data 'values(1, 2, 3)'").err,
              HasSubstr("3 values do not fill self of shape 4"));
  EXPECT_THAT(shell("opgauge list --op sinc --data 'values(2j)'").err,
              HasSubstr("fp32 cannot hold 0+2j"));
}

TEST_F(GivenValues, AComplexScalarReachesTheKernelAndTheModel) {
  if (shell(R"(test -e "$LIB/libaclnn_torch.so")").status != 0) GTEST_SKIP() << "no PyTorch";
  const std::string sweep =
      "--op muls --backend torch --dtype complex64 --shape 9 --set other=1e-3-2.5j ";
  const Result result = check(sweep);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["case_id"], ElementsAre("muls/complex64/9/other=0.001-2.5j"));
  write("real.yaml", "operators: {Muls: {formula: self * real(other)}}");
  EXPECT_THAT(check(sweep + "--operators real.yaml").table()["verdict"], ElementsAre("fail"));
}

TEST_F(GivenValues, AListOfScalarsAndAnArrayOfFloatsArePassed) {
  const auto define = [&](const std::string& formula) {
    write("op.yaml", R"(operators:
  ScaleEach:
    args: {x: tensors, factors: scalars = 2, offsets: floats = 0.5:0.25, out: outputs}
    dtypes: [fp16, fp32]
    formula: )" + formula);
  };
  const std::string on = R"(op.yaml --backend "$TEST_LIB/libuser_operators.so" )";
  define("x * factors + (offsets[0] - offsets[1])");
  const Result result = check(on + "--set battery=types,ranks");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.table()["scalars"], testing::Contains(HasSubstr("factors=3:4:fp")));
  const std::string sweep = on + "--shape 9 --set x=3 --set factors=0.1,-2,7";
  EXPECT_THAT(check(sweep).table()["verdict"], ElementsAre("pass"));
  define("x * 0.1 + (offsets[0] - offsets[1])");
  EXPECT_THAT(check(sweep).table()["reason"], ElementsAre(HasSubstr("in out.")));
}

}  // namespace
}  // namespace e2e
