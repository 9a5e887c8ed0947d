#include "store/manifest.h"

#include <gmock/gmock.h>

#include "store/stored_run.h"

namespace opgauge {
namespace {

// Every key has a value that differs from its default, and stands in the order of the file.
const Json& full_manifest() {
  static const Json json = Json::parse(R"({
    "format_version": 2, "tool_version": "0.2.0", "command": ["opgauge", "run"],
    "tags": {"commit": "3f2a"},
    "status": "complete", "started": "then", "finished": "now", "seed": 9223372036854775807,
    "soak_seconds": 1.5, "passed": true, "unmet_requirements": ["two cards"], "cases": 3,
    "plan_hash": "0a", "operators": {"aclnnSinc": "1b"}, "left_out": 4,
    "host": {"name": "n", "system": "Linux", "processor": "p", "cores": 2, "cpu": {"num_cpus": 2}},
    "backends": [{
      "name": "cpu",
      "device": {"index": 1, "name": "card", "count": 8, "memory_bytes": 64, "saturates": true},
      "contract": "full", "threads": 2, "versions": {"cann": "8"},
      "entry_points": {"aclnnSinc": "/a.so"},
      "libraries": [{"path": "/a.so", "sha256": "2c", "kept": "kept-builds/0/a.so"},
                    {"path": "/large.so", "sha256": null, "is_late": true}],
      "opened": "/a.so",
      "verdicts": {"fail": 1, "crash": 2, "timeout": 3, "xfail": 7,
                   "skipped": 4, "unchecked": 5, "pass": 6}}],
    "gate": {"pairs": [{"base": 0, "new": 0}], "threshold": 0.1, "max_inconclusive": 0.25,
             "counts_every_inconclusive": true},
    "regressions": ["slower"],
    "baseline": {"path": "old", "id": "4e", "dropped": ["a"], "turns": 2,
                 "regressions": ["vanished"]},
    "known_failures": [{"case": "a*", "reason": "r", "until": "2027-01-01", "backend": "c*",
                        "soc": "card", "source": "k.yaml:1", "has_expired": true, "labels": ["cpu"],
                        "has_a_match": true, "failed": 1, "passed": 2, "first_pass": "ab"}],
    "shard": {"index": 1, "count": 2, "sweep_hash": "3d", "sweep_cases": 6, "max_skips": 0},
    "merged_from": [{"path": "s1", "command": ["x"],
                     "host": {"name": "m", "system": "s", "processor": "q", "cores": 4}}]})");
  return json;
}

TEST(Manifest, IsWrittenAsItWasRead) {
  const std::string text = full_manifest().dump(2) + "\n";
  EXPECT_EQ(format_manifest(parse_manifest(text)), text);
}

TEST(Manifest, TheStoredRunOfAnOlderVersionOpens) {
  const auto tests = std::filesystem::path(__FILE__).parent_path().parent_path();
  StoredRun run = read_run(tests / "fixtures/run-v1", {});
  const Manifest& manifest = run.manifest.value();
  EXPECT_EQ(manifest.seed, 20);
  EXPECT_EQ(manifest.backends.at(0).verdicts[Verdict::kPass], 18);
  EXPECT_EQ(manifest.backends.at(0).operator_libraries().size(), 1);
  EXPECT_TRUE(manifest.operators.empty());
  EXPECT_TRUE(find_faults(run.manifest, Summary(run.records)).empty());
  EXPECT_TRUE(manifest.host.cpu.empty());
  recover_cpu(run);
  EXPECT_TRUE(manifest.host.cpu.contains("caches"));
}

TEST(Manifest, TheStoredRunOfFormat2Opens) {
  const auto tests = std::filesystem::path(__FILE__).parent_path().parent_path();
  const StoredRun run = read_run(tests / "fixtures/run-v2", {});
  const Manifest& manifest = run.manifest.value();
  EXPECT_EQ(tags_text(manifest), "commit=3f2a");
  EXPECT_EQ(manifest.known_failures.at(0).failed, 1);
  EXPECT_EQ(manifest.baseline.value().path, "base");
  EXPECT_EQ(run.records.at(0).verdict(), Verdict::kXfail);
  EXPECT_EQ(run.records.at(1).rounds().prepare_us.size(), 2);
  EXPECT_EQ(run.turns.at(0)["backend"], "baseline:cpu");
  EXPECT_TRUE(find_faults(run.manifest, Summary(run.records)).empty());
}

TEST(Manifest, MostKeysMayBeMissingOrNullAndUnknownOnesAreIgnored) {
  const Manifest manifest = parse_manifest(R"({"format_version": 1, "status": "running",
      "passed": false, "cases": 2, "unmet_requirements": [], "shard": null, "later": [1],
      "backends": [{"name": "cpu", "verdicts": {}}]})");
  EXPECT_THAT(describe_environment(manifest, {}),
              testing::ElementsAre(testing::Pair("Sweep", "2 cases")));
}

TEST(Manifest, ABadValueIsRefusedByItsKey) {
  const std::vector<std::pair<const char*, const char*>> changes = {
      {R"({"status": null})", "'status' is missing, or is no string"},
      {R"({"passed": "yes"})", "'passed' is missing, or is no boolean"},
      {R"({"seed": "1"})", "'seed' is missing, or is no number"},
      {R"({"cases": -1})", "'cases' cannot be -1"},
      {R"({"host": {"cores": 1e30}})", "'cores' cannot be 1e+30"},
      {R"({"shard": {"count": 1.5}})", "'count' cannot be 1.5"},
      {R"({"host": []})", "'host' is missing, or is no object"},
      {R"({"command": [1]})", "'command' holds a value of the wrong type"},
      {R"({"backends": ["cpu"]})", "'backends' holds a value of the wrong type"},
      {R"({"operators": {"aclnnSinc": 1}})", "'operators' holds a value of the wrong type"},
      {R"({"gate": {"pairs": [{"base": 0, "new": 1}]}})", "the gate in run.json has no valid new"},
      {R"({"format_version": 3})", "the run has format version 3"}};
  for (const auto& [change, message] : changes) {
    Json json = full_manifest();
    json.merge_patch(Json::parse(change));
    EXPECT_THAT([&] { parse_manifest(json.dump()); },
                testing::ThrowsMessage<ParseError>(testing::HasSubstr(message)));
  }
}

TEST(Manifest, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_EQ(as_stored({.command = {"a\xFF"}}).command.at(0), "a\uFFFD");
}

}  // namespace
}  // namespace opgauge
