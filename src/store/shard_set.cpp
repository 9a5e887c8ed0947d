#include "store/shard_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/run_side.h"
#include "base/text.h"
#include "config/expand.h"
#include "formats/json.h"
#include "report/run_facts.h"

namespace opgauge {
namespace {

size_t shard_number(const StoredRun& run, const char* key) {
  const Json& number = run.manifest["shard"][key];
  return number.get<size_t>();
}

void require_a_finished_shard(const StoredRun& run) {
  const auto refuse = [&](const std::string& cause) { throw InputError({name_of(run)}, cause); };
  if (run.manifest.is_null()) refuse("there is no run.json to say which shard this is");
  if (!run.manifest.contains("shard") || run.manifest["shard"].is_null()) {
    refuse("this run was not made with --shard");
  }
  for (const char* key : {"index", "count", "sweep_cases"}) {
    const Json& shard = run.manifest["shard"];
    if (shard.contains(key) && shard[key].is_number_unsigned() && shard[key] > 0 &&
        shard[key] <= kMaxCombinations)
      continue;
    refuse(fmt::format("run.json has no valid shard.{}", key));
  }
  if (shard_number(run, "index") > shard_number(run, "count"))
    refuse("run.json has no valid shard.index");
  if (run.manifest["backends"].empty()) refuse("run.json names no backend");
  if (run.manifest["status"] != "complete") {
    const std::string unmet = text_at(run.manifest, "/unmet_requirements/0");
    refuse(fmt::format("the shard did not finish: its status is '{}'; {}",
                       text_at(run.manifest, "/status"),
                       unmet.empty() ? "finish it with --resume" : unmet));
  }
}

void require_the_same_run(const StoredRun& first, const StoredRun& other) {
  const auto require = [&](const std::string& what, const std::string& a, const std::string& b) {
    if (a == b) return;
    throw InputError({name_of(other)},
                     fmt::format("it does not go with {}: {} differs ({} against {})",
                                 name_of(first), what, quote(b), quote(a)));
  };
  const auto require_at = [&](const std::string& what, const std::string& pointer) {
    require(what, text_at(first.manifest, pointer), text_at(other.manifest, pointer));
  };
  require_at("the version of opgauge", "/tool_version");
  require_at("the number of shards", "/shard/count");
  require_at("the hash of the cases and their settings", "/shard/sweep_hash");
  require_at("the number of cases", "/shard/sweep_cases");
  require_at("require.max_skips", "/shard/max_skips");
  require_at("the soak", "/soak_seconds");
  for (const char* key : {"/gate/pairs", "/gate/threshold", "/gate/max_inconclusive"})
    require_at("the gate", key);
  const Json& ours = first.manifest["backends"];
  const Json& theirs = other.manifest["backends"];
  require("the number of backends", std::to_string(ours.size()), std::to_string(theirs.size()));
  for (size_t i = 0; i < ours.size(); ++i) {
    require_at("a backend's label", fmt::format("/backends/{}/name", i));
    require_at("the device", fmt::format("/backends/{}/device/name", i));
    require_at("the contract", fmt::format("/backends/{}/contract", i));
    require("a library", operator_hashes(ours[i]), operator_hashes(theirs[i]));
  }
}

void require_each_once(const std::vector<StoredRun>& sorted) {
  constexpr size_t kMostNamed = 20;
  const size_t count = shard_number(sorted.front(), "count");
  std::vector<bool> is_here(count + 1);
  for (size_t i = 0; i < sorted.size(); ++i) {
    const size_t index = shard_number(sorted[i], "index");
    if (is_here[index]) {
      throw InputError({name_of(sorted[i])},
                       fmt::format("shard {}/{} is repeated: it is also in {}", index, count,
                                   name_of(sorted[i - 1])));
    }
    is_here[index] = true;
  }
  std::vector<std::string> missing;
  for (size_t index = 1; index <= count && missing.size() < kMostNamed; ++index) {
    if (!is_here[index]) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  throw InputError({"command line"},
                   fmt::format("missing {} of {} shards: {}", count - sorted.size(), count,
                               join(missing, ", ")));
}

}  // namespace

std::vector<StoredRun> read_shards(const std::vector<std::string>& paths,
                                   const Encoding& encoding) {
  std::vector<StoredRun> shards;
  for (const std::string& path : paths) {
    require_a_finished_shard(shards.emplace_back(read_run(path, encoding)));
    require_the_same_run(shards.front(), shards.back());
  }
  std::ranges::stable_sort(shards, {},
                           [](const StoredRun& run) { return shard_number(run, "index"); });
  require_each_once(shards);
  return shards;
}

}  // namespace opgauge
