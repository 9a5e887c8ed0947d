// Runs the operators' suites on the one device of whichever library is linked.
#include <iostream>

#include "harness.h"

namespace aclnn::test {

std::vector<std::string> OnEachTarget::targets() { return {"Cuda"}; }

void OnEachTarget::use_threads(int /*count*/) {}

void OnEachTarget::SetUp() {
  ASSERT_TRUE(std::string(aclrtGetSocName()).starts_with("opgauge-cuda"));
}

void OnEachTarget::TearDown() { check(aclrtSynchronizeDevice()); }

}  // namespace aclnn::test

int main(int argc, char** argv) {
  if (aclInit(nullptr) != ACL_SUCCESS) {
    std::cerr << aclGetRecentErrMsg() << '\n';
    return 1;
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
