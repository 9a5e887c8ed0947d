#include "store/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/json.h"
#include "formats/json_optional.h"
#include "report/benchmark_json.h"
#include "store/host.h"

namespace opgauge {
namespace {

Json describe(const BackendRecord& backend, const Summary& summary) {
  const BackendInfo& info = backend.info;
  Json libraries = Json::array();
  for (const LibraryRecord& library : backend.libraries) {
    libraries.push_back({{"path", library.path}, {"sha256", library.sha256}});
  }
  const auto totals =
      std::ranges::find(summary.backends(), backend.label, &Summary::BackendTotals::label);
  Json verdicts;
  for (size_t i = 0; i < kVerdictNames.names.size(); ++i) {
    verdicts[kVerdictNames[Verdict(i)]] =
        totals == summary.backends().end() ? 0 : totals->verdicts[i];
  }
  return {{"name", backend.label},
          {"device",
           {{"index", backend.device},
            {"name", info.soc},
            {"count", info.device_count},
            {"memory_bytes", info.memory_bytes},
            {"saturates", info.saturates}}},
          {"contract", kContractNames[info.contract]},
          {"threads", backend.threads},
          {"versions", info.versions},
          {"entry_points", info.entry_points},
          {"libraries", libraries},
          {"verdicts", verdicts}};
}

}  // namespace

std::vector<LibraryRecord> record_libraries(const BackendInfo& info) {
  // PyTorch's dependencies run to gigabytes.
  constexpr uintmax_t kLargeBytes = 64 << 20;
  std::vector<LibraryRecord> records;
  for (const std::string& path : info.libraries) {
    std::error_code ignored;
    const bool supplies = std::ranges::any_of(
        info.entry_points, [&](const auto& entry_point) { return entry_point.second == path; });
    const bool hashed = supplies || std::filesystem::file_size(path, ignored) <= kLargeBytes;
    records.push_back({path, hashed ? sha256_of_file(path) : std::nullopt});
  }
  return records;
}

Json describe_run(const Manifest& manifest, const Summary& summary) {
  Json backends = Json::array();
  for (const BackendRecord& backend : manifest.backends)
    backends.push_back(describe(backend, summary));
  Json json = {{"format_version", kFormatVersion},
               {"tool_version", OPGAUGE_VERSION},
               {"command", manifest.command},
               {"status", "complete"},
               {"started", manifest.started},
               {"finished", utc_now()},
               {"seed", manifest.seed},
               {"soak_seconds", manifest.soak_seconds},
               {"passed", summary.has_passed()},
               {"unmet_requirements", summary.unmet_requirements()},
               {"cases", manifest.case_ids.size()},
               {"plan_hash", fmt::format("{:016x}", manifest.fingerprint)},
               {"left_out", manifest.left_out},
               {"host",
                {{"name", host_name()},
                 {"system", operating_system()},
                 {"processor", processor_name()},
                 {"cores", available_cores()},
                 {"cpu", describe_cpu()}}},
               {"backends", backends}};
  if (!manifest.gate.pairs.empty()) {
    json["gate"] = describe_gate(manifest.gate);
    json["regressions"] = summary.regressions();
  }
  if (const std::optional<ShardRecord>& part = manifest.shard) {
    json["shard"] = {{"index", part->shard.index},
                     {"count", part->shard.count},
                     {"sweep_hash", fmt::format("{:016x}", part->sweep_hash)},
                     {"sweep_cases", part->sweep_cases},
                     {"max_skips", part->max_skips}};
  }
  // A backend may report bytes that are not UTF-8.
  return Json::parse(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::vector<std::string> continue_manifest(Manifest& manifest, const std::string& earlier_json) {
  // Unordered, since a formatter may have sorted the keys.
  using nlohmann::json;
  const json earlier = json::parse(earlier_json, nullptr, false);
  const json now = json::parse(describe_run(manifest, {}).dump());
  const auto require_same = [&](const std::string& path, const std::string& what) {
    const json::json_pointer pointer(path);
    if (earlier.contains(pointer) == now.contains(pointer) &&
        (!now.contains(pointer) || earlier.at(pointer) == now.at(pointer))) {
      return;
    }
    throw ParseError("cannot resume: " + what + "; use another folder, or --force to start again");
  };
  require_same("/format_version", "this is not a run.json that this version writes");
  require_same("/tool_version", "the run was made by another version of opgauge");
  require_same("/soak_seconds", "the run was a soak");
  require_same("/shard", "the shard, or the sweep that it is part of, has changed");
  require_same("/plan_hash", "the cases or their settings have changed");
  // One past the last, which the earlier run must lack too.
  for (size_t i = 0; i <= manifest.backends.size(); ++i) {
    const auto field = [&](const char* name) { return fmt::format("/backends/{}/{}", i, name); };
    require_same(field("name"), "the backends have changed");
    require_same(field("libraries"), "a library has changed");
    for (const char* name : {"device/index", "device/name", "contract", "threads"}) {
      require_same(field(name), fmt::format("the {} has changed", replace_all(name, "/", " ")));
    }
  }
  require_same("/gate", "the gate or its settings have changed");
  if (const json started = earlier.value("started", json()); started.is_string())
    manifest.started = started;
  std::vector<std::string> unmet;
  for (const json& message : earlier.value("unmet_requirements", json())) {
    if (message.is_string()) unmet.push_back(message);
  }
  return unmet;
}

}  // namespace opgauge
