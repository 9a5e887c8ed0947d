// This fixture runs the tool on tests/libraries/sums, with the operators that the library defines.
#pragma once

#include "e2e/tool.h"

namespace e2e {

class SumsLibrary : public Tool {
 protected:
  void SetUp() override {
    Tool::SetUp();
    const Result copied = shell(
        R"(cp "$SOURCE/tests/libraries/sums/operators.yaml" . && ln -s "$TEST_LIB/libsums.so")");
    ASSERT_EQ(copied.status, 0) << copied.err;
  }

  Result check_sums(const std::string& behaviour, const std::string& sweep) const {
    return check(kOnSums + sweep, "PLANTED=" + behaviour);
  }

  void expect_all_pass(const std::string& behaviour, const std::string& sweep) const {
    const Result result = check_sums(behaviour, sweep);
    EXPECT_EQ(result.status, 0) << behaviour << ' ' << sweep << '\n' << result.err;
    Table table = result.table();
    for (size_t row = 0; row < table["case_id"].size(); ++row) {
      SCOPED_TRACE(behaviour + " on " + table["case_id"][row]);
      EXPECT_EQ(table["verdict"][row], "pass") << table["reason"][row];
      EXPECT_EQ(table["unjudged"][row], "0");
    }
  }

  void expect_all_fail(const std::string& behaviour, const std::string& sweep,
                       const std::string& reason = "wrong values:") const {
    const Result result = check_sums(behaviour, sweep);
    EXPECT_EQ(result.status, 1) << behaviour << ' ' << sweep << '\n' << result.err;
    Table table = result.table();
    EXPECT_THAT(table["case_id"], Not(testing::IsEmpty())) << result.err;
    for (size_t row = 0; row < table["case_id"].size(); ++row) {
      EXPECT_THAT(table["verdict"][row] + ", " + table["reason"][row],
                  AllOf(StartsWith("fail"), HasSubstr(reason)))
          << behaviour << " on " << table["case_id"][row];
    }
  }

  static constexpr const char* kOnSums = "--operators operators.yaml --backend libsums.so ";
};

}  // namespace e2e
