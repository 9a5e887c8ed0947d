#include "report/manifest.h"

#include <algorithm>
#include <filesystem>

#include "base/json_optional.h"
#include "base/parallel.h"
#include "report/host.h"

namespace opgauge {
namespace {

using Json = nlohmann::ordered_json;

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

std::string format_manifest(const Manifest& manifest, const Summary& summary) {
  Json backends = Json::array();
  for (const BackendRecord& backend : manifest.backends)
    backends.push_back(describe(backend, summary));
  const Json json = {{"format_version", kFormatVersion},
                     {"tool_version", OPGAUGE_VERSION},
                     {"command", manifest.command},
                     {"status", manifest.status},
                     {"started", manifest.started},
                     {"finished", manifest.finished},
                     {"seed", manifest.seed},
                     {"cases", manifest.cases},
                     {"left_out", manifest.left_out},
                     {"host",
                      {{"name", host_name()},
                       {"system", operating_system()},
                       {"processor", processor_name()},
                       {"cores", available_cores()}}},
                     {"backends", backends}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace opgauge
