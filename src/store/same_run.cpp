#include "store/same_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "formats/json_optional.h"

namespace opgauge {
namespace {

// Each aspect has the words for a message, and a value that two runs must share.
using Aspects = std::vector<std::pair<const char*, Json>>;

// These aspects decide which failures and which changes count.
Aspects judging_aspects(const Manifest& run, const char* baseline_words, const char* known_words) {
  Json known;
  for (const KnownFailure& entry : run.known_failures)
    known.push_back({entry.case_glob, entry.until, entry.labels});
  return {{baseline_words, run.baseline ? run.baseline->id : "none"}, {known_words, known}};
}

Aspects gate_aspects(const Manifest& run, const char* words) {
  const GateSetup& gate = run.gate;
  if (gate.pairs.empty() && !run.baseline) return {{words, nullptr}};
  Json pairs;
  for (const auto [base, now] : gate.pairs) pairs.push_back({{"base", base}, {"new", now}});
  return {{words, pairs}, {words, gate.rules.threshold}, {words, gate.rules.max_inconclusive}};
}

Aspects aspects_to_resume(const Manifest& run) {
  const auto shard = run.shard.value_or(Manifest::ShardOfSweep());
  Aspects aspects = {
      {"this is not a run.json that this version writes", run.format_version},
      {"the run was made by another version of opgauge", run.tool_version},
      {"the run was a soak", run.soak_seconds},
      {"the shard, or the sweep that it is part of, has changed",
       {shard.index, shard.count, shard.sweep_hash, shard.sweep_cases, shard.max_skips}},
      {"the cases or their settings have changed", run.plan_hash}};
  for (const Manifest::Backend& backend : run.backends) {
    Json libraries;
    for (const Manifest::Library& library : backend.libraries) {
      if (!library.is_late) libraries.push_back({library.path, library.sha256});
    }
    aspects.insert(aspects.end(), {{"the backends have changed", backend.name},
                                   {"a library has changed", libraries},
                                   {"the device index has changed", backend.device.index},
                                   {"the device name has changed", backend.device.name},
                                   {"the contract has changed", backend.contract},
                                   {"the number of threads has changed", backend.threads}});
  }
  // A run with more backends has the name of its next one here.
  aspects.emplace_back("the backends have changed", nullptr);
  std::ranges::move(
      judging_aspects(run, "the baseline has changed", "the known failures have changed"),
      std::back_inserter(aspects));
  std::ranges::move(gate_aspects(run, "the gate or its settings have changed"),
                    std::back_inserter(aspects));
  return aspects;
}

Aspects aspects_to_merge(const Manifest& run) {
  const Manifest::ShardOfSweep& shard = run.shard.value();
  Aspects aspects = {{"the version of opgauge", run.tool_version},
                     {"the number of shards", shard.count},
                     {"the hash of the cases and their settings", shard.sweep_hash},
                     {"the number of cases", shard.sweep_cases},
                     {"require.max_skips", shard.max_skips},
                     {"the soak", run.soak_seconds}};
  std::ranges::move(judging_aspects(run, "the baseline", "the list of known failures"),
                    std::back_inserter(aspects));
  std::ranges::move(gate_aspects(run, "the gate"), std::back_inserter(aspects));
  aspects.emplace_back("the number of backends", run.backends.size());
  for (const Manifest::Backend& backend : run.backends) {
    aspects.insert(aspects.end(), {{"a backend's label", backend.name},
                                   {"the device", backend.device.name},
                                   {"the contract", backend.contract},
                                   {"a library", library_hashes(backend)}});
  }
  return aspects;
}

Aspects aspects_of(const Manifest& run, SameRunFor use) {
  if (use == SameRunFor::kResume) return aspects_to_resume(run);
  if (use == SameRunFor::kMerge) return aspects_to_merge(run);
  return {{"the cases, the seed or other settings", run.plan_hash}};
}

}  // namespace

std::optional<RunDifference> first_difference(const Manifest& first, const Manifest& second,
                                              SameRunFor use) {
  const Aspects ours = aspects_of(first, use);
  const Aspects theirs = aspects_of(second, use);
  const auto [a, b] = std::ranges::mismatch(
      ours, theirs, [](const auto& x, const auto& y) { return x.second == y.second; });
  if (a == ours.end()) return std::nullopt;
  return RunDifference{a->first, value_text(a->second), value_text(b->second)};
}

std::optional<std::string> changed_sources(std::span<const StoredRun> runs) {
  std::vector<std::string> changes;
  for (const auto& [hashes, what] :
       {std::pair(&Manifest::operators, "definitions"), std::pair(&Manifest::files, "contents")}) {
    std::map<std::string, std::string> first_hashes;
    std::set<std::string> changed;
    for (const StoredRun& run : runs) {
      if (!run.manifest) continue;
      for (const auto& [name, hash] : (*run.manifest).*hashes) {
        if (first_hashes.emplace(name, hash).first->second != hash) changed.insert(printable(name));
      }
    }
    if (changed.empty()) continue;
    changes.push_back(
        fmt::format("different {} of {}", what, join({changed.begin(), changed.end()}, ", ")));
  }
  if (changes.empty()) return std::nullopt;
  return "the runs have " + join(changes, ", and ");
}

std::string id_of_run(const StoredRun& run) {
  // A sum does not change when a spreadsheet sorts the rows.
  uint64_t hash = hash_text(0, run.manifest ? run.manifest->started : "");
  for (const Record& record : run.records) {
    hash += hash_text(0, fmt::format("{} {} {} {}", record["case_id"], record["verdict"],
                                     record["digest"], record["rounds_us"]));
  }
  return fmt::format("{:016x}", hash);
}

std::string library_hashes(const Manifest::Backend& backend) {
  std::vector<std::string> hashes;
  for (const Manifest::Library& library : backend.operator_libraries())
    hashes.push_back(library.sha256.value_or(""));
  std::ranges::sort(hashes);
  return join(hashes, " ");
}

}  // namespace opgauge
