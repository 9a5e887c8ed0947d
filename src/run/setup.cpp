#include "run/setup.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "store/host.h"
#include "store/kept_build.h"

namespace opgauge {
namespace {

// Our libraries add details after a colon, such as the vector target, which a build may change.
std::string soc_kind(const RemoteBackend& backend) {
  return backend.info().soc.substr(0, backend.info().soc.find(':'));
}

// A backend's base is the first build on its card that it is gated against. The log names the
// backends that kAuto leaves out.
std::vector<GateSetup::Pair> pair_builds(const std::vector<RemoteBackend>& backends,
                                         Gating gating) {
  std::vector<GateSetup::Pair> pairs;
  for (size_t now = 0; gating != Gating::kOff && now < backends.size(); ++now) {
    const RemoteBackend& backend = backends[now];
    const auto shares_its_card = [&](const RemoteBackend& other) {
      return other.options().device == backend.options().device;
    };
    const auto is_its_base = [&](const RemoteBackend& other) {
      return shares_its_card(other) &&
             (gating == Gating::kOn || soc_kind(other) == soc_kind(backend) ||
              (is_path(other.spec().source) && is_path(backend.spec().source)));
    };
    const auto base =
        static_cast<size_t>(std::ranges::find_if(backends, is_its_base) - backends.begin());
    if (base != now) {
      pairs.push_back({base, now});
    } else if (const auto first = std::ranges::find_if(backends, shares_its_card);
               &*first != &backend) {
      log_info(fmt::format(
          "{} is not gated against {}, whose SoC is of another kind; --gate on would do that",
          backend.spec().label, first->spec().label));
    }
  }
  return pairs;
}

std::string plan_hash(const Plan& plan) { return fmt::format("{:016x}", fingerprint(plan)); }

std::map<std::string, std::string> definition_hashes(const Plan& plan) {
  std::map<std::string, std::string> hashes;
  for (const PlannedCase& planned : plan.cases) {
    if (!planned.is_runnable() || hashes.contains(planned.op->symbol)) continue;
    hashes[planned.op->symbol] = fmt::format("{:016x}", planned.op->definition_hash);
  }
  return hashes;
}

// Files in two folders may have one name, and then share a hash.
std::map<std::string, std::string> file_hashes(const Plan& plan) {
  const auto has_a_file = [](const Argument& argument) {
    return argument.data && argument.data->file;
  };
  std::map<std::string, uint64_t> hashes;
  std::set<std::pair<std::string, std::string>> seen;
  for (const PlannedCase& planned : plan.cases) {
    if (!planned.is_runnable() ||
        (!id_names_a_file(planned) && std::ranges::none_of(planned.op->arguments, has_a_file)))
      continue;
    const Case test_case = planned.to_case();
    for (const DataFile* file : test_case.files()) {
      if (seen.emplace(file->name, real_path(file->path())).second)
        hashes[file->name] += parse_at({"data"}, [&] { return MappedFile(file->path()).hash(); });
    }
  }
  std::map<std::string, std::string> texts;
  for (const auto& [name, hash] : hashes) texts[printable(name)] = fmt::format("{:016x}", hash);
  return texts;
}

// Each entry learns whether it has expired, and which backends it concerns.
void bind_known_failures(std::vector<KnownFailure>& entries,
                         const std::vector<RemoteBackend>& backends) {
  const std::string today = utc_now("%Y-%m-%d");
  for (KnownFailure& known : entries) {
    known.has_expired = !known.until.empty() && known.until < today;
    for (const RemoteBackend& backend : backends) {
      const BackendSpec& spec = backend.spec();
      const std::array<std::string, 4> names = {
          spec.label, spec.label.substr(0, spec.label.rfind(':')), spec.source,
          std::filesystem::path(spec.source).filename()};
      const auto is_named = [&](const std::string& name) {
        return matches_glob(known.backend, name);
      };
      if ((known.backend.empty() || std::ranges::any_of(names, is_named)) &&
          (known.soc.empty() || matches_glob(known.soc, backend.info().soc))) {
        known.labels.push_back(spec.label);
      }
    }
  }
}

}  // namespace

Manifest describe_plan(Plan& plan, const std::optional<Shard>& shard) {
  // Every shard records the operators of the whole plan.
  Manifest manifest{
      .operators = definition_hashes(plan), .files = file_hashes(plan), .left_out = plan.left_out};
  if (shard) {
    manifest.shard = {shard->index, shard->count, plan_hash(plan), plan.cases.size(),
                      plan.requirements.max_skips()};
    keep_shard(plan, *shard);
  }
  manifest.cases = plan.cases.size();
  manifest.plan_hash = plan_hash(plan);
  manifest.seed = plan.cases.front().settings->seed;
  for (const PlannedCase& planned : plan.cases) {
    if (planned.settings->seed != manifest.seed) manifest.seed.reset();
  }
  return manifest;
}

void describe_setup(Manifest& manifest, const RunOptions& options,
                    const std::vector<RemoteBackend>& backends) {
  manifest.tool_version = OPGAUGE_VERSION;
  manifest.command = options.command;
  manifest.tags = options.tags;
  manifest.soak_seconds = options.soak_seconds;
  for (const RemoteBackend& backend : backends) {
    const BackendInfo& info = backend.info();
    manifest.backends.push_back({.name = backend.spec().label,
                                 .device = {backend.options().device, info.soc, info.device_count,
                                            info.memory_bytes, info.saturates},
                                 .contract = kContractNames[info.contract],
                                 .threads = backend.threads(),
                                 .versions = info.versions,
                                 .entry_points = info.entry_points});
    if (!options.output.has_folder()) continue;
    manifest.backends.back().libraries = hash_libraries(info);
    manifest.backends.back().opened = backend.opened_library();
  }
  bind_known_failures(manifest.known_failures, backends);
  manifest.gate = {pair_builds(backends, options.gating), options.rules};
  if (!manifest.gate.pairs.empty()) manifest.regressions.emplace();
  // A false alarm in any shard fails the whole.
  if (options.shard) manifest.gate.rules.significance /= static_cast<double>(options.shard->count);
}

void keep_builds(Manifest& manifest, const std::vector<RemoteBackend>& backends,
                 const std::filesystem::path& folder, double most_bytes) {
  for (size_t i = 0; i < backends.size(); ++i) {
    const RemoteBackend& backend = backends[i];
    std::vector<std::string> loaded = backend.info().libraries;
    loaded.insert(loaded.end(), backend.used_libraries().begin(), backend.used_libraries().end());
    add_late_libraries(manifest.backends[i], loaded);
    if (backend.options().is_timed && backend.files().runtime.empty())
      choose_kept_libraries(manifest, i, loaded, most_bytes);
  }
  keep_libraries(manifest, folder);
}

}  // namespace opgauge
