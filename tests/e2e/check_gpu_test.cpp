// These tests run scripts/check-gpu.sh in a tree like the tarball's. The CUDA library is its
// emulation, the configs are tiny, and small scripts stand in for the other programs.
#include "e2e/tool.h"

namespace e2e {
namespace {

using testing::ContainsRegex;

// The PATH has only the programs that any host has, and what a test puts in `host`.
constexpr const char* kGpuTree = R"sh(set -e
    program() { mkdir -p "${1%/*}"; printf '#!/bin/bash\n%s\n' "$2" >"$1"; chmod +x "$1"; }
    install -D "$LIB/../bin/opgauge" tree/bin/opgauge
    install -D "$LIB/libaclnn_cuda_emulated.so" tree/lib/libaclnn_cuda.so
    install -D -t tree/scripts "$SOURCE"/scripts/{check-gpu,setup-torch}.sh
    mkdir -p tree/share/opgauge/configs host
    for name in smoke conformance perf perf-large; do
      test -f "$CONFIGS/$name.yaml"
      echo '{op: sinc, shape: 9, mode: check, cache: warm, rounds: 1, budget: 1ms}' >tree/share/opgauge/configs/$name.yaml
    done
    gpu_tests() { program tree/tests/bin/cuda_gpu_test "$1"; }
    gpu_tests 'echo "[  PASSED  ] 3 tests."'
    for name in bash cat cp cut date dirname grep gzip head ls mkdir mktemp realpath rm sed sleep \
        tail tar tee timeout; do
      ln -s "$(command -v $name)" host
    done
    with_pytorch() {
      install -D /dev/null pytorch/lib/libtorch_cpu.so
      install -D <(printf '#define TORCH_VERSION_%s\n' 'MAJOR 2' 'MINOR 11') \
          pytorch/include/torch/csrc/api/include/torch/version.h
      program host/c++ ''
      program host/cmake '[[ $1 != --build ]] || { mkdir -p "$2/lib"; cp "$PEER" "$2/lib/libaclnn_torch.so"; }'
      export TORCH_ROOT=$PWD/pytorch PEER=$FAULTY PLANTED_SOC=$1
    }
    unset TORCH_ROOT; export XDG_CACHE_HOME=$PWD CUDA_HOME=$PWD
    check_gpu() { PATH=$PWD/host "${script:-tree/scripts/check-gpu.sh}" "$@"; }
    set +e
)sh";

class CheckGpu : public Tool {
 protected:
  Result after(const std::string& script) const {
    return shell(kGpuTree + script + "\ncheck_gpu --out out");
  }

  static auto has_step(const std::string& step, const std::string& verdict,
                       const std::string& note = "") {
    return ContainsRegex("\n" + step + " +" + verdict + " +[0-9]+ s  [^\n]*" + note);
  }
};

TEST_F(CheckGpu, ItRunsEveryStepAndLeavesOneFolder) {
  const Result result = after(R"(with_pytorch 'torch-cuda: a card'
      program host/nvidia-smi 'echo "GPU 0: A card"'
      program host/compute-sanitizer 'echo "tool $2"; "${@:5}"')");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  for (const std::string step : {"gpu-tests", "smoke", "conformance", "pytorch", "speed-large",
                                 "speed", "memcheck", "racecheck"}) {
    EXPECT_THAT(read("out/summary.txt"), has_step(step, "passed"));
    EXPECT_TRUE(exists("out/" + step + ".log"));
  }
  EXPECT_THAT(read("out/summary.txt"), HasSubstr("GPU 0: A card"));
  EXPECT_THAT(parse_table(read("out/conformance/results.csv"))["tolerance"], ElementsAre("strict"));
  EXPECT_THAT(parse_table(read("out/speed/results.csv"))["backend"], ElementsAre("cuda", "torch"));
  EXPECT_THAT(read("out/racecheck.log"), HasSubstr("tool racecheck"));
}

TEST_F(CheckGpu, AFailingStepDoesNotStopTheLaterOnes) {
  const Result result =
      after(R"(cp "$FAULTY" tree/lib/libaclnn_cuda.so; export PLANTED=sinc_all_zeros
      echo '{op: lerps, shape: 9, mode: check}' >tree/share/opgauge/configs/perf-large.yaml
      program host/compute-sanitizer '"${@:5}"; [[ $2 == racecheck ]]')");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(has_step("smoke", "FAILED"), has_step("conformance", "FAILED"),
                                has_step("speed-large", "passed"), has_step("memcheck", "FAILED"),
                                has_step("racecheck", "passed")));
}

TEST_F(CheckGpu, ASkippedTestOrNoTestIsNoPass) {
  const Result result = after(R"(
      gpu_tests 'echo "[  PASSED  ] 2 tests."; echo "[  SKIPPED ] 1 test, listed below:"'
      program host/compute-sanitizer 'echo "[  PASSED  ] 0 tests."')");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(has_step("gpu-tests", "FAILED", "skipped"),
                                has_step("memcheck", "FAILED", "no test ran")));
}

TEST_F(CheckGpu, AMissingGpuIsNoPass) {
  const Result result = after(R"(gpu_tests 'echo "aclInit: no device"; exit 1'
      rm tree/lib/libaclnn_cuda.so)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("aclInit: no device"), Not(HasSubstr("passed"))));
}

TEST_F(CheckGpu, AStepThatHangsIsStopped) {
  const Result result = shell(std::string(kGpuTree) + R"(gpu_tests 'sleep 1000'
      check_gpu --out out --seconds 10)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(has_step("gpu-tests", "FAILED", "out of time"),
                                has_step("racecheck", "not run")));
}

TEST_F(CheckGpu, APyTorchOnTheCpuIsNoPeer) {
  const Result result = after("with_pytorch 'torch-cpu: PyTorch'");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, has_step("pytorch", "not run", "runs on the CPU"));
  EXPECT_THAT(parse_table(read("out/speed/results.csv"))["backend"], ElementsAre("cuda"));
}

TEST_F(CheckGpu, APyTorchThatDoesNotLoadFailsOnlyItsOwnStep) {
  const Result result = after("with_pytorch 'torch-cuda: a card'; PEER=$SOURCE/README.md");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out,
              AllOf(has_step("pytorch", "FAILED", "does not load"), has_step("speed", "passed")));
}

TEST_F(CheckGpu, ACheckoutTakesATarballOrABuildAndKeepsEarlierResults) {
  const Result result = shell(std::string(kGpuTree) + R"(script=$SOURCE/scripts/check-gpu.sh
      tar -cf - tree | gzip -1 >tree.tar.gz
      check_gpu tree.tar.gz >&2 && OPGAUGE_BUILD_DIR=tree check_gpu >&2 || exit
      cat reports/*/summary.txt >before; grep -c ^Passed before
      for folder in reports/*; do check_gpu tree --out "$folder"; echo $?; done
      check_gpu host; echo $?
      cat reports/*/summary.txt | cmp - before)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "2\n2\n2\n2\n") << result.err;
}

}  // namespace
}  // namespace e2e
