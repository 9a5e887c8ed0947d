#include "store/manifest.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "store/json_keys.h"

namespace opgauge {

void list_keys(auto& keys, Manifest::Device& device) {
  keys("index", device.index);
  keys("name", device.name);
  keys("count", device.count);
  keys("memory_bytes", device.memory_bytes);
  keys("saturates", device.saturates);
}

void list_keys(auto& keys, Manifest::Backend& backend) {
  keys.required("name", backend.name);
  keys("device", backend.device);
  keys("contract", backend.contract);
  keys("threads", backend.threads);
  keys("versions", backend.versions);
  keys("entry_points", backend.entry_points);
  keys("libraries", backend.libraries);
  keys.only_if(!backend.opened.empty(), "opened", backend.opened);
  keys.required("verdicts", backend.verdicts);
}

void list_keys(auto& keys, GateSetup::Pair& pair) {
  keys.required("base", pair.base);
  keys.required("new", pair.now);
}

void list_keys(auto& keys, GateSetup& gate) {
  keys("pairs", gate.pairs);
  keys.required("threshold", gate.rules.threshold);
  keys.required("max_inconclusive", gate.rules.max_inconclusive);
  keys.only_if(gate.rules.counts_every_inconclusive, "counts_every_inconclusive",
               gate.rules.counts_every_inconclusive);
}

void list_keys(auto& keys, Manifest::Baseline& baseline) {
  keys("path", baseline.path);
  keys("id", baseline.id);
  keys("dropped", baseline.dropped);
  keys("turns", baseline.turns);
  keys.required("regressions", baseline.regressions);
}

void list_keys(auto& keys, KnownFailure& known) {
  keys.required("case", known.case_glob);
  keys("reason", known.reason);
  keys("until", known.until);
  keys("backend", known.backend);
  keys("soc", known.soc);
  keys("source", known.source);
  keys("has_expired", known.has_expired);
  keys("labels", known.labels);
  keys("has_a_match", known.has_a_match);
  keys("failed", known.failed);
  keys("passed", known.passed);
  keys("first_pass", known.first_pass);
}

void list_keys(auto& keys, Manifest::ShardOfSweep& shard) {
  keys("index", shard.index);
  keys("count", shard.count);
  keys("sweep_hash", shard.sweep_hash);
  keys("sweep_cases", shard.sweep_cases);
  keys("max_skips", shard.max_skips);
}

void list_keys(auto& keys, Manifest::MergedShard& shard) {
  keys("path", shard.path);
  keys("command", shard.command);
  keys("host", shard.host);
}

void list_keys(auto& keys, Manifest& run) {
  keys.required("format_version", run.format_version);
  keys("tool_version", run.tool_version);
  keys("command", run.command);
  keys.only_if(!run.tags.empty(), "tags", run.tags);
  keys.required("status", run.status);
  keys("started", run.started);
  keys("finished", run.finished);
  keys("seed", run.seed);
  keys("soak_seconds", run.soak_seconds);
  keys.required("passed", run.passed);
  keys.required("unmet_requirements", run.unmet_requirements);
  keys.required("cases", run.cases);
  keys("plan_hash", run.plan_hash);
  keys("operators", run.operators);
  keys.only_if(!run.files.empty(), "files", run.files);
  keys("left_out", run.left_out);
  keys("host", run.host);
  keys.required("backends", run.backends);
  keys.only_if(!run.gate.pairs.empty() || run.baseline, "gate", run.gate);
  keys.only_if(run.regressions.has_value(), "regressions", run.regressions);
  keys.only_if(run.baseline.has_value(), "baseline", run.baseline);
  keys.only_if(!run.known_failures.empty(), "known_failures", run.known_failures);
  keys.only_if(run.shard.has_value(), "shard", run.shard);
  keys.only_if(!run.merged_from.empty(), "merged_from", run.merged_from);
}

namespace {

void require_a_valid_gate(const Manifest& manifest) {
  const auto require = [](bool is_valid, const std::string& key) {
    if (!is_valid) throw ParseError("the gate in run.json has no valid " + key);
  };
  require(manifest.gate.rules.threshold >= 0, "threshold");
  require(manifest.gate.rules.max_inconclusive >= 0, "max_inconclusive");
  for (const auto [base, now] : manifest.gate.pairs) {
    require(base < manifest.backends.size(), "base");
    require(now < manifest.backends.size(), "new");
  }
}

}  // namespace

std::vector<Manifest::Library> Manifest::Backend::operator_libraries() const {
  std::vector<Library> suppliers = libraries;
  std::erase_if(suppliers, [&](const Library& library) {
    return std::ranges::none_of(entry_points,
                                [&](const auto& entry) { return entry.second == library.path; });
  });
  return suppliers;
}

std::string format_manifest(const Manifest& manifest) { return stored_text(manifest); }

Manifest parse_manifest(const std::string& text) {
  auto manifest = parse_stored(text, "run.json", kFormatVersion).get<Manifest>();
  require_a_valid_gate(manifest);
  return manifest;
}

std::string value_text(const Json& value) {
  if (value.is_null()) return "";
  return printable(value.is_string() ? value.get<std::string>() : value.dump());
}

}  // namespace opgauge
