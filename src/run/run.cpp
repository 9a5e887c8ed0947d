#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/text.h"
#include "run/commands.h"
#include "run/runner.h"
#include "store/host.h"

namespace opgauge {
namespace {

constexpr const char* kResumeOrForce = "--resume to finish it or --force to overwrite it";

// Floors concern only timed cases, but a run in which they concern none would prove nothing.
void reject_idle_floors(const Plan& plan) {
  const auto has_floors = [](const PlannedCase& planned) {
    return planned.settings->floors != Floors{};
  };
  const auto is_held = [&](const PlannedCase& planned) {
    return has_floors(planned) && planned.settings->mode != Mode::kCheck;
  };
  const auto first = std::ranges::find_if(plan.cases, has_floors);
  if (first == plan.cases.end() || std::ranges::any_of(plan.cases, is_held)) return;
  throw InputError({first->settings->floors.settings().front()},
                   "no case with this floor is timed; the mode must be time or both");
}

std::vector<std::string> unmet_at_the_start(const Plan& plan,
                                            const std::vector<RemoteBackend>& backends) {
  std::vector<std::string> unmet;
  for (const RemoteBackend& backend : backends) {
    for (const std::string& message : plan.requirements.unmet_by(backend.info())) {
      unmet.push_back(message + " on backend " + backend.spec().label);
    }
  }
  return unmet;
}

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

Outputs open_outputs(const OutputOptions& output, Manifest manifest, const Plan& plan,
                     const Catalogue& catalogue) {
  std::optional<RunFolder> folder;
  EarlierRows earlier;
  if (output.has_folder()) {
    folder.emplace(output.out, output.earlier, kResumeOrForce);
    manifest.started = utc_now();
    manifest.host = describe_this_host();
    if (output.earlier == EarlierRun::kResume) {
      std::vector<std::string_view> case_ids(plan.cases.size());
      std::ranges::transform(plan.cases, case_ids.begin(), &PlannedCase::id);
      earlier = folder->resume(manifest, case_ids);
    }
  }
  Outputs outputs(std::move(manifest), catalogue, std::move(folder), std::move(earlier));
  outputs.start_printing(output.format);
  return outputs;
}

// A run that cannot start is recorded, for a CI server to show, but never in place of another.
void record_refusal(OutputOptions output, const Manifest& manifest, const Plan& plan,
                    const Catalogue& catalogue) {
  if (output.out && output.has_folder() && holds_a_run(*output.out)) {
    log_warning("nothing ran, so the run in " + printable(*output.out) + " is left as it was");
    output.out = "none";
  }
  output.earlier = EarlierRun::kRefuse;
  open_outputs(output, manifest, plan, catalogue).salvage("aborted", true);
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

// The plan is cut down to the shard, and the result describes the whole that it was.
std::optional<Manifest::ShardOfSweep> take_shard(Plan& plan, const std::optional<Shard>& shard) {
  if (!shard) return std::nullopt;
  Manifest::ShardOfSweep whole{shard->index, shard->count, plan_hash(plan), plan.cases.size(),
                               plan.requirements.max_skips()};
  keep_shard(plan, *shard);
  return whole;
}

Manifest make_manifest(const RunOptions& options, const Plan& plan,
                       const std::vector<RemoteBackend>& backends) {
  Manifest manifest{.tool_version = OPGAUGE_VERSION,
                    .command = options.command,
                    .seed = plan.cases.front().settings->seed,
                    .soak_seconds = options.soak_seconds,
                    .cases = plan.cases.size(),
                    .plan_hash = plan_hash(plan),
                    .operators = {},
                    .left_out = plan.left_out};
  for (const PlannedCase& planned : plan.cases) {
    if (planned.settings->seed != manifest.seed) manifest.seed.reset();
  }
  for (const RemoteBackend& backend : backends) {
    const BackendInfo& info = backend.info();
    manifest.backends.push_back({.name = backend.spec().label,
                                 .device = {backend.options().device, info.soc, info.device_count,
                                            info.memory_bytes, info.saturates},
                                 .contract = kContractNames[info.contract],
                                 .threads = backend.threads(),
                                 .versions = info.versions,
                                 .entry_points = info.entry_points});
    if (options.output.has_folder()) manifest.backends.back().libraries = hash_libraries(info);
  }
  return manifest;
}

bool carry_out(const RunOptions& options, const Plan& plan, Supervisor& supervisor,
               Outputs& outputs) {
  try {
    Runner runner(plan, supervisor, outputs);
    runner.run_plan();
    if (options.soak_seconds) runner.soak_until(*options.soak_seconds);
    runner.conclude();
    return outputs.finish();
  } catch (const Interrupted& interruption) {
    outputs.salvage("interrupted", interruption.signal != SIGPIPE);
    throw;
  } catch (const std::exception&) {
    outputs.salvage("aborted", true);
    throw;
  }
}

// A peer such as PyTorch has more operators than the backend beside it, and adds none to `all`. A
// library that is given by its path does, so that a build which gains or loses one is seen.
bool is_available(const Op& op, const std::vector<RemoteBackend>& backends) {
  const auto has_it = [&](const RemoteBackend& backend) {
    return backend.info().entry_points.contains(op.symbol);
  };
  const auto needs_it = [&](const RemoteBackend& backend) {
    const Product contract = backend.info().contract;
    const bool is_peer = contract == Product::kTorch && !op.is_tuned() && !op.is_declared;
    return (is_held_to(op, contract) && !is_peer) ||
           (is_path(backend.spec().source) && has_it(backend));
  };
  return std::ranges::all_of(backends, has_it) || std::ranges::any_of(backends, needs_it);
}

}  // namespace

Plan plan_for(const Selection& selection, const Catalogue& catalogue,
              const std::vector<BackendSpec>& backends, const BackendOptions& options) {
  std::vector<RemoteBackend> opened;
  return make_plan(selection, catalogue, [&](const Op& op) {
    if (backends.empty() || op.is_declared) return is_available_by_default(op);
    if (opened.empty()) opened = open_backends(backends, options, catalogue, false);
    return is_available(op, opened);
  });
}

bool run(const RunOptions& options) {
  const OutputOptions& output = options.output;
  Plan plan =
      plan_for(options.selection, options.catalogue, options.backends, options.backend_options);
  reject_idle_floors(plan);
  // This check only saves the time that backends take to open. RunFolder repeats it under the lock.
  if (output.out && output.has_folder() && output.earlier == EarlierRun::kRefuse)
    require_no_run_in(*output.out, kResumeOrForce);
  if (!report_plan(plan, " ('opgauge list' gives the reasons)")) return false;
  // Every shard records the operators of the whole plan.
  const std::map<std::string, std::string> operators = definition_hashes(plan);
  const std::optional<Manifest::ShardOfSweep> shard = take_shard(plan, options.shard);

  defer_interrupts();
  BackendOptions backend_options = options.backend_options;
  backend_options.is_timed = std::ranges::any_of(plan.cases, [](const PlannedCase& planned) {
    return planned.settings->mode != Mode::kCheck;
  });
  std::vector<RemoteBackend> backends =
      open_backends(options.backends, backend_options, options.catalogue, options.all_devices);
  Manifest manifest = make_manifest(options, plan, backends);
  manifest.shard = shard;
  manifest.operators = operators;
  manifest.gate = {pair_builds(backends, options.gating), options.rules};
  if (!manifest.gate.pairs.empty()) manifest.regressions.emplace();
  // A false alarm in any shard fails the whole.
  if (shard) manifest.gate.rules.significance /= static_cast<double>(shard->count);

  const std::vector<std::string> unmet = unmet_at_the_start(plan, backends);
  if (!unmet.empty()) {
    manifest.unmet_requirements = unmet;
    record_refusal(output, manifest, plan, options.catalogue);
    return false;
  }
  Outputs outputs = open_outputs(output, manifest, plan, options.catalogue);
  DumpOptions dump{.folder = std::nullopt,
                   .passes_too = plan.cases.size() == 1 && !options.soak_seconds && !shard};
  if (options.dump) dump.folder = outputs.folder()->dump_path();
  Supervisor supervisor(backends, manifest.gate, plan.cases.size(), dump, options.shrink);
  return carry_out(options, plan, supervisor, outputs);
}

}  // namespace opgauge
