#include "run/runner.h"

#include <algorithm>

#include "analysis/excuses.h"
#include "base/log.h"
#include "base/text.h"
#include "run/entry_point_checks.h"

namespace opgauge {

void Runner::run_plan() {
  const auto remaining = std::span(plan_.cases).subspan(outputs_.resumed_cases());
  progress_.expect(remaining);
  auto ending = remaining.begin();
  const auto on_start = [&](const PlannedCase& planned) { progress_.start_case(planned); };
  const auto on_end = [&](std::vector<Record> records) {
    progress_.end_case(*ending++);
    excuse_failures(records, outputs_.manifest(), baselines_);
    for (const Record& record : records) is_new_failure(record);
    update_progress(records);
    outputs_.add_case(records);
    if (ending != remaining.end()) stop_if_due();
  };
  supervisor_.run(remaining, {on_start, on_end});

  for (size_t i = 0; i < outputs_.summary().backends().size(); ++i) {
    if (outputs_.manifest().gate.is_only_a_base(i)) continue;
    const Summary::BackendTotals& backend = outputs_.summary().backends()[i];
    const int64_t skips = backend.verdicts[Verdict::kSkipped];
    for (const std::string& message : plan_.requirements.unmet_by_skips(skips)) {
      outputs_.add_unmet_requirement(message + " on backend " + backend.label);
    }
  }
}

void Runner::soak_until(double seconds_from_start) {
  const auto on_end = [&](std::vector<Record> records) {
    excuse_failures(records, outputs_.manifest(), baselines_);
    std::erase_if(records, [&](const Record& record) {
      if (is_new_failure(record)) return false;
      if (record.verdict() == Verdict::kPass || record.is_wrong())
        outputs_.count_without_row(record);
      return true;
    });
    update_progress(records);
    outputs_.add_rows(records);
  };
  for (uint64_t pass = 1;; ++pass) {
    for (PlannedCase planned : plan_.cases) {
      const double left = seconds_from_start - progress_.elapsed_seconds();
      if (left <= 0) return;
      stop_if_due();
      RunSettings settings = *planned.settings;
      settings.seed = (settings.seed + pass) & INT64_MAX;
      // Only a floor gives the times of a later pass any use.
      if (settings.floors == Floors{}) settings.mode = Mode::kCheck;
      planned.settings = std::make_shared<RunSettings>(settings);
      const auto on_start = [&](const PlannedCase&) {
        progress_.start_soak_case(planned, pass + 1, left);
      };
      supervisor_.run({&planned, 1}, {on_start, on_end}, true);
    }
  }
}

void Runner::conclude() {
  progress_.hide();
  const Summary& summary = outputs_.summary();
  for (size_t i = 0; i < supervisor_.backends().size(); ++i) {
    RemoteBackend& backend = supervisor_.backends()[i];
    const auto report = [&](const std::string& fault) {
      outputs_.add_unmet_requirement("on backend " + backend.spec().label + ", " + fault);
    };
    // The new build may be the very fix of what is wrong with its base.
    const auto report_bug = [&](const std::string& fault) {
      if (!outputs_.manifest().gate.is_only_a_base(i)) return report(fault);
      log_warning(printable("on the base " + backend.spec().label + ", " + fault));
    };
    const Summary::BackendTotals& totals = summary.totals_of(backend.spec().label);
    for (const std::string& fault : find_dead_entry_points(plan_, totals.exercised, backend)) {
      report_bug(fault);
    }
    // A library need not supply anything in each shard of a run.
    std::set<std::string> called = plan_.entry_points_elsewhere;
    std::set<std::string> exercised = called;
    called.insert(totals.called.begin(), totals.called.end());
    exercised.insert(totals.exercised.begin(), totals.exercised.end());
    if (totals.exercised.empty()) exercised = called;
    if (const OptionalError fault = supplier_fault(backend, exercised, called)) report(*fault);
    backend.end_worker();
    if (backend.shutdown_fault()) report_bug("the shutdown failed: " + *backend.shutdown_fault());
  }
}

bool Runner::is_new_failure(const Record& record) {
  return (record.is_wrong() || record.lacks_its_golden()) &&
         failures_
             .emplace(record["backend"], record["case_id"], record.failure_name(),
                      record.fails_the_run())
             .second;
}

void Runner::stop_if_due() const {
  if (fails_fast_ && has_failed_) throw StoppedAtAFailure();
}

void Runner::update_progress(const std::vector<Record>& records) {
  if (std::ranges::any_of(records, &Record::fails_the_run)) {
    has_failed_ = true;
    progress_.count_failure();
  }
  if (outputs_.prints_as_it_goes() && !records.empty()) progress_.hide();
}

}  // namespace opgauge
