#include "run/baseline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "run/earlier_build.h"
#include "run/progress.h"
#include "run/supervisor.h"
#include "store/same_run.h"

namespace opgauge {
namespace {

// A case that looks the same or faster is a suspect too, unless the machine was steady: the
// baseline may have had a slow night.
std::vector<PlannedCase> suspects_of(const Comparison& comparison, const std::string& label,
                                     const Plan& plan) {
  std::set<std::string_view> ids;
  for (const CaseChange& change : comparison.cases) {
    if (change.backend == label && change.speed && change.speed_test.value().speed != Speed::kSame)
      ids.insert(change.case_id);
  }
  std::vector<PlannedCase> suspects;
  for (const PlannedCase& planned : plan.cases) {
    if (!ids.contains(planned.id)) continue;
    RunSettings settings = *planned.settings;
    settings.mode = Mode::kTime;
    settings.floors = {};
    suspects.emplace_back(planned).settings = std::make_shared<RunSettings>(settings);
  }
  return suspects;
}

void time_in_turns(const std::vector<PlannedCase>& suspects, const BackendRows& base,
                   const RemoteBackend& backend, size_t cases_in_run, StoredRun& now) {
  EarlierBuild earlier(base);
  std::vector<RemoteBackend> builds;
  builds.push_back(earlier.open_beside(backend));
  builds.emplace_back(backend.spec(), backend.options(), backend.catalogue());
  log_info(fmt::format("timing {} in turns with the baseline's own build",
                       counted(std::ssize(suspects), "case")));
  const GateSetup gate{{{0, 1}}, now.manifest.value().gate.rules};
  Progress progress;
  progress.expect(suspects);
  auto ending = suspects.begin();
  std::vector<Record> turns;
  const auto on_start = [&](const PlannedCase& planned) { progress.start_case(planned); };
  const auto on_end = [&](const std::vector<Record>& records) {
    progress.end_case(*ending++);
    turns.insert(turns.end(), records.begin(), records.end());
  };
  Supervisor(builds, gate, cases_in_run, {}, false).run(suspects, {on_start, on_end});
  earlier.require_no_new_code_in(builds.front());
  std::ranges::move(turns, std::back_inserter(now.turns));
}

}  // namespace

Baseline::Baseline(const BaselineOptions& options)
    : run_(read_run(options.path, options.encoding)),
      backends_(BackendRows::chosen_from(run_, options.backend, "--base-backend")) {
  // A link such as reports/latest is about to lead to the new run.
  if (run_.path != "-") run_.path = std::filesystem::proximate(run_.path);
  for (const BackendRows& backend : backends_) {
    for (const Record* row : backend.rows()) missing_.insert(row->text("case_id"));
  }
}

void Baseline::pair_with(Manifest& manifest) {
  std::vector<std::string> labels(manifest.backends.size());
  std::ranges::transform(manifest.backends, labels.begin(), &Manifest::Backend::name);
  backends_ = pair_with_labels(backends_, labels, "this run");
  manifest.baseline = {run_.path, id_of_run(run_), {missing_.begin(), missing_.end()}};
}

Comparison Baseline::compare(StoredRun& now, const Plan& plan,
                             const std::vector<RemoteBackend>& backends) const {
  const GateRules& rules = now.manifest.value().gate.rules;
  std::vector<BackendAndBases> pairs;
  for (const BackendRows& rows : BackendRows::all_of(now))
    pairs.push_back({rows, {backends_.at(pairs.size())}});
  const Comparison by_stored_times = compare_stored(pairs, rules);
  std::vector<std::string> warnings;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const std::vector<PlannedCase> suspects =
        suspects_of(by_stored_times, pairs[i].now.label(), plan);
    if (suspects.empty()) continue;
    backends[i].require_unchanged_on_disk();
    try {
      time_in_turns(suspects, backends_[i], backends[i], plan.cases.size() * pairs.size(), now);
    } catch (const UnusableError& error) {
      // Only the old build may be done without.
      const auto* failed = dynamic_cast<const BackendError*>(&error);
      if (failed != nullptr && failed->label == backends[i].spec().label) throw;
      warnings.push_back(fmt::format(
          "the baseline's build of {} cannot be had, so the stored times alone decide: {}",
          backends_[i].label(), error.what()));
    }
  }
  Comparison comparison = compare_stored(pairs, rules);
  comparison.warnings.insert(comparison.warnings.begin(), warnings.begin(), warnings.end());
  return comparison;
}

}  // namespace opgauge
