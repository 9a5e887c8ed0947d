#include <unistd.h>

#include <thread>

#include "harness.h"

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Team);

// This is enough work for four threads.
constexpr size_t kSharedElements = 1 << 16;

// A forked child has none of the helpers, so to its calls they are threads that never get a core.
TEST_P(Team, ACallDoesNotWaitForAHelperThatHasNotStarted) {
  use_threads(4);
  Random random(1);
  const Tensor self = Tensor::of(ACL_FLOAT, random_uniform(ACL_FLOAT, kSharedElements, 5, random));
  const Tensor expected = Tensor::empty(ACL_FLOAT, kSharedElements);
  const Tensor out = Tensor::empty(ACL_FLOAT, kSharedElements);
  sinc(self, expected).run();
  const auto run_and_compare = [&] {
    constexpr unsigned kSecondsForAHang = 60;
    alarm(kSecondsForAHang);
    sinc(self, out).run();
    _exit(out.storage() == expected.storage() ? 0 : 1);
  };
  EXPECT_EXIT(run_and_compare(), testing::ExitedWithCode(0), "");
}

TEST_P(Team, CallersThatWantItAtOnceAllFinishTheirWork) {
  use_threads(4);
  Random random(1);
  const Tensor self = Tensor::of(ACL_FLOAT, random_uniform(ACL_FLOAT, kSharedElements, 5, random));
  const Tensor first = Tensor::empty(ACL_FLOAT, kSharedElements);
  sinc(self, first).run();
  const Bytes expected = first.storage();
  std::vector<std::jthread> callers(3);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int call = 0; call < 20; ++call) {
        const Tensor out = Tensor::empty(ACL_FLOAT, kSharedElements);
        sinc(self, out).run();
        EXPECT_TRUE(out.storage() == expected);
      }
    });
  }
}

}  // namespace
}  // namespace aclnn::test
