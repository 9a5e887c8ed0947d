#include "store/run_folder.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "run/outputs.h"

namespace opgauge {
namespace {

class RunFolderTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(path_); }

  RunFolder open(EarlierRun earlier) const { return {path_, earlier, "--force"}; }

  const std::filesystem::path path_ = testing::TempDir() + "opgauge-" + std::to_string(getpid());
  const Catalogue catalogue_{};
  Manifest manifest_{.operators = {{"aclnnSinc", "aa"}}, .backends = {{.name = "cpu"}}};
};

// The slower of two runs found the folder empty when it started, and opens it only now.
TEST_F(RunFolderTest, ARunThatArrivedMeanwhileIsNotReplaced) {
  {
    Outputs faster(manifest_, catalogue_, open(EarlierRun::kRefuse), {});
    EXPECT_THROW(open(EarlierRun::kReplace), UnusableError);
    faster.start_printing({});
    faster.finish();
  }
  const std::string finished = read_bytes(path_ / kManifestFile, SIZE_MAX);
  EXPECT_THROW(open(EarlierRun::kRefuse), InputError);
  EXPECT_EQ(read_bytes(path_ / kManifestFile, SIZE_MAX), finished);
  EXPECT_TRUE(std::filesystem::exists(path_ / kJunitFile));
}

TEST_F(RunFolderTest, ARunIsNotResumedWithAChangedOperator) {
  RunFolder folder = open(EarlierRun::kResume);
  manifest_.started = "yesterday";
  folder.write_manifest(manifest_);
  manifest_.started = "today";
  folder.resume(manifest_, {});
  EXPECT_EQ(manifest_.started, "yesterday");

  manifest_.operators["aclnnSinc"] = "bb";
  EXPECT_THAT([&] { folder.resume(manifest_, {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(
                  "cannot resume: the runs have different definitions of aclnnSinc")));
}

}  // namespace
}  // namespace opgauge
