// These tests use the tree that `cmake --install` makes.
#include "e2e/tool.h"

namespace e2e {
namespace {

class Installed : public Tool {
 protected:
  // The tree is moved after installing, so that no path in it may be absolute.
  Result in_tree(const std::string& script) const {
    return shell(R"(set -e; cmake --install "$LIB/.." --prefix "$PWD/first" >/dev/null
        mv first tree; PATH=$PWD/tree/bin:$PATH; )" +
                 script);
  }
};

TEST_F(Installed, TheToolFindsItsLibraryAndItsConfigsByName) {
  const Result result = in_tree(
      "opgauge run example --mode check --out example; opgauge list example example.csv "
      "example-atk transformer");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(read("example/run.json"), HasSubstr("/tree/lib/libaclnn_cpu.so"));
  write("smoke", "{op: sinc, shape: 3}");
  EXPECT_EQ(shell("tree/bin/opgauge list smoke").out, "sinc/fp32/3\n") << "a file comes first";
}

TEST_F(Installed, AProgramLinksThroughCMakeOrPkgConfig) {
  if (is_sanitized()) GTEST_SKIP() << "a plain program cannot load it";
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
      project(user CXX)
      set(CMAKE_CXX_STANDARD 20)
      find_package(opgauge 0.1 REQUIRED)
      add_executable(sinc sinc.cpp)
      target_link_libraries(sinc opgauge::aclnn_cpu))");
  const Result result = in_tree(R"(cp "$SOURCE/examples/sinc.cpp" .
      cmake -B b -G Ninja -DCMAKE_PREFIX_PATH="$PWD/tree" >&2; cmake --build b >&2; b/sinc >one
      c++ -std=c++20 sinc.cpp $(PKG_CONFIG_PATH=$PWD/tree/lib/pkgconfig pkg-config --cflags --libs opgauge) -o two
      ./two | cmp - one; cat one)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("0.6366"));
}

TEST_F(Installed, BashCompletesCommandsFlagsAndValues) {
  const Result result = in_tree(R"(source tree/share/bash-completion/completions/opgauge
      try() { COMP_WORDS=(opgauge "$@"); COMP_CWORD=$#; _opgauge opgauge "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; }
      try r; try compare --th; try run --op logsp; try fleet --format m
      try run --op sinc,gelu_v; try run --dtype bf; try run --set rou; try run --set dtype = fp6
      try run --op = logsp; try show --columns case_id,medi)");
  EXPECT_EQ(result.out,
            "run report\n--threshold\nlogspace\nmarkdown\nsinc,gelu_v2\nbf16\nrounds=\nfp64\n"
            "logspace\ncase_id,median_us\n")
      << result.err;
}

}  // namespace
}  // namespace e2e
