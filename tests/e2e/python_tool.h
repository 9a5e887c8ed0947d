// This fixture finds a Python with NumPy, and gives it to the tool as `python3`.
#pragma once

#include "e2e/tool.h"

namespace e2e {

class PythonTool : public Tool {
 protected:
  void SetUp() override {
    Tool::SetUp();
    const Result found = Tool::shell(R"sh(mkdir bin temp
        cp "$SOURCE"/tests/libraries/goldens/* .
        for python in /usr/bin/python3 "$(command -v python3)"; do
          "$python" -c 'import numpy' && ln -s "$python" bin/python3 && exit
        done; false)sh");
    if (found.status != 0) GTEST_SKIP() << "no python3 has NumPy";
  }

  // The tool's temporary files go to the folder `temp`.
  Result with_python(const std::string& script) const {
    return Tool::shell("export PATH=$PWD/bin:$PATH TMPDIR=$PWD/temp\n" + script);
  }
  Result judge(const std::string& arguments, const std::string& environment = "") const {
    return with_python(environment + " opgauge run --mode check --format csv --out none " +
                       arguments);
  }

  // The script has NumPy as `np`.
  void python(const std::string& script) const {
    write("script.py", "import numpy as np\n" + script);
    const Result result = with_python("python3 script.py");
    ASSERT_EQ(result.status, 0) << result.err;
  }

  bool has_torch() const {
    return with_python("python3 -c 'import importlib.util as u; assert u.find_spec(\"torch\")'")
               .status == 0;
  }

  static void expect_verdicts(const Result& result, const std::string& verdict, int status) {
    EXPECT_EQ(result.status, status) << result.err;
    Table table = result.table();
    EXPECT_THAT(table["verdict"], Not(testing::IsEmpty())) << result.err;
    for (size_t row = 0; row < table["verdict"].size(); ++row)
      EXPECT_EQ(table["verdict"][row], verdict) << table["case_id"][row] << table["reason"][row];
  }
  static void expect_pass(const Result& result) { expect_verdicts(result, "pass", 0); }
  static void expect_fail(const Result& result) { expect_verdicts(result, "fail", 1); }

  static constexpr const char* kOnSoftClip = R"( --backend "$TEST_LIB/libsoft_clip.so" )";
};

}  // namespace e2e
