#include "store/run_folder.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "formats/text_file.h"

namespace opgauge {
namespace {

// The slower of two runs found the folder empty when it started, and opens it only now.
TEST(RunFolder, ARunThatArrivedMeanwhileIsNotReplaced) {
  const std::filesystem::path path = testing::TempDir() + "opgauge-" + std::to_string(getpid());
  const auto open = [&](const char* command, EarlierRun earlier) {
    return RunFolder(path, {.command = {command}, .seed = 1}, earlier);
  };
  {
    RunFolder faster = open("faster", EarlierRun::kRefuse);
    EXPECT_THROW(open("slower", EarlierRun::kReplace), UnusableError);
    faster.finish({});
  }
  const std::string finished = read_bytes(path / kManifestFile, SIZE_MAX);
  EXPECT_THROW(open("slower", EarlierRun::kRefuse), InputError);
  EXPECT_EQ(read_bytes(path / kManifestFile, SIZE_MAX), finished);
  EXPECT_TRUE(std::filesystem::exists(path / kJunitFile));
  std::filesystem::remove_all(path);
}

}  // namespace
}  // namespace opgauge
