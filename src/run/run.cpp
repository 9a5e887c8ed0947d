#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/text.h"
#include "run/commands.h"
#include "run/runner.h"
#include "run/setup.h"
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

Outputs open_outputs(const OutputOptions& output, Manifest manifest, const Plan& plan,
                     const Catalogue& catalogue) {
  std::optional<RunFolder> folder;
  EarlierRows earlier;
  manifest.started = utc_now();
  if (output.has_folder() || manifest.baseline) manifest.host = describe_this_host();
  if (output.has_folder()) {
    folder.emplace(output.out, output.earlier, kResumeOrForce);
    if (output.earlier == EarlierRun::kResume) {
      std::vector<std::string_view> case_ids(plan.cases.size());
      std::ranges::transform(plan.cases, case_ids.begin(), &PlannedCase::id);
      earlier = folder->resume(manifest, case_ids);
    }
  }
  Outputs outputs(std::move(manifest), catalogue, std::move(folder), std::move(earlier));
  outputs.start_printing(output.view);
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

// The known failures and the baseline learn which cases the sweeps have, selected or not.
Plan plan_and_match(const RunOptions& options, std::vector<KnownFailure>& known_failures,
                    std::optional<Baseline>& baseline) {
  Selection selection = options.selection;
  if (!selection.reruns.empty() || (selection.files.empty() && !selection.case_ids.empty())) {
    for (KnownFailure& known : known_failures) known.has_a_match = true;
    if (baseline) baseline->note_every_case();
  }
  selection.on_case = [&](const std::string& id, const std::string& name) {
    for (KnownFailure& known : known_failures)
      known.has_a_match = known.has_a_match || known.matches(id, name);
    if (baseline) baseline->note_case(id);
  };
  return plan_for(selection, options.catalogue, options.backends, options.backend_options);
}

// This check only saves the time that backends take to open. RunFolder repeats it under the lock.
void require_a_free_folder(const OutputOptions& output, const std::optional<Baseline>& baseline) {
  if (!output.out || !output.has_folder()) return;
  if (output.earlier == EarlierRun::kRefuse) require_no_run_in(*output.out, kResumeOrForce);
  if (!baseline) return;
  const std::filesystem::path folder = *output.out;
  if (real_path(folder) == real_path(baseline->run().path))
    throw InputError({"--out"}, printable(*output.out) + " is the baseline; name another folder");
  if (output.earlier != EarlierRun::kRefuse) return;
  require_no_comparison(folder / kCompareStem);
  require_no_file(folder / kTurnsFile);
}

bool carry_out(const RunOptions& options, const Plan& plan, Supervisor& supervisor,
               Outputs& outputs, const std::optional<Baseline>& baseline) {
  try {
    Runner runner(plan, supervisor, outputs,
                  baseline ? baseline->backends() : std::span<const BackendRows>(),
                  options.fails_fast);
    runner.run_plan();
    if (options.soak_seconds) runner.soak_until(*options.soak_seconds);
    runner.conclude();
    if (const std::optional<RunFolder>& folder = outputs.folder())
      keep_builds(outputs.manifest(), supervisor.backends(), folder->path(), options.kept_bytes);
    if (baseline) {
      StoredRun now = outputs.take_run();
      outputs.add_comparison(baseline->compare(now, plan, supervisor.backends()), baseline->run(),
                             now);
    }
    return outputs.finish();
  } catch (const StoppedAtAFailure&) {
    outputs.salvage("stopped", true);
    return false;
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
    const bool is_peer = is_torch(contract) && !op.is_tuned() && !op.is_declared;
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
    BackendOptions plain = options;
    plain.wrapper.clear();
    if (opened.empty())
      opened = open_backends(backends, plain, catalogue, {.listed = {options.device}});
    return is_available(op, opened);
  });
}

bool run(const RunOptions& options) {
  const OutputOptions& output = options.output;
  std::optional<Baseline> baseline;
  if (options.baseline) baseline.emplace(*options.baseline);
  std::vector<KnownFailure> known_failures = options.known_failures;
  Plan plan = plan_and_match(options, known_failures, baseline);
  reject_idle_floors(plan);
  require_a_free_folder(output, baseline);
  if (!report_plan(plan, " ('opgauge list' gives the reasons)")) return false;
  Manifest manifest = describe_plan(plan, options.shard);

  defer_interrupts();
  BackendOptions backend_options = options.backend_options;
  backend_options.is_timed = std::ranges::any_of(plan.cases, [](const PlannedCase& planned) {
    return planned.settings->mode != Mode::kCheck;
  });
  std::vector<RemoteBackend> backends =
      open_backends(options.backends, backend_options, options.catalogue, options.devices);
  manifest.known_failures = std::move(known_failures);
  describe_setup(manifest, options, backends);
  if (baseline) baseline->pair_with(manifest);

  const std::vector<std::string> unmet = unmet_at_the_start(plan, backends);
  if (!unmet.empty()) {
    manifest.unmet_requirements = unmet;
    record_refusal(output, manifest, plan, options.catalogue);
    return false;
  }
  Outputs outputs = open_outputs(output, manifest, plan, options.catalogue);
  DumpOptions dump{.folder = std::nullopt,
                   .passes_too = plan.cases.size() == 1 && !options.soak_seconds && !options.shard};
  if (options.dump) dump.folder = outputs.folder()->dump_path();
  Supervisor supervisor(backends, manifest.gate, plan.cases.size(), dump, options.shrink);
  return carry_out(options, plan, supervisor, outputs, baseline);
}

}  // namespace opgauge
