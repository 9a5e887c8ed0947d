#include "store/same_run.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "analysis/compare.h"
#include "store/run_folder.h"
#include "store/shards.h"

namespace opgauge {
namespace {

Manifest shard_manifest(size_t index = 1) {
  return {.status = kComplete,
          .passed = true,
          .plan_hash = "0a",
          .backends = {{.name = "cpu",
                        .entry_points = {{"aclnnSinc", "/a.so"}},
                        .libraries = {{"/a.so", "11"}, {"/libc.so", "22"}}}},
          .shard = Manifest::ShardOfSweep{index, 3, "1b", 3}};
}

// The result has the aspect that --resume, merge and fleet each find changed, or "".
std::vector<std::string> aspects_after(void (*change)(Manifest&)) {
  Manifest other = shard_manifest();
  change(other);
  std::vector<std::string> aspects;
  for (const SameRunFor use : {SameRunFor::kResume, SameRunFor::kMerge, SameRunFor::kFleet}) {
    aspects.push_back(
        first_difference(shard_manifest(), other, use).value_or(RunDifference()).aspect);
  }
  return aspects;
}

TEST(SameRun, EachUseAsksForWhatItNeeds) {
  using testing::ElementsAre;
  EXPECT_THAT(aspects_after([](Manifest& run) { run.host.name = "other"; }),
              ElementsAre("", "", ""));
  EXPECT_THAT(aspects_after([](Manifest& run) { run.plan_hash = "ff"; }),
              ElementsAre("the cases or their settings have changed", "",
                          "the cases, the seed or other settings"));
  EXPECT_THAT(aspects_after([](Manifest& run) { run.backends[0].libraries[0].sha256 = "ff"; }),
              ElementsAre("a library has changed", "a library", ""));
  EXPECT_THAT(aspects_after([](Manifest& run) { run.backends[0].libraries[1].sha256 = "ff"; }),
              ElementsAre("a library has changed", "", ""));
  EXPECT_THAT(aspects_after([](Manifest& run) { run.backends.push_back({.name = "more"}); }),
              ElementsAre("the backends have changed", "the number of backends", ""));
  EXPECT_THAT(aspects_after([](Manifest& run) { run.backends.clear(); }),
              ElementsAre("the backends have changed", "the number of backends", ""));
  EXPECT_THAT(aspects_after([](Manifest& run) { run.gate.pairs = {{0, 0}}; }),
              ElementsAre("the gate or its settings have changed", "the gate", ""));
}

class OperatorHashes : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // Each entry becomes a stored shard with one passing row.
  std::vector<std::string> store(
      const std::vector<std::map<std::string, std::string>>& hashes) const {
    std::vector<std::string> paths;
    for (const auto& operators : hashes) {
      Manifest manifest = shard_manifest(paths.size() + 1);
      manifest.operators = operators;
      const std::string name = std::to_string(manifest.shard->index);
      RunFolder folder(paths.emplace_back(folder_ / name), EarlierRun::kReplace, "");
      const std::string csv = "case_id,backend,verdict\n" + name + ",cpu,pass\n";
      folder.draft(manifest, {parse_records(csv, "", CutRow::kRefuse)});
      folder.publish(Catalogue());
    }
    return paths;
  }

  const std::filesystem::path folder_ = testing::TempDir() + "opgauge-" + std::to_string(getpid());
};

TEST_F(OperatorHashes, AChangedOneStopsAMergeAndWarnsInAComparison) {
  const char* message = "the runs have different definitions of aclnnSinc";
  const std::vector<std::string> paths = store({{}, {{"aclnnSinc", "aa"}}, {{"aclnnSinc", "bb"}}});
  EXPECT_THAT([&] { read_shards(paths, {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  EXPECT_THAT(compare_fleet(paths, {}, {}).warnings, testing::Contains(message));
  const auto warnings = [&](size_t base) {
    return compare_runs({{paths[base], paths[2]}, {}, {}, {}, std::identity()}).warnings;
  };
  EXPECT_THAT(warnings(1), testing::Contains(message));
  EXPECT_THAT(warnings(0), testing::Not(testing::Contains(message)));
}

TEST_F(OperatorHashes, AMergedRunHasThoseOfAllItsShards) {
  const std::vector<std::string> paths = store({{}, {{"aclnnSinc", "aa"}}, {{"aclnnLerp", "bb"}}});
  EXPECT_THAT(
      join_shards(read_shards(paths, {})).manifest.value().operators,
      testing::ElementsAre(testing::Pair("aclnnLerp", "bb"), testing::Pair("aclnnSinc", "aa")));
}

}  // namespace
}  // namespace opgauge
