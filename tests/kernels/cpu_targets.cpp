// The suites run once on each instruction set of the CPU library.
#include <cstdlib>
#include <sstream>

#include "harness.h"

namespace aclnn::test {

constexpr const char* kTargetVariable = "ACLNN_CPU_TARGET";
constexpr const char* kThreadsVariable = "OMP_NUM_THREADS";

// The refusal of an unknown target lists the known ones.
std::vector<std::string> OnEachTarget::targets() {
  setenv(kTargetVariable, "?", 1);
  aclInit(nullptr);
  unsetenv(kTargetVariable);
  const std::string message = aclGetRecentErrMsg();
  std::istringstream list(message.substr(message.rfind(':') + 1));
  std::vector<std::string> names;
  for (std::string name; std::getline(list >> std::ws, name, ',');) names.push_back(name);
  return names;
}

void OnEachTarget::use_threads(int count) {
  setenv(kThreadsVariable, std::to_string(count).c_str(), 1);
  check(aclFinalize());
  check(aclInit(nullptr));
}

void OnEachTarget::SetUp() {
  setenv(kTargetVariable, GetParam().c_str(), 1);
  check(aclInit(nullptr));
  ASSERT_TRUE(std::string(aclrtGetSocName()).ends_with("(" + GetParam() + ")"));
}

void OnEachTarget::TearDown() {
  unsetenv(kTargetVariable);
  unsetenv(kThreadsVariable);
  check(aclFinalize());
}

}  // namespace aclnn::test
