#include "run/supervisor.h"

#include <deque>

#include "base/stopwatch.h"
#include "run/shrink.h"

namespace opgauge {
namespace {

// Shrinking a hang would cost a timeout for each step. A check cannot find what only timing found.
bool can_shrink(const Row& row) {
  const Verdict verdict = row.result.verdict;
  return (verdict == Verdict::kFail || verdict == Verdict::kCrash) &&
         row.test_case.invalid_call.empty() && row.fails_alone && !row.result.bits;
}

// When the group is full, the cases that are waiting get their rounds.
bool is_full(const std::deque<CaseRun>& group, size_t cases_left, double age) {
  // By then a case's rounds lie far enough apart, and its row should not wait much longer.
  constexpr double kOldestSeconds = 5;
  const auto size = static_cast<size_t>(group.front().planned().settings->interleave);
  if (cases_left == 0 || age > kOldestSeconds || group.back().has_lost_a_worker()) return true;
  // A few last cases join this group, since they would hardly spread each other's rounds.
  return group.size() >= size && cases_left > size / 2;
}

}  // namespace

Supervisor::Supervisor(std::vector<RemoteBackend>& backends, const GateSetup& gate,
                       size_t cases_in_run, DumpOptions dump, bool shrinks)
    : backends_(backends),
      gate_(gate),
      cases_in_run_(cases_in_run),
      dump_(std::move(dump)),
      shrinks_(shrinks),
      histories_(backends.size()) {}

// A machine is disturbed for seconds at a time, which would move all of a case's rounds alike if
// they came in a row. So a group of cases takes turns, a round each.
void Supervisor::run(std::span<const PlannedCase> cases, const Listener& listener, bool is_repeat) {
  std::deque<CaseRun> group;
  const auto end_finished_cases = [&] {
    for (; !group.empty() && group.front().is_done(); group.pop_front()) {
      listener.on_end(conclude(std::move(group.front()), is_repeat));
      for (size_t i = 0; i < backends_.size(); ++i)
        histories_[i].health.require_alive(backends_[i]);
    }
  };
  Stopwatch since_opened;
  for (size_t i = 0; i < cases.size(); ++i) {
    listener.on_start(cases[i]);
    if (group.empty()) since_opened = {};
    group.emplace_back(check(cases[i])).time_round(gate_, cases_in_run_);
    end_finished_cases();
    if (group.empty() || !is_full(group, cases.size() - i - 1, since_opened.seconds())) continue;
    while (!group.empty()) {
      // A soak is to show what a long life does to a process.
      for (RemoteBackend& backend : backends_) {
        if (!is_repeat) backend.renew_worker();
      }
      for (CaseRun& waiting : group) waiting.time_round(gate_, cases_in_run_);
      end_finished_cases();
    }
  }
}

CaseRun Supervisor::check(const PlannedCase& planned) {
  std::vector<DumpOptions> dumps;
  dumps.reserve(histories_.size());
  for (const History& history : histories_) {
    dumps.push_back(history.failed.contains(planned.id) ? DumpOptions{} : dump_);
  }
  CaseRun case_run(planned, backends_, dumps);
  for (size_t i = 0; i < backends_.size(); ++i) {
    if (is_failure(case_run.row(i).result.verdict) && !histories_[i].failed.contains(planned.id)) {
      histories_[i].search.explain(case_run.row(i), backends_[i]);
    }
  }
  return case_run;
}

std::vector<Record> Supervisor::conclude(CaseRun case_run, bool is_repeat) {
  const PlannedCase& planned = case_run.planned();
  std::vector<Row> rows = std::move(case_run).finish();
  std::vector<Record> records;
  for (size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    History& history = histories_[i];
    const bool is_new = is_failure(row.result.verdict) && history.failed.insert(planned.id).second;
    if (shrinks_ && is_new && can_shrink(row)) {
      const auto check = [&](const Case& c) {
        return check_only(pack(c), *planned.settings, backends_[i]);
      };
      row.shrunk_case = shrink(row.test_case, row.result, check).id;
    }
    if (row.result.verdict == Verdict::kSkipped && !is_repeat) history.skipped.insert(planned.id);
    if (row.result.verdict == Verdict::kSkipped && !history.skipped.contains(planned.id)) {
      row.result =
          failed_with({FailureKind::kRefused, "it ran before, but now " + row.result.reason});
    }
    history.health.observe(planned, row);
    records.emplace_back(row);
  }
  return records;
}

}  // namespace opgauge
