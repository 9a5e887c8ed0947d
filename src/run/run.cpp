#include "run/run.h"

#include <algorithm>
#include <csignal>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/listing.h"
#include "run/open_backends.h"
#include "run/runner.h"

namespace opgauge {
namespace {

// Floors concern only timed cases, but a run in which they concern none would prove nothing.
void reject_idle_floors(const Plan& plan) {
  const auto has_floors = [](const PlannedCase& planned) {
    return planned.settings.floors != Floors{};
  };
  const auto is_held = [&](const PlannedCase& planned) {
    return has_floors(planned) && planned.settings.mode != Mode::kCheck;
  };
  const auto first = std::ranges::find_if(plan.cases, has_floors);
  if (first == plan.cases.end() || std::ranges::any_of(plan.cases, is_held)) return;
  throw InputError({first->settings.floors.settings().front()},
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

// A run that cannot start is recorded, for a CI server to show, but never in place of another.
ExitCode refuse_to_start(OutputOptions output, const Manifest& manifest,
                         const std::vector<std::string>& unmet) {
  if (output.out && output.has_folder() && holds_a_run(*output.out)) {
    log_warning("nothing ran, so the run in " + printable(*output.out) + " is left as it was");
    output.out = "none";
  }
  output.earlier = EarlierRun::kRefuse;
  Outputs outputs(output, manifest);
  for (const std::string& message : unmet) outputs.summary().add_unmet_requirement(message);
  outputs.salvage("aborted", true);
  return ExitCode::kFailed;
}

// Cuts the plan down to the shard, if there is one.
std::optional<ShardRecord> take_shard(Plan& plan, const std::optional<Shard>& shard) {
  if (!shard) return std::nullopt;
  const ShardRecord record{*shard, fingerprint(plan), plan.cases.size(),
                           plan.requirements.max_skips()};
  keep_shard(plan, *shard);
  return record;
}

Manifest make_manifest(const RunOptions& options, const Plan& plan,
                       const std::vector<RemoteBackend>& backends) {
  Manifest manifest{.command = options.command,
                    .seed = plan.cases.front().settings.seed,
                    .left_out = plan.left_out,
                    .fingerprint = fingerprint(plan),
                    .soak_seconds = options.soak_seconds};
  for (const PlannedCase& planned : plan.cases) {
    manifest.case_ids.emplace_back(planned.id);
    if (planned.settings.seed != manifest.seed) manifest.seed.reset();
  }
  for (const RemoteBackend& backend : backends) {
    BackendRecord record{backend.spec().label, backend.options().device, backend.threads(),
                         backend.info()};
    if (options.output.has_folder()) record.libraries = record_libraries(backend.info());
    manifest.backends.push_back(std::move(record));
  }
  return manifest;
}

ExitCode carry_out(const RunOptions& options, const Plan& plan, Supervisor& supervisor,
                   Outputs& outputs) {
  try {
    Runner runner(plan, supervisor, outputs);
    runner.run_plan();
    if (options.soak_seconds) runner.soak_until(*options.soak_seconds);
    runner.conclude();
    outputs.finish();
  } catch (const Interrupted& interruption) {
    outputs.salvage("interrupted", interruption.signal != SIGPIPE);
    throw;
  } catch (const std::exception&) {
    outputs.salvage("aborted", true);
    throw;
  }
  return outputs.summary().has_passed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace

ExitCode run(const RunOptions& options) {
  const OutputOptions& output = options.output;
  Plan plan = make_plan(options.selection);
  reject_idle_floors(plan);
  // This only saves the time that backends take to open: the look that counts is under the lock.
  if (output.out && output.has_folder() && output.earlier == EarlierRun::kRefuse)
    require_no_run_in(*output.out);
  if (!report_plan(plan, " ('opgauge list' gives the reasons)")) return ExitCode::kFailed;
  const std::optional<ShardRecord> shard = take_shard(plan, options.shard);

  defer_interrupts();
  BackendOptions backend_options = options.backend_options;
  backend_options.is_timed = std::ranges::any_of(
      plan.cases, [](const PlannedCase& planned) { return planned.settings.mode != Mode::kCheck; });
  std::vector<RemoteBackend> backends =
      open_backends(options.backends, backend_options, options.all_devices);
  Manifest manifest = make_manifest(options, plan, backends);
  manifest.shard = shard;
  manifest.gate = {pair_builds(backends, options.gating), options.rules};
  // A false alarm in any shard fails the whole.
  if (shard) manifest.gate.rules.significance /= static_cast<double>(shard->shard.count);

  const std::vector<std::string> unmet = unmet_at_the_start(plan, backends);
  if (!unmet.empty()) return refuse_to_start(output, manifest, unmet);
  Outputs outputs(output, manifest);
  DumpOptions dump{.folder = std::nullopt,
                   .passes_too = plan.cases.size() == 1 && !options.soak_seconds && !shard};
  if (options.dump) dump.folder = outputs.folder()->dump_path();
  Supervisor supervisor(backends, manifest.gate, plan.cases.size(), dump, options.shrink);
  return carry_out(options, plan, supervisor, outputs);
}

}  // namespace opgauge
